"""Small games with choices, as a designer would write them."""

import enum

import balance
from balance import Contest


class Move(enum.Enum):
    ROLL = 0
    BANK = 1


@balance.rule
def keep_or_roll(dice, rolls: int = 3) -> int:
    for _ in range(rolls - 1):
        face = dice.roll(6)
        if dice.choose(0, (0, 1), usual=int(face >= 4)):
            return face
    return dice.roll(6)


@balance.rule
def pig(dice, goal: int = 100, hold: int = 20) -> Contest:
    scores = [0, 0]
    player = total = 0
    while True:
        dice.checkpoint()
        face = dice.roll(6)
        if face == 1:
            player, total = 1 - player, 0
            continue
        total += face
        if scores[player] + total >= goal:
            return Contest.WIN if player == 0 else Contest.LOSS
        if dice.choose(player, (Move.ROLL, Move.BANK), usual=Move.BANK if total >= hold else Move.ROLL) == Move.BANK:
            scores[player] += total
            player, total = 1 - player, 0


@balance.rule
def bids(dice, purse: int = 4, enemy_purse: int = 3) -> Contest:
    lead = 0
    for _ in range(3):
        ours = dice.choose(0, range(purse + 1), secret=True)
        theirs = dice.choose(1, range(enemy_purse + 1), secret=True)
        purse, enemy_purse = purse - ours, enemy_purse - theirs
        lead += (ours > theirs) - (ours < theirs)
    return Contest.WIN if lead > 0 else Contest.LOSS if lead < 0 else Contest.DRAW


@balance.rule
def race(dice, runners: int = 3, goal: int = 8) -> balance.Winner:
    """Each in turn walks one step, or sprints a d4 and on a 1 goes back to the start."""
    places = [0] * runners
    while True:
        for runner in range(runners):
            dice.checkpoint()
            steps = dice.roll(4) if dice.choose(runner, (0, 1), usual=0) else 0
            places[runner] = 0 if steps == 1 else places[runner] + max(steps, 1)
            if places[runner] >= goal:
                return runner
