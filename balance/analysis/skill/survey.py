"""What a few trial games show of a rule's choices."""

import contextlib
from dataclasses import dataclass

from balance.dice import Dice
from balance.dice.choices import NO_USUAL
from balance.dice.stream import OutOfDraws
from balance.engine.inspection.fingerprint import own_functions
from balance.engine.play import Play

_GAMES, _DRAWS = 40, 2000
_AT_A_TABLE = 500  # the work of one trial game for each choice, by the pair of figures


@dataclass(frozen=True)
class Survey:
    has_usual: bool  # at some choice
    lacks_usual: bool  # at some choice
    work: float  # of one game with one `lookahead` in it: the options, times the effort, times the game's length

    @classmethod
    def of(cls, play: Play) -> "Survey":
        """It counts and does not time, so the same rule always gets the same number of games."""
        if play.scenario:
            return cls(True, False, _AT_A_TABLE * len(play.arguments[0].figures) ** 2 * play.players.effort)
        dice, work = _SurveyDice(), 0
        for game in range(_GAMES):
            Dice.__init__(dice, 0, game, _DRAWS)
            dice.random_players, dice.options = -(game % 2), 0
            with contextlib.suppress(OutOfDraws, Exception):  # playing it for real will explain any error
                play.rule.function(dice, *play.arguments)
            work += dice.options * dice.steps
        play.outside_state.after_play()
        # The keyword may be at a choice that is too rare for these games.
        constants = (each for function in own_functions(play.rule) for each in function.__code__.co_consts)
        named = any(isinstance(each, tuple) and "usual" in each for each in constants)
        players = play.players
        return cls(dice.has_usual or named, dice.lacks_usual, max(1, work) * players.effort / _GAMES / players.seats)


class _SurveyDice(Dice):
    has_usual = lacks_usual = False
    options = 0

    @property
    def steps(self) -> int:
        return 2 * _DRAWS - self._draws_left - self._choices_left

    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        self.has_usual |= usual != NO_USUAL
        self.lacks_usual |= usual == NO_USUAL and count > 1
        self.options += count
        return super()._decide(player, count, usual, secret)
