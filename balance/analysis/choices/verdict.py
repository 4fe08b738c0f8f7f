"""What a designer should know of the options: a word for each, and sentences that say what to change."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from balance import wording
from balance.analysis.choices.options import OptionUse, by_choice, own_score
from balance.dice.choices import Player
from balance.engine.play import Play
from balance.engine.sampling.intervals import joint_errors

DEAD, TIED, THREAT, UNUSED, MISTAKE = "dead", "no worse", "threat", "unused", "mistake"
AUTOMATIC, FORCED, IDLE, UNSEEN, ENDLESS = "automatic", "only option", "no difference", "never offered", "ends the game"
_MOST_SENTENCES = 6
_WHO = {Player.USUAL: "the rule of thumb", Player.RANDOM: "random play", Player.LOOKAHEAD: "lookahead"}
_WHO[Player.BEST] = "best play"
# In the order in which they are said.
_SAID = {
    AUTOMATIC: "The choice at {site} makes itself{whom}: {always}.",
    FORCED: "There is no choice at {site}{whom}: only one option is ever on offer. Add another, or drop the step.",
    IDLE: "The choice at {site} makes no difference{whom}: every option is as good as the others. Set them apart, or "
    "drop the step.",
    DEAD: "At {site}, {options} {is} dead{whom}: never worth taking{unless}. Make {it} stronger or cheaper, or "
    "cut {it}.",
    UNUSED: "At {site}, {who} never takes {options}{whom}.",
    TIED: "At {site}, {options} {is} not needed{whom}, but not bad: at times as good as the best, and never better.",
    THREAT: "At {site}, {options} {is} never taken{whom}, but {is} worth keeping: the threat changes the other's play.",
    MISTAKE: "At {site}, {who} would do better without {options}{whom}.",
    ENDLESS: "At {site}, some games never end without {options}{whom}, so no loss can be given.",
}


def _add_remarks(play: Play, options: Sequence[OptionUse]) -> None:
    for (_, player), rivals in by_choice(options).items():
        is_best = play.players.kinds[player] is Player.BEST and not rivals[0].offered.games
        is_idle = is_best and not any(each.is_ever_right or each.loss.value for each in rivals)
        # In a loop, putting off the end looks as good as ending it, though the other option cannot be spared.
        needed = [each for each in rivals if is_best and each.taken.value and each.loss.value]
        sure = [each for each in rivals if each.is_always_right and all(other is each for other in needed)]
        automatic = max(sure, key=lambda each: each.taken.value, default=None)
        for each in rivals:
            each.remark = _remark(each, is_best, is_idle, each is automatic, len(options))


def _remark(option: OptionUse, is_best: bool, is_idle: bool, is_automatic: bool, count: int) -> str:
    if option.loss.widened(joint_errors(count)).sign < 0:  # among many options, one would seem so by luck
        return MISTAKE
    if not option.taken.value and option.loss.sign > 0 and not option.loss.games:
        return THREAT
    if not option.has_rivals:
        return FORCED if option.offered.value else UNSEEN
    if is_idle or is_automatic:
        return IDLE if is_idle else AUTOMATIC
    if math.isnan(option.loss.value):
        return ENDLESS if math.isfinite(option.offered.value) else ""
    if option.loss.sign:
        return ""
    if not is_best:
        return "" if option.taken.value else UNUSED
    if option.is_ever_worse and not option.is_ever_right:
        return DEAD
    return "" if option.taken.value else TIED


def judged(play: Play, options: Sequence[OptionUse]) -> list[str]:
    """Gives each option its remark, and says what they come to. What holds for every player is said once."""
    if not options:
        return ["No choice comes up."]
    _add_remarks(play, options)
    found: dict[tuple[str, int, Player, tuple[int | str, ...]], list[int]] = {}
    choosers: dict[int, list[int]] = {}
    for (site, player), rivals in by_choice(options).items():
        choosers.setdefault(site, []).append(player)
        for remark in _SAID:
            names = tuple(each.label for each in rivals if each.remark == remark)
            is_moot = remark == FORCED and any(each.has_rivals for each in rivals)
            if names and not is_moot and not (remark == UNUSED and any(each.remark == AUTOMATIC for each in rivals)):
                found.setdefault((remark, site, play.players.kinds[player], names), []).append(player)
    said, is_exact = [], not options[0].offered.games
    for (remark, site, kind, names), players in sorted(found.items(), key=lambda each: list(_SAID).index(each[0][0])):
        whom = "" if players == choosers[site] else f" for player{'s' * (len(players) > 1)} {wording.listed(players)}"
        named = named_options(names)
        always = f"{named} is always right. Give it a cost, or give the others a moment when they shine"
        words = {"is": "are", "it": "them"} if len(names) > 1 else {"is": "is", "it": "it"}
        words |= {"site": str(play.players.sites[site]), "whom": whom, "options": named, "who": _WHO[kind]}
        is_forced = any(each.taken.value for each in options if each.ban.site == site and each.label in names)
        words["unless"] = " while there is a real choice" * is_forced
        words["always"] = always if kind is Player.BEST and is_exact else f"{_WHO[kind]} always takes {named}"
        said.append(_SAID[remark].format_map(words))
    if any(math.isinf(each.offered.value) for each in options):
        said.append("Some games go round a loop for ever, so its options come up without end.")
    has_flaws = any(each.remark in (AUTOMATIC, IDLE, DEAD, UNUSED) for each in options)
    if not has_flaws and any(each.has_rivals for each in options):
        is_solved = is_exact and all(play.players.kinds[each.ban.player] is Player.BEST for each in options)
        said.insert(0, f"No option {'is dead' if is_solved else 'goes unused'}, and no choice makes itself.")
    return said


def named_options(labels: Sequence[int | str]) -> str:
    """Such as `options 3 and 4`, or a name in quotes."""
    if all(isinstance(each, str) for each in labels):
        return wording.shortlist(f"“{each}”" for each in labels)
    return f"option{'s' * (len(labels) > 1)} {wording.shortlist(labels)}"


def dearest(play: Play, options: Sequence[OptionUse]) -> Iterator[str]:
    """The option whose ban costs the most, if any costs."""
    top = max((each for each in options if each.loss.sign > 0), key=lambda each: each.loss.value, default=None)
    if not top:
        return
    who = f"player {top.ban.player}" if play.players.seats > 1 else "the player"
    loss = wording.shift(top.loss, own_score(play, 0).score.is_share)
    site = play.players.sites[top.ban.site]
    yield f"The costliest ban is of {named_options([top.label])} at {site}: {who} loses {loss}."


def over_grid(by_place: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Each finding once, with the points where it holds unless that is all of them."""
    places: dict[str, list[str]] = {}
    for place, said in by_place.items():
        for each in said:
            places.setdefault(each, []).append(place)
    for each, where in itertools.islice(places.items(), _MOST_SENTENCES):
        yield (
            each if len(where) == len(by_place) else f"With {wording.shortlist(where, 3)}: {each[0].lower()}{each[1:]}"
        )
    if len(places) > _MOST_SENTENCES:
        yield f"The `remark` column has {wording.counted(len(places) - _MOST_SENTENCES, 'more finding')}."


def caveat(lineups: set[tuple[Player, ...]], is_sampled: bool = False) -> str:
    """Whose play this describes, if not the best. `lineups` are the kinds in the seats at each point."""
    kinds = {kind for each in lineups for kind in each}
    if Player.BEST in kinds:
        is_reply = any(Player.BEST in each and len(set(each)) > 1 for each in lineups)
        return "`best` is here a reply to one opponent. To judge the game itself, give players=best." * is_reply
    if Player.LOOKAHEAD in kinds:
        return "This describes lookahead, which plays well but not perfectly."
    who = "the rule of thumb (`usual=`, or else a random pick)" if Player.USUAL in kinds else _WHO[Player.RANDOM]
    can_be_solved = not is_sampled and max(map(len, lineups)) <= 2
    return f"This describes {who}. To judge the game itself, give players={'best' if can_be_solved else 'lookahead'}."
