"""How good a trained tactic is, from games that training never saw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from balance import wording
from balance.analysis.train.league import Learner
from balance.analysis.train.ring import Ring
from balance.analysis.train.search import best_reply
from balance.engine.sampling.intervals import Estimate

STALLING = 0.1  # of the games, that reach the turn limit
SOUND = 0.03  # the most that a reply may gain against a tactic that is hard to beat
_SEARCHING, _MEASURING = 0.7, 0.08  # of a trial's games: for the best reply, and for each score


class Trial(NamedTuple):
    """Scores are those of the learner, but for `reply`, which is its enemy's."""

    before: Estimate | None  # with both sides as they started, which is even for one tactic in both seats
    against_start: Estimate
    after: Estimate | None  # with both trained
    reply: Estimate | None  # none if the enemy has no weight to change
    searched: int
    timed_out: Estimate
    timed_out_before: Estimate
    is_changed: bool


def trials(ring: Ring, learners: Sequence[Learner], games: float) -> list[Trial]:
    """Two sides' scores against each other come from the same games, so that they add up."""
    first, games = learners[0], games / len(learners)
    enemy, alone, each = first.enemy, len(learners) > 1, round(games * _MEASURING)
    before = ring.showing(first.space.start, enemy.space.start, first.seats, 2 * each if alone else each // 4 + 1)
    after = ring.showing(first.tactic, enemy.tactic, first.seats, 2 * each if alone else each // 2 + 1)
    found = []
    for learner in learners:
        old, new = ((it.score if learner is first else it.score.opposite) if alone else None for it in (before, after))
        against = ring.showing(learner.tactic, learner.enemy.space.start, learner.seats, each).score
        searched, is_changed = round(games * _SEARCHING), learner.tactic != learner.space.start
        reply = _reply(ring, learner, searched, each)
        found.append(Trial(old, against, new, reply, searched, after.timed_out, before.timed_out, is_changed))
    return found


def _reply(ring: Ring, learner: Learner, searched: int, games: int) -> Estimate | None:
    if not (enemy := learner.enemy).space:
        return None
    best = best_reply(ring, enemy.space, enemy.seats, [enemy.tactic, *enemy.league], learner.tactic, searched)
    return ring.showing(best, learner.tactic, enemy.seats, games).score


def told(found: Trial, name: str, start: str, side: str = "", enemy: str = "") -> str:
    """`name` is the trained tactic's and `start` the enemy's first. The sides are named if each has its own."""
    score = wording.share(found.against_start)
    if not found.is_changed:
        said = f"Training changed no weight, so {name} is the tactic that {side or 'it'} started from."
    elif not found.before:
        said = f"{name} scores {score} against {start}, which it started from."
    else:
        said = (
            f"Against {enemy}'s {start}, {side} scores {score} with {name}, and {wording.share(found.before)} without."
        )
    if found.is_changed and _lead(found.against_start, found.before).sign <= 0:
        said += " That is no clear gain."
    if not found.reply:
        return said
    fair = found.after and found.after.opposite
    said += f" The best reply found in {found.searched:,} games scores {wording.share(found.reply)} against it"
    said += f", where {enemy}'s trained tactic scores {wording.share(fair)}." if fair else "."
    if _lead(found.reply, fair).low > SOUND:
        said += " So it can still be beaten: give more --games. If that fails, every tactic may have a counter."
    return said


def _lead(score: Estimate, other: Estimate | None) -> Estimate:
    """Over a score from other games or, with none, over an even one."""
    return Estimate.average([score, (other or Estimate.exactly(0.5)).negated]).mapped(lambda half: 2 * half)


def stalling(timed_out: Estimate, before: Estimate) -> str:
    said = f"{wording.share(timed_out)} of games reach the turn limit"
    if timed_out.value < STALLING:
        return f"With trained play, {said}."
    return (
        f"Good play stalls: {said}, against {wording.share(before)} before training. That is a finding about the "
        "rules: give a side more reason to close, such as an objective that scores each turn, or raise the limit."
    )


def facts(names: Sequence[str], trials: Sequence[Trial]) -> dict[str, Any]:
    """For a frame's `attrs`: each tactic's estimates, as plain data."""
    return {
        name: {key: each.named("score") for key, each in found._asdict().items() if isinstance(each, Estimate)}
        for name, found in zip(names, trials)
    }
