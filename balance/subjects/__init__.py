"""What a question is about: a subject, and the grid of its settings."""

from balance.subjects.base import Subject
from balance.subjects.grid import Grid, Settings
from balance.subjects.lookup import open_subject
from balance.subjects.opening import open_grid

__all__ = ["Grid", "Settings", "Subject", "open_grid", "open_subject"]
