"""What a report looks for in a grid of odds."""
