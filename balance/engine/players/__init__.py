"""Supplies the players of a rule that holds choices."""
