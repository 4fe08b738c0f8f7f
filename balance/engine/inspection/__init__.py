"""Reads the code of a rule: what it can reach, whether that has changed, and what it must not do."""
