"""Duel off the table: one shot, one recovery, and duels of one against one."""

from typing import Annotated, NamedTuple

from balance.contract import Contest, Mechanic, assumed, setting
from balance.dice import Dice, rule
from balance.rulesets.duel.rules import AS_WRITTEN, SCORES, Rules, Score, is_felled, is_out, recovery, shot

FINISH = 0.5
Finish = Annotated[float, assumed("The chance that a downed fighter is then finished off.", 0, 1, (0.0, 1.0))]
EnemyScore = Annotated[int, setting("The enemy's duel score.", 1, SCORES)]
Cover = Annotated[bool, setting("We are in cover.")]
EnemyCover = Annotated[bool, setting("The enemy is in cover.")]


class Exchange(NamedTuple):
    hits_dealt: int
    hits_taken: int


@rule
def exchange(
    dice: Dice,
    score: Score = 3,
    enemy_score: EnemyScore = 3,
    cover: Cover = False,
    enemy_cover: EnemyCover = False,
    rules: Rules = AS_WRITTEN,
) -> Exchange:
    """The hits dealt and taken in a duel of one against one."""
    dealt = taken = 0
    if score <= enemy_score:
        dealt = shot(dice, score, enemy_cover, rules)
        dice.note("We fire on {}, hits: {}", score, dealt)
    if enemy_score <= score or not is_felled(dealt, rules):
        taken = shot(dice, enemy_score, cover, rules)
        dice.note("The enemy fires on {}, hits: {}", enemy_score, taken)
    if score > enemy_score and not is_felled(taken, rules):
        dealt = shot(dice, score, enemy_cover, rules)
        dice.note("We fire on {}, hits: {}", score, dealt)
    return Exchange(dealt, taken)


@rule
def showdown(
    dice: Dice,
    score: Score = 3,
    enemy_score: EnemyScore = 3,
    cover: Cover = False,
    enemy_cover: EnemyCover = False,
    finish: Finish = FINISH,
    rules: Rules = AS_WRITTEN,
) -> Contest:
    """Who is left after a duel of one against one: a win if only the enemy ends out."""
    dealt, taken = exchange(dice, score, enemy_score, cover, enemy_cover, rules)
    enemy_out = is_out(dealt, rules) or (is_felled(dealt, rules) and dice.chance(finish))
    dice.note("The enemy is {}", "out" if enemy_out else "still in the game")
    out = is_out(taken, rules) or (is_felled(taken, rules) and dice.chance(finish))
    dice.note("We are {}", "out" if out else "still in the game")
    if out == enemy_out:
        return Contest.DRAW
    return Contest.WIN if enemy_out else Contest.LOSS


MECHANICS = (
    Mechanic(
        "duel.shot",
        shot,
        measures="number of hits",
        questions={"How many hits does a shot score?": "score=1..{highest_score} cover"},
    ),
    Mechanic("duel.exchange", exchange, questions={"What comes of one exchange of fire?": "score=1..{highest_score}"}),
    Mechanic(
        "duel.showdown",
        showdown,
        questions={
            "Which duel score is best, one against one?": "score=1..{highest_score} enemy_score=1..{highest_score}"
        },
    ),
    Mechanic("duel.recovery", recovery, questions={"Does a downed fighter get up?": "shot_at"}),
)
