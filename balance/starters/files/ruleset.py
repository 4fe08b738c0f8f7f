"""A whole game of your own. Edit it, and try:

balance run STARTER.toml --plugin STARTER.py
balance replay STARTER.toml --plugin STARTER.py --out replay.html
balance sweep STARTER.toml --plugin STARTER.py red.brawlers.count=3..7

In Python, balance.testing.check("STARTER.toml", plugin="STARTER.py") tests that it keeps the engine's contract.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance import contract, table
from balance.contract import assumed, setting, weight, written
from balance.dice import Dice, rule


@dataclass(frozen=True)
class Rules:
    """Each field is a setting, with a mark, a sentence and its bounds."""

    move: Annotated[float, written("How far a brawler walks in a turn.", 0, 100)] = 5.0
    reach: Annotated[float, written("How far a brawler throws things.", 0, 100)] = 6.0
    hit_on: Annotated[int, assumed("A throw hits on this or more on a d6.", 1, 20, (3, 5))] = 4
    turn_limit: Annotated[int, assumed("After this many turns, more wounds left wins.", 1, 1000, (10, 40))] = 20


@dataclass(frozen=True)
class Profile:
    """What a scenario may say about a unit."""

    skill: Annotated[int, setting("Added to each throw.", -5, 5)] = 0
    wounds: Annotated[int, setting("The hits that it takes to put one out.", 1, 20)] = 2


@dataclass(frozen=True)
class Tactic:
    """Weights for choosing a target."""

    nearness: Annotated[float, weight("How much an inch nearer counts.", -100, 100, step=1)] = 1.0
    weakness: Annotated[float, weight("How much a wound fewer counts.", -100, 100, step=2)] = 2.0
    whim: Annotated[float, weight("How much chance counts.", 0, 1000, step=0.5)] = 0.5


class Target(IntEnum):
    """The kinds of option that `balance choices` tells apart."""

    IN_REACH = 0
    FAR = 1


@dataclass(eq=False)
class Commander:
    """What a side's player has to hand."""

    tactic: Tactic
    targets: contract.Menu


@dataclass(eq=False, kw_only=True)
class Brawler(table.Figure):
    skill: int
    wounds: int
    acted: bool = False  # this turn
    casualties: contract.Counter  # each unit gets a column for it, such as red.brawlers.casualties


@dataclass(eq=False, kw_only=True)
class Brawl(contract.Game):
    """All that changes in a game. `setup` makes it once, and each game gets a fresh copy."""

    figures: list[Brawler]
    rules: Rules
    ground: table.Ground
    gangs: tuple[str, ...]  # the sides' names
    players: list[Commander]


def setup(scenario: contract.Scenario) -> Brawl:
    """Ordinary Python. What `play` calls is compiled, so that keeps to numbers, loops and these dataclasses."""
    deployment = contract.Deployment(scenario)
    ground = deployment.ground(radius=0.5)
    for side in scenario.sides:
        for unit in side.units:
            profile = unit.profile
            deployment.add(Brawler, side, unit, ground, skill=profile.skill, wounds=profile.wounds)
    gangs = tuple(side.name for side in scenario.sides)
    players = [Commander(side.tactic, deployment.menu(side, "target", Target)) for side in scenario.sides]
    record, figures = deployment.record, deployment.figures
    return Brawl(record=record, figures=figures, rules=scenario.rules, ground=ground, gangs=gangs, players=players)


@rule
def throw(dice: Dice, rules: Rules, skill: int = 0) -> bool:
    """Does one throw hit?"""
    return dice.roll(6) + skill >= rules.hit_on


@rule
def play(dice: Dice, game: Brawl) -> contract.Contest:
    timed_out = contract.play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    return contract.finish_on_lead(game, timed_out)


def play_turn(dice: Dice, game: Brawl) -> None:
    for brawler in game.figures:
        brawler.acted = False
    first = contract.roll_for_first(dice, game, game.gangs)
    contract.play_activations(dice, game, first, next_to_act, act, is_over, alternate=False)


def is_over(game: Brawl) -> bool:
    return wounds_left(game, 0) == 0 or wounds_left(game, 1) == 0


def lead(game: Brawl) -> int:
    return wounds_left(game, 0) - wounds_left(game, 1)


def next_to_act(dice: Dice, game: Brawl, side: int) -> Brawler | None:
    for brawler in game.figures:
        if brawler.side == side and brawler.wounds > 0 and not brawler.acted:
            return brawler
    return None


def act(dice: Dice, game: Brawl, brawler: Brawler) -> None:
    brawler.acted = True
    target = choose_target(dice, game, brawler)
    if target is None:
        return
    if not can_throw(game, brawler, target):
        table.walk_among(dice, game.ground, game.figures, brawler, target.x, target.y, game.rules.move)
        dice.note("{} closes in on {}", brawler, target)
    if can_throw(game, brawler, target):
        dice.trace("shot", brawler, target)
        hit = throw(dice, game.rules, brawler.skill)
        target.wounds -= hit
        if target.wounds == 0:
            target.state = table.State.OUT
            target.casualties.value += 1
        dice.note("{} hits {}, who has {} left" if hit else "{} misses {}", brawler, target, target.wounds)


def can_throw(game: Brawl, brawler: Brawler, target: Brawler) -> bool:
    seen = table.in_sight(game.ground, brawler.x, brawler.y, target.x, target.y)
    return seen and table.within(brawler, target, game.rules.reach)


def choose_target(dice: Dice, game: Brawl, brawler: Brawler) -> Brawler | None:
    """Offer each option with its features, which have the names of the tactic's weights. The engine does the rest."""
    player = game.players[brawler.side]
    for index, enemy in enumerate(game.figures):
        if enemy.side != brawler.side and enemy.wounds > 0:
            worth = contract.weigh(
                player.tactic, nearness=-table.gap(brawler, enemy), weakness=-enemy.wounds, whim=dice.whim()
            )
            kind = Target.IN_REACH if table.within(brawler, enemy, game.rules.reach) else Target.FAR
            contract.offer(dice, player.targets, worth, kind, index)
    option = contract.choose(dice, player.targets)
    return None if option is None else game.figures[option.target]


def wounds_left(game: Brawl, side: int) -> int:
    left = 0
    for brawler in game.figures:
        if brawler.side == side:
            left += brawler.wounds
    return left


RULESET = contract.Ruleset(
    name="brawl",
    title="Brawl",
    rules=Rules,
    mechanics=(contract.Mechanic("brawl.throw", throw),),
    table=(24.0, 24.0),
    margin_unit="wounds",
    unit=Profile,
    tactics={"focused": Tactic(), "nearest": Tactic(weakness=0.0), "random": Tactic(0.0, 0.0, 1.0)},
    setup=setup,
    play=play,
    parts={"throw": throw, "turn": play_turn},  # what `balance new variant` can write out
)
