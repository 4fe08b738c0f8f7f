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


def whole_mean(total: int, squares: int, games: int) -> tuple[float, float, float]:
    """The mean of whole numbers with Student's interval, from their sum and the sum of their squares.

    When all were equal, the interval still allows for a rare game that differs by one.
    """
    from scipy.special import stdtrit

    mean = total / games
    if games == 1:
        return mean, np.nan, np.nan
    variance = (games * squares - total * total) / (games * (games - 1))
    half = max(float(stdtrit(games - 1, 0.975)) * (variance / games) ** 0.5, Z * Z / (games + Z * Z))
    return mean, mean - half, mean + half
