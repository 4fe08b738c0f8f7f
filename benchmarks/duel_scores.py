"""Whether Duel's default player, untrained, holds its own against every fixed score under other shooting rules."""

from collections.abc import Iterator

from figures import Figure

import balance

GAMES = 10_000
CHANGES = (
    *("hit_on=7", "hit_on=9", "hit_on=11", "hit_on=5", "shot_dice=1", "shot_dice=4", "die=4", "die=10"),
    *("cover_rerolls=0", "cover_rerolls=2", "highest_score=3", "duels_after_firing=false", "target_after_reveal=false"),
    *("out_at=1", "out_at=4", "down_at=2", "down_at=2 out_at=3", "down_at=3 out_at=3", "down_at=3 out_at=4"),
    *("down_at=3 out_at=6", "down_at=5 out_at=5", "out_at=3", "down_at=2 out_at=4", "down_at=2 out_at=6"),
    *("down_at=3 out_at=5", "down_at=4 out_at=8", "shot_dice=4 down_at=3 out_at=5", "hit_on=9 down_at=2 out_at=4"),
    *("shot_dice=1 out_at=4", "duels_after_firing=false out_at=1", "duels_after_firing=false down_at=2 out_at=4"),
    "down_at=6 out_at=10",
)


def measure() -> Iterator[Figure]:
    for change in CHANGES:
        settings = [*change.split(), "purple.always_score=1..6"]
        frame = balance.sweep("duel/treasure", settings, games=GAMES, seed=1, quiet=True)
        shares = frame.pivot(index="purple.always_score", columns="outcome", values="probability")
        scores = shares.black + shares.draw / 2
        yield Figure(
            f"{change}: against always {scores.idxmin()}, ±{GAMES**-0.5:.0%}", 100 * scores.min(), 48, unit="%"
        )
