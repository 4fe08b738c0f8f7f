"""What each player wants."""

import math
from dataclasses import dataclass

from balance.engine.play import Play
from balance.engine.score import score_of
from balance.errors import errors_at


@dataclass(frozen=True)
class Payoff:
    """A subject's `Score` as compiled code can hold it."""

    line: int = 0
    is_number: bool = True
    words: tuple[int, ...] = ()
    worths: tuple[float, ...] = ()
    otherwise: float = 0.0
    undecided: float = math.nan
    winners: int = 0  # how many seats there are, if the outcome is the winner's number

    @classmethod
    def of(cls, play: Play) -> "Payoff":
        players = play.players
        with errors_at("", ("score with --outcome", "play for with aim="), ("--outcome", "aim")):
            score = score_of(play, players.aim)
        worth = score.worth or {}
        undecided = math.nan if score.undecided is None else score.undecided
        winners = players.seats if players.returns_winner and players.aim is None else 0
        return cls(
            score.line, not score.is_share, tuple(worth), tuple(worth.values()), score.otherwise, undecided, winners
        )


def worth_to(player: int, aim: Payoff, word: int, ended: bool) -> float:
    """Of a game whose outcome has this word on the aim's line. It is not a number if an endless game has no score."""
    if aim.winners:
        return 1.0 * (word == player) if ended and 0 <= word < aim.winners else 1 / aim.winners
    worth = aim.undecided if not ended else float(word) if aim.is_number else aim.otherwise
    for at in range(len(aim.words) if ended else 0):
        if aim.words[at] == word:
            worth = aim.worths[at]
    return -worth if player else worth
