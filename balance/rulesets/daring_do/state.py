"""What a game of Daring-Do keeps track of."""

from dataclasses import dataclass

from balance.contract import Counter, Game
from balance.rulesets.daring_do.commander import Commander
from balance.rulesets.daring_do.figures import Combatant, Extent, in_melee, may_reach
from balance.rulesets.daring_do.rules import Rules
from balance.rulesets.daring_do.weapons import Weapon
from balance.table import HAIR, Cloud, State, in_sight, smoke_between


@dataclass(eq=False, kw_only=True)
class SideState:
    name: str
    figures: list[Combatant]
    standing: list[Combatant]  # only the first `left` count
    left: int
    extent: Extent
    moved: int = 0  # of those, how many have had their turn to move in this phase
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
    casualties: list[Combatant]  # the first `fallen` of them fell in this shooting phase, and are yet to be removed
    fallen: int = 0
    has_contact: bool  # whether two enemies have yet stood base to base. Until then nobody looks for a melee
    has_effects: bool  # whether any weapon pins or makes smoke
    clouds: list[Cloud]
    players: list[Commander]


def sees(game: Battle, figure: Combatant, other: Combatant) -> bool:
    x, y = figure.x, figure.y
    return in_sight(figure.ground, x, y, other.x, other.y) and not smoke_between(game.clouds, x, y, other.x, other.y)


def is_engaged(figure: Combatant, enemies: SideState) -> bool:
    for place in range(enemies.left if may_reach(enemies.extent, figure.x, figure.y, figure.radius) else 0):
        if in_melee(figure, enemies.standing[place]):
            return True
    return False


def has_room(game: Battle, figure: Combatant, x: float, y: float) -> bool:
    """As `is_free`, but it looks at friends first, and not at the fallen."""
    for turn in range(2):
        army = game.armies[figure.side ^ turn]
        for place in range(army.left if turn == 0 or may_reach(army.extent, x, y, figure.radius) else 0):
            other = army.standing[place]
            dx, dy, room = other.x - x, other.y - y, other.radius + figure.radius - HAIR
            if dx * dx + dy * dy < room * room * (other is not figure):
                return False
    return True


def remove(game: Battle, figure: Combatant) -> None:
    figure.state = State.OUT
    figure.casualties.value += 1
    army, kept, was_at = game.armies[figure.side], 0, 0
    for place in range(army.left):
        other = army.standing[place]
        army.standing[kept] = other
        kept, was_at = kept + (other is not figure), place if other is figure else was_at
    army.left, army.moved = kept, army.moved - (was_at < army.moved)


def friends_near(game: Battle, figure: Combatant, x: float, y: float, reach: float) -> int:
    """How many would be within reach of the figure, if it stood here."""
    army, count = game.armies[figure.side], 0
    for place in range(army.left):
        friend = army.standing[place]
        dx, dy, near = friend.x - x, friend.y - y, reach + figure.radius + friend.radius + HAIR
        count += (dx * dx + dy * dy <= near * near) & (friend is not figure)
    return count
