"""Comparing two forces of different sizes."""


def lead_in_share(left: int, size: int, enemy_left: int, enemy_size: int) -> int:
    """How much larger our surviving share is, in percentage points, rounded away from 0 so that no lead is lost."""
    size, enemy_size = max(size, 1), max(enemy_size, 1)
    ahead = 100 * (left * enemy_size - enemy_left * size)
    points = (abs(ahead) + size * enemy_size - 1) // (size * enemy_size)
    return points if ahead > 0 else -points
