"""Says how much of a game is skill, and how much luck."""

from collections.abc import Sequence

from balance import wording
from balance.analysis.skill.ladder import Ladder
from balance.dice.choices import Player
from balance.engine.sampling.intervals import Estimate
from balance.subjects import Grid

_NAMES = {
    Player.RANDOM: "random play",
    Player.USUAL: "the usual play",
    Player.LOOKAHEAD: "lookahead",
    Player.BEST: "the best play",
}
_NONE = 1e-6  # a large game is solved only to this


def verdict(grid: Grid, ladders: Sequence[Ladder]) -> str:
    if len(ladders) == 1:
        return wording.sentences(*findings(ladders[0]))
    if len({(_is_contest(each), each.score.title, each.rungs[0]) for each in ladders}) > 1:
        return "The cases differ in their players or aims, so ask about each alone to see how much of it is skill."
    first, told = ladders[0], []
    ranked = sorted(ladders, key=lambda each: _gain(each, each.rungs[0]).value)
    for each in (ranked[0], ranked[-1]):
        gain = _gain(each, each.rungs[0])
        size = _skill(gain) if _is_contest(each) else _size(each, gain)
        told.append(f"{size} at {grid.place(each.point)}")
    what = "the share of the game that is skill" if _is_contest(first) else "what better play gains in a game"
    said = f"Against {_NAMES[first.rungs[0]]}, {what} runs from {told[0]} to {told[1]}."
    return wording.sentences(said, _floor(ladders))


def findings(ladder: Ladder) -> list[str]:
    """The answer, and then its evidence."""
    top, weakest = _top(ladder), ladder.rungs[0]
    rivals = [each for each in ladder.rungs if each is weakest or (each is Player.USUAL and each is not top)]
    said = _of_contest(ladder, top, rivals) if _is_contest(ladder) else _of_amounts(ladder, top, rivals)
    return [*said, _floor([ladder])]


def _is_contest(ladder: Ladder) -> bool:
    return ladder.seats > 1 and ladder.score.is_share


def _top(ladder: Ladder) -> Player:
    """`best` or, without it, whichever does best over its pairings. Several may always beat the weakest."""
    if Player.BEST in ladder.rungs:
        return Player.BEST
    scores = [(player, found.score.value) for (player, _), found in ladder.results.items()]
    return max(ladder.rungs[1:], key=lambda each: sum(score for player, score in scores if player is each))


def _gain(ladder: Ladder, rival: Player) -> Estimate:
    """Of the top player over this one. In a contest it is the part of the way from a fair share to every game."""
    if ladder.seats == 1:  # their dice are linked, and this interval holds however they are
        ours, theirs = (ladder.results[each, None].score for each in (_top(ladder), rival))
        return Estimate(
            ours.value - theirs.value, ours.low - theirs.high, ours.high - theirs.low, ours.games + theirs.games
        )
    score, fair = ladder.results[_top(ladder), rival].score, ladder.score.is_share / ladder.seats
    return score.mapped(lambda share: (share - fair) / (1 - fair))


def _of_contest(ladder: Ladder, top: Player, rivals: list[Player]) -> list[str]:
    gain, against = _gain(ladder, rivals[0]), f"Against {_NAMES[rivals[0]]}"
    scores = [f"{wording.share(ladder.results[top, each].score)} against {_NAMES[each]}" for each in rivals]
    fair = f", where a fair share is {wording.percent(1 / ladder.seats)}" if ladder.seats > 2 else ""
    seats = "both seats" if ladder.seats == 2 else f"all {ladder.seats} seats"
    scored = f"Over {seats}, {_NAMES[top]} scores {wording.listed(scores)}{fair}."
    if gain.low <= _NONE:
        return [f"{against}, {_no_gain(gain, top)}.", scored]
    skill, doubt = wording.percent(gain.value, 0), f" ({wording.span(gain.low, gain.high, 0)})" * bool(gain.games)
    luck = wording.percent(1 - (round(gain.value * 100) / 100 if 0.01 <= gain.value <= 0.99 else gain.value), 0)
    said = [
        f"{against}, the game is {skill} skill{doubt} and {luck} luck.",
        scored,
        f"That is as if the better player won {skill} of games outright, and the rest were drawn by lot.",
    ]
    for each in rivals[1:]:
        gain = _gain(ladder, each)
        left = _no_gain(gain, top) if gain.low <= _NONE else f"skill decides {wording.share(gain)}"
        said.append(f"Against {_NAMES[each]}, {left}.")
    return said


def _of_amounts(ladder: Ladder, top: Player, rivals: list[Player]) -> list[str]:
    gain, weakest = _gain(ladder, rivals[0]), _NAMES[rivals[0]]
    spread = ladder.results[top, rivals[0] if ladder.seats > 1 else None].spread
    gains = [f"{_size(ladder, _gain(ladder, each))} on {_NAMES[each]}" for each in rivals]
    swing = _size(ladder, Estimate.exactly(spread))
    evidence = (
        f"In an average game {_NAMES[top]} gains {wording.listed(gains)}, and luck swings a game by about {swing}."
    )
    if gain.low <= _NONE:
        return [f"Against {weakest}, {_no_gain(gain, top)}.", evidence]
    if gain.low > spread:
        return [f"Against {weakest}, skill counts for more than luck, even in one game.", evidence]
    if gain.high >= spread:
        return [f"Against {weakest}, skill and luck count about alike in one game.", evidence]
    games, fewest, most = (f"{max(2, round((spread / each) ** 2)):,}" for each in (gain.value, gain.high, gain.low))
    doubt = f" ({fewest} to {most})" * (fewest != most)
    catches_up = f"Skill draws level with luck over about {games} games{doubt}."
    return [f"Against {weakest}, luck counts for more than skill in one game.", evidence, catches_up]


def _skill(gain: Estimate) -> str:
    """A player who does worse shows no skill."""
    return wording.share(gain.within(0, 1)) if gain.value > 0 else "none"


def _no_gain(gain: Estimate, top: Player) -> str:
    if gain.high < -_NONE:
        return f"{_NAMES[top]} does worse"
    return "these games show no clear gain from skill" if gain.games else f"{_NAMES[top]} gains nothing"


def _size(ladder: Ladder, gain: Estimate) -> str:
    """In the units of the score."""
    is_share = ladder.score.is_share
    value, low, high = (wording.number(round(each * (100 if is_share else 1), 6) + 0.0) for each in gain[:3])
    return value + " percentage points" * is_share + f" ({low} to {high})" * bool(gain.games)


def _floor(ladders: Sequence[Ladder]) -> str:
    lacking = any(Player.BEST not in each.rungs for each in ladders)
    return "Without `best` on the ladder, stronger play may gain more." if lacking else ""
