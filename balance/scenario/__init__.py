"""Scenario files: their format, their settings, and the ones that are bundled."""
