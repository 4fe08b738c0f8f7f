"""A rule of your own. Edit it, and try:

balance odds STARTER.py:shootout lives=1..4
balance run STARTER.py:shootout hit_on=4 shots=d3
balance replay STARTER.py:shootout
balance tune STARTER.py:shootout --over enemy_lives=1..9 --goal 0.5
"""

from typing import Annotated

import balance


@balance.rule
def shootout(
    dice: balance.Dice,
    lives: Annotated[int, range(1, 21)] = 3,  # each parameter is a setting, and a range gives its bounds
    enemy_lives: Annotated[int, range(1, 21)] = 3,
    hit_on: Annotated[int, range(1, 8)] = 5,
    shots: balance.Roll | int = 2,  # a number, or dice such as d3+1
) -> bool:
    """Do we survive? We roll a die for each shot, and the enemy rolls one."""
    while lives > 0 and enemy_lives > 0:
        dice.checkpoint()  # at the top of a loop, this lets `odds` solve it exactly
        enemy_lives -= dice.successes(dice.result(shots), 6, hit_on)
        lives -= dice.roll(6) >= 4
        dice.note("Lives left: {} against {}", lives, enemy_lives)
    return lives > 0
