"""95% intervals."""

from typing import Any

import numpy as np

Z = 1.959963984540054  # the normal quantile at 97.5%


def wilson(hits: Any, games: Any) -> tuple[Any, Any]:
    """The Wilson interval of a share, for numbers or arrays. Unlike the textbook one it has a width at 0% and 100%."""
    hits, games = np.asarray(hits, float), np.asarray(games, float)
    centre = (hits + Z * Z / 2) / (games + Z * Z)
    half = Z * np.sqrt(hits * (games - hits) / games + Z * Z / 4) / (games + Z * Z)
    return np.where(hits == 0, 0.0, centre - half)[()], np.where(hits == games, 1.0, centre + half)[()]
