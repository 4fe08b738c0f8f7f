"""Plays many games: compiled, from a lookup table or in Python, on a pool of threads."""
