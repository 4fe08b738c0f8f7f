"""What all charts are drawn with: their look, their lettering and their files."""
