"""Which options of a whole game earn their place: a word for each, and sentences that say what to change."""

from collections.abc import Sequence

from balance import wording
from balance.analysis.choices.options import OptionUse, by_choice
from balance.analysis.choices.verdict import FORCED, MISTAKE, UNSEEN, UNUSED
from balance.engine.play import Play
from balance.engine.sampling.intervals import joint_errors

EARNS, SPARE, UNCLEAR = "earns its place", "could be spared", "too close to call"
CAVEAT = "This describes each side's tactic, which does not adapt to a ban. `balance train` finds a stronger one."
ADVICE = "Where a rule is there only for an option that a side can do without, make the option stronger or cut it."
_SMALL = 0.01  # of the score
# In the order in which they are said.
_SAID = {
    EARNS: "{options} {earns} place: without {it}, a side loses {loss}.",
    MISTAKE: "the tactic does better without {options}. Train it again, or make {it} stronger.",
    SPARE: "{options} {is} taken, but a side loses under a point without {it}.",
    UNUSED: "{options} {is} never taken.",
    UNSEEN: "{options} never {comes} up in this scenario.",
    UNCLEAR: "it takes more games to judge {options}.",
}


def _remark(option: OptionUse, count: int) -> str:
    if not option.has_rivals:
        return FORCED if option.offered.value else UNSEEN
    if not option.taken.value:
        return UNUSED
    sure = option.loss.widened(joint_errors(count))  # among many options, one would seem to matter by luck
    if sure.sign:
        return EARNS if sure.sign > 0 else MISTAKE
    return SPARE if option.loss.high < _SMALL else UNCLEAR


def judged(play: Play, options: Sequence[OptionUse]) -> list[str]:
    """Gives each option its remark, and says a sentence or a few for each menu."""
    assert play.scenario
    for each in options:
        each.remark = _remark(each, len(options))
    said, sides = [], {each.ban.player for each in options}
    for (site, side), menu in by_choice(options).items():
        parts = [_said(remark, group) for remark in _SAID if (group := [one for one in menu if one.remark == remark])]
        whose = f" for {play.scenario.sides[side].name}" * (len(sides) > 1)
        if parts:
            opening = f"In the choice of {play.players.sites[site]}{whose}, {parts[0]}"
            said.append(wording.sentences(opening, *map(wording.capital, parts[1:])))
    return [*said, ADVICE] if any(each.remark in (SPARE, UNUSED) for each in options) else said


def _said(remark: str, group: Sequence[OptionUse]) -> str:
    group, many = sorted(group, key=lambda each: -each.loss.value), len(group) > 1
    words = {"is": "are", "it": "them", "earns": "earn their", "comes": "come"}
    if not many:
        words = {"is": "is", "it": "it", "earns": "earns its", "comes": "comes"}
    loss = wording.shift(group[0].loss, True) if remark == EARNS else ""
    if many and remark == EARNS:
        words["it"] = f"“{_spoken(group[0])}”"
    return _SAID[remark].format(options=wording.listed([f"“{_spoken(each)}”" for each in group]), loss=loss, **words)


def _spoken(option: OptionUse) -> str:
    return str(option.label).replace("_", " ")
