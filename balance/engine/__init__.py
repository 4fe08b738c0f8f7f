"""Plays subjects: exactly, compiled or narrated. No file here names a ruleset."""
