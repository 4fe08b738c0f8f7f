"""What a question is about: a subject, and the grid of its settings."""

from balance.subjects.base import Subject
from balance.subjects.grid import Grid, Settings, open_grid
from balance.subjects.lookup import open_subject

__all__ = ["Grid", "Settings", "Subject", "open_grid", "open_subject"]
