"""Turns plain Python into machine code with numba. Only a cache miss imports numba; see `kernel`."""
