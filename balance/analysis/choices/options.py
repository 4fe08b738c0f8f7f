"""What is known of one option, however it was found, and how its player is scored."""

import dataclasses
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from balance.analysis.evaluation.scores import Scored
from balance.dice.choices import Player
from balance.engine.play import Play
from balance.engine.players.aims import Payoff
from balance.engine.players.menus import with_ban
from balance.engine.players.seating import Ban
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import score_of, score_of_seat
from balance.errors import BadInput

MOST_BANS = 1000
_NO_LOSS = Estimate.exactly(0)


@dataclass
class OptionUse:
    """An option of one player at one site. `offered` and `taken` are times in a game."""

    ban: Ban  # that would forbid it
    label: int | str
    offered: Estimate
    taken: Estimate
    loss: Estimate = _NO_LOSS  # not a number if the ban leaves the game without a score
    has_rivals: bool = True  # it comes up beside another option
    is_always_right: bool = False  # wherever the choice matters; for any player but `best`, it is always taken
    # Known only of `best`:
    is_ever_right: bool = False  # where the choice matters
    is_ever_worse: bool = False
    remark: str = ""  # a word or two from the verdict


def by_choice(options: Iterable[OptionUse]) -> dict[tuple[int, int], list[OptionUse]]:
    """The rivals at each site, for each player."""
    found: dict[tuple[int, int], list[OptionUse]] = {}
    for each in options:
        found.setdefault((each.ban.site, each.ban.player), []).append(each)
    return found


def plays_as(play: Play, kind: Player) -> bool:
    return kind in play.players.kinds[: play.players.seats]


def banning(play: Play, ban: Ban) -> Play:
    if play.scenario:
        return with_ban(play, ban)
    return dataclasses.replace(play, players=dataclasses.replace(play.players, ban=ban))


def own_score(play: Play, player: int) -> Scored:
    """What this player wants high. A game that never ends makes a mean not a number."""
    if winners := Payoff.of(play).winners:
        return Scored(play, score_of_seat(player, winners))
    score = score_of(play, play.players.aim)
    undecided = math.nan if score.undecided is None else score.undecided
    return Scored(play, dataclasses.replace(score, undecided=undecided), -1 if player else 1)


def check_bans(play: Play, options: Collection[OptionUse]) -> None:
    if len(options) > MOST_BANS:
        raise BadInput(
            f"{play.name} has {len(options):,} options to ban, one at a time, which is past the limit of "
            f"{MOST_BANS:,}. Try smaller settings, or split a large choice in two. --states bans nothing."
        )
