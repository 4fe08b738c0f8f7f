"""Plays one game again, and tells it."""
