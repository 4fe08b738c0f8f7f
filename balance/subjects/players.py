"""The settings that say who plays a rule with choices, and how many seats it has."""

import contextlib
import dataclasses
from collections.abc import Mapping
from typing import Any

from balance.contract.settings import Setting, annotation
from balance.dice import Dice, Rule, Winner
from balance.dice.choices import ALL_PLAYERS, MOST_PLAYERS, ON_TABLE, Player
from balance.dice.stream import OutOfDraws
from balance.engine.outcomes import OutcomeShape
from balance.engine.players.menus import TABLE_EFFORT
from balance.engine.players.seating import DEFAULT_EFFORT, NO_CHOICES, Players, asks_dice_to, sites_of
from balance.errors import BadInput

# Each is also known by its ending, unless the rule has a setting of that name.
ALL, EFFORT, AIM = ALL_PLAYERS, "choice.effort", "choice.aim"
EACH = tuple(f"choice.player_{seat}" for seat in range(MOST_PLAYERS))
_SETTINGS = (
    Setting(ALL, Player, Player.USUAL, "Who makes the choices."),
    *(Setting(name, Player, None, f"Who makes those of player {seat}.") for seat, name in enumerate(EACH)),
    Setting(EFFORT, int, DEFAULT_EFFORT, "The most games that lookahead tries for each option.", low=1, high=10**7),
    Setting(AIM, str, None, "The outcome that player 0 plays for, if it is not the usual score."),
)
AT_A_TABLE = {
    ALL: dataclasses.replace(_SETTINGS[0], options=ON_TABLE),
    EFFORT: dataclasses.replace(_SETTINGS[-2], default=TABLE_EFFORT),
}
OF_PLAYERS = frozenset(each.name for each in _SETTINGS)
_TRIAL_GAMES, _TRIAL_DRAWS, _MOST_REMEMBERED = 40, 2000, 1000
_THOROUGH = 100  # times as many trials, before a player is said not to exist


class Seating:
    def __init__(self, name: str, rule: Rule[..., Any]) -> None:
        self._name, self._rule, self._sites = name, rule, sites_of(rule)
        self._declared = annotation(rule.function, "return") == Winner
        self._shuffles = bool(self._sites) and asks_dice_to("shuffle", rule)
        self._seats: dict[str, int] = {}
        self.settings = {each.name: each for each in _SETTINGS} if self._sites else {}

    def players(self, values: Mapping[str, Any], arguments: tuple[Any, ...], shape: OutcomeShape) -> Players:
        if not (self._sites or self._declared):
            return NO_CHOICES
        seats = self._seats_at(arguments, 1)
        named = max((n for n, name in enumerate(EACH) if name in values), default=0)
        if named >= seats and named >= (seats := self._seats_at(arguments, _THOROUGH)):
            players = "one player" if seats == 1 else f"{seats} players"
            raise BadInput(f"player_{named}: {self._name} has {players}. They count from 0.")
        kinds = tuple(values.get(name, values.get(ALL, Player.USUAL)) for name in EACH)
        if Player.BEST in kinds[:seats] and seats > 2:
            raise BadInput(
                f"{self._name} has {seats} players. With more than two, what is best for one depends on whom the "
                "others favour, so there is no `best`. Use `lookahead`."
            )
        if self._shuffles and max(kinds) > Player.USUAL:
            raise BadInput(
                f"{self._name} shuffles a deck, and `{max(kinds).name.lower()}` would see its order, since a player "
                "knows all that has happened. Take each card with `dice.draw` as it is needed, or use `usual`."
            )
        returns_winner = self._declared or (seats > 2 and not shape.is_tuple and shape.fields[0].kind is int)
        if seats > 2 and not returns_winner and Player.LOOKAHEAD in kinds[:seats]:
            raise BadInput(f"{self._name} has {seats} players, so it must return the winner's number, from 0.")
        return Players(self._sites, kinds, seats, returns_winner, values.get(EFFORT, DEFAULT_EFFORT), values.get(AIM))

    def _seats_at(self, arguments: tuple[Any, ...], care: int) -> int:
        """Those that choose, or win, in some trial games."""
        if (key := repr((arguments, care))) not in self._seats:
            dice, draws = _SeatCounter(), 0
            for game in range(_TRIAL_GAMES * care):
                Dice.__init__(dice, 0, game, _TRIAL_DRAWS)
                dice.random_players = -(game % 2)
                with contextlib.suppress(OutOfDraws, Exception):  # playing it for real will explain any error
                    winner = self._rule.function(dice, *arguments)
                    dice.seats = max(dice.seats, winner + 1 if self._declared and winner < MOST_PLAYERS else 0)
                draws += 2 * _TRIAL_DRAWS - dice._draws_left - dice._choices_left
                if game and draws > _TRIAL_DRAWS * care:
                    break
            self._seats = {} if len(self._seats) > _MOST_REMEMBERED else self._seats
            self._seats[key] = max(dice.seats, 2 if self._declared else 1)
        return self._seats[key]


class _SeatCounter(Dice):
    seats = 0

    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        self.seats = max(self.seats, int(player) + 1)
        return super()._decide(player, count, usual, secret)
