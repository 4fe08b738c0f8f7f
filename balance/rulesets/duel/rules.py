"""Duel's rules: its settings, and the rolls that mechanics and whole games share."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from balance.contract import MOST_FIGURES, assumed, inferred, setting, written
from balance.dice import Dice, rule

SCORES = 6  # a duel score is shown on a d6


@dataclass(frozen=True)
class Rules:
    move: Annotated[float, written("How far a fighter moves, in cm, with the celerity rule.", 0, 100)] = 6.0
    base_size: Annotated[float, written("The width of a base, and of the treasure, in cm.", 0, 20)] = 1.0
    die: Annotated[int, written("The sides of every die in the game.", 2, 100)] = 6

    lower_acts_first: Annotated[bool, inferred("The team with the lower initiative roll acts first.")] = True
    reroll_ties: Annotated[
        bool, assumed("Tied initiative is rolled again. Otherwise it goes to the team that was second last turn.")
    ] = True
    recovery_dice: Annotated[int, written("The dice that a downed fighter rolls in the upkeep.", 0, 20)] = 2
    get_up_on: Annotated[int, written("A downed fighter gets up if any die shows this or more.", 1, 101)] = 5
    get_up_unshot_on: Annotated[int, written("The same, if nobody shot at it in the turn before.", 1, 101)] = 4
    getting_up_heals: Annotated[bool, assumed("Getting up clears a fighter's hits.")] = True
    acts_after_getting_up: Annotated[bool, inferred("A fighter acts in the turn that it gets up.")] = True
    acts_after_duelling: Annotated[bool, inferred("A fighter drawn into an enemy's duel still acts that turn.")] = True

    duels_after_firing: Annotated[
        bool, inferred("A fighter answers an enemy's duel however often it has fired this turn.")
    ] = True
    highest_score: Annotated[int, inferred("The highest duel score that a fighter may pick.", 1, SCORES, (4, 5))] = 6
    target_after_reveal: Annotated[bool, inferred("The acting fighter sees the scores before it picks a target.")] = (
        True
    )
    shot_dice: Annotated[int, written("The dice in a shot.", 0, 20)] = 2
    hit_on: Annotated[int, written("A die hits if its face plus the duel score is this or more.", 1, 107)] = 7
    cover_rerolls: Annotated[int, written("The hits that are rolled again against a target in cover.", 0, 20)] = 1
    cover_reach: Annotated[
        float, assumed("How far a base may be behind cover and still have it, in cm.", 0, 100, (0.0, 2.0))
    ] = 1.0
    down_at: Annotated[int, written("The hits that put a fighter down.", 1, 20)] = 1
    out_at: Annotated[int, written("The hits, from any sources, that put a fighter out.", 1, 20)] = 2

    last_team_wins: Annotated[
        bool, inferred("The last team with a fighter in the game wins. Otherwise it must still carry the treasure off.")
    ] = True
    downed_drop_treasure: Annotated[
        bool, assumed("A carrier drops the treasure when it is downed. Otherwise only when it is out.")
    ] = True
    leave_by_any_edge: Annotated[
        bool, assumed("The treasure may leave by any table edge, and not only by the team's own two.")
    ] = False
    turn_limit: Annotated[int, assumed("After this many turns the game is a draw.", 1, 1000, (10, 40))] = 20


class Recovery(IntEnum):
    UP = 0
    DOWN = 1


@dataclass(frozen=True)
class SideOptions:
    fighters: Annotated[int, inferred("The fighters in the team.", 1, MOST_FIGURES, (3, 5))] = 4


AS_WRITTEN = Rules()
Score = Annotated[int, setting("Our duel score: a lower one fires sooner, and a higher one hits more.", 1, SCORES)]


@rule
def shot(
    dice: Dice,
    score: Score = 3,
    cover: Annotated[bool, setting("The target is in cover.")] = False,
    rules: Rules = AS_WRITTEN,
) -> int:
    """The hits from one shot."""
    needed = rules.hit_on - score
    hits = dice.successes(rules.shot_dice, rules.die, needed)
    if cover:
        again = min(hits, rules.cover_rerolls)
        hits += dice.successes(again, rules.die, needed) - again
    return hits


@rule
def recovery(
    dice: Dice,
    shot_at: Annotated[bool, setting("Somebody shot at the fighter in the turn before.")] = True,
    rules: Rules = AS_WRITTEN,
) -> Recovery:
    """Whether a downed fighter gets up in the upkeep."""
    needed = rules.get_up_on if shot_at else rules.get_up_unshot_on
    return Recovery.UP if dice.successes(rules.recovery_dice, rules.die, needed) > 0 else Recovery.DOWN


def is_out(hits: int, rules: Rules) -> bool:
    return hits >= rules.out_at


def is_felled(hits: int, rules: Rules) -> bool:
    """Whether this many hits put a fighter down or out, so that it cannot fire."""
    return hits >= rules.down_at or is_out(hits, rules)
