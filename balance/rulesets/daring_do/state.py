"""What a game of Daring-Do keeps track of."""

from dataclasses import dataclass

from balance.contract import Counter, Game
from balance.rulesets.daring_do.commander import Commander
from balance.rulesets.daring_do.figures import Combatant
from balance.rulesets.daring_do.rules import Rules
from balance.rulesets.daring_do.weapons import Weapon
from balance.table import HAIR, Cloud, State, in_sight, smoke_between


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    figures: list[Combatant]
    standing: list[Combatant]  # only the first `left` count
    left: int
    moved: int = 0  # figures whose turn to move has come, in this phase
    building_shots: Counter
    building_kills: Counter
    melee_kills: Counter
    repeater_inches: Counter
    charges: Counter
    buildings_entered: Counter


@dataclass(eq=False, kw_only=True)
class Battle(Game):
    figures: list[Combatant]
    rules: Rules
    small_arms: Weapon  # which those in a shelled building save against
    armies: list[SideState]
    clouds: list[Cloud]
    players: list[Commander]


def sees(game: Battle, figure: Combatant, other: Combatant) -> bool:
    x, y = figure.x, figure.y
    return in_sight(figure.ground, x, y, other.x, other.y) and not smoke_between(game.clouds, x, y, other.x, other.y)


def remove(game: Battle, figure: Combatant) -> None:
    figure.state = State.OUT
    figure.casualties.value += 1
    army = game.armies[figure.side]
    army.left = 0
    for other in army.figures:
        army.standing[army.left] = other
        army.left += other.state == State.STANDING


def friends_near(game: Battle, figure: Combatant, x: float, y: float, reach: float) -> int:
    """How many would be within reach of the figure, if it stood here."""
    army, count = game.armies[figure.side], 0
    for place in range(army.left):
        friend = army.standing[place]
        dx, dy, near = friend.x - x, friend.y - y, reach + figure.radius + friend.radius + HAIR
        count += (dx * dx + dy * dy <= near * near) & (friend is not figure)
    return count
