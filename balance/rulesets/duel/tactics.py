"""How a player decides: who acts, where it goes, what score it picks and whom it shoots."""

from balance.dice import Dice
from balance.rulesets.duel.rules import SCORES
from balance.rulesets.duel.state import Duel, Fighter, Team
from balance.table import NO_ROUTE, State, distance, on_foot, route_length, view

_WORTHLESS = -1e30


def next_to_act(dice: Dice, game: Duel, team: Team) -> Fighter | None:
    """The carrier goes first, and then whoever is nearest to the treasure."""
    chosen, least = None, -_WORTHLESS
    for fighter in team.fighters:
        if fighter.ready:
            delay = team.tactic.advance * on_foot(game.chart, fighter.spot, game.treasure_spot)
            delay += team.tactic.whim * dice.whim()
            if delay < least:
                chosen, least = fighter, delay
    return chosen


def choose_move(dice: Dice, game: Duel, fighter: Fighter) -> tuple[float, float, float]:
    """The point to walk towards, and how far to go."""
    chart, team, move = game.chart, game.teams[fighter.side], game.rules.move
    tactic, here = team.tactic, fighter.spot
    urge = 1.0 + tactic.impatience * (game.record.turns - 1)
    goal, pull, quarry, hunt = game.treasure_spot, tactic.advance * urge, here, 0.0
    if game.carrier is fighter:
        goal, pull = team.way_out[here], tactic.homeward * urge
    elif tactic.hunt != 0.0:
        quarry, hunt = _nearest_enemy(game, fighter), tactic.hunt * urge
    if on_foot(chart, here, goal) >= NO_ROUTE:
        pull = 0.0

    moves, outlook = chart.moves[here], _outlook(game, fighter, here)
    chosen, most = 0, _WORTHLESS
    for option in range(len(moves)):
        spot = moves[option]
        worth = _prospects(team, outlook, option) - pull * on_foot(chart, spot, goal) + tactic.whim * dice.whim()
        if hunt != 0.0:
            worth -= hunt * on_foot(chart, spot, quarry)
        if worth > most and (option == 0 or game.crowd[spot] == 0):
            chosen, most = option, worth

    # One more choice, if the goal is within reach: to take the treasure, or to leave with it.
    if game.carrier is fighter:
        x, y, short, prize = chart.spots[goal].x, chart.spots[goal].y, 0.0, tactic.escape
    else:
        x, y, short, prize = game.treasure.x, game.treasure.y, fighter.radius + game.treasure.radius, tactic.grab
    if (game.carrier is None or game.carrier is fighter) and distance(fighter.x, fighter.y, x, y) - short <= move:
        prize += _prospects(team, _outlook(game, fighter, goal), 0) - hunt * on_foot(chart, goal, quarry)
        if prize + tactic.whim * dice.whim() > most:
            length = route_length(game.ground, fighter.x, fighter.y, x, y) - short
            if length <= move:
                return x, y, length
    return chart.spots[moves[chosen]].x, chart.spots[moves[chosen]].y, move if chosen else 0.0


def _nearest_enemy(game: Duel, fighter: Fighter) -> int:
    spot, least = fighter.spot, NO_ROUTE
    for enemy in game.teams[1 - fighter.side].fighters:
        length = on_foot(game.chart, enemy.spot, fighter.spot) + 1e-5
        if enemy.state != State.OUT and length < least:
            spot, least = enemy.spot, length - 2e-5
    return spot


def _outlook(game: Duel, fighter: Fighter, spot: int) -> tuple[int, int, int, int, int, int]:
    """Masks of the moves from `spot` that have each of the prospects which a tactic weighs."""
    duel = outnumbered = exposure = clear_shot = finish_off = stop_carrier = 0
    for enemy in game.teams[1 - fighter.side].fighters:
        seen, exposed, clear = view(game.chart, spot, enemy.spot)
        if enemy.state == State.STANDING:
            outnumbered |= duel & seen
            duel |= seen
            exposure |= exposed
            clear_shot |= clear
        elif enemy.state == State.DOWN:
            finish_off |= seen
        if game.carrier is enemy:
            stop_carrier = seen
    return duel, outnumbered, exposure, clear_shot, finish_off, stop_carrier


def _prospects(team: Team, outlook: tuple[int, int, int, int, int, int], option: int) -> float:
    duel, outnumbered, exposure, clear_shot, finish_off, stop_carrier = outlook
    tactic = team.tactic
    return (
        tactic.duel * (duel >> option & 1)
        - tactic.outnumbered * (outnumbered >> option & 1)
        - tactic.exposure * (exposure >> option & 1)
        + tactic.clear_shot * (clear_shot >> option & 1)
        + tactic.finish_off * (finish_off >> option & 1)
        + tactic.stop_carrier * (stop_carrier >> option & 1)
    )


def choose_score(dice: Dice, team: Team, has_cover: bool, foe_has_cover: bool) -> int:
    """A draw from the team's mix. It is given nothing that would tell it the other side's choice."""
    mix, luck, score = SCORES * (2 * int(has_cover) + int(foe_has_cover)), dice.whim(), 1
    for lower in range(SCORES - 1):
        score += int(luck >= team.mixes[mix + lower])
    return score


def choose_target(dice: Dice, game: Duel, fighter: Fighter) -> Fighter:
    tactic, chosen, most = game.teams[fighter.side].tactic, game.foes[0], _WORTHLESS
    for index in range(game.foe_count):
        foe = game.foes[index]
        worth = tactic.whim * dice.whim() + tactic.clear_shot * int(not foe.has_cover)
        worth += tactic.finish_off * int(foe.state == State.DOWN) + tactic.stop_carrier * int(game.carrier is foe)
        if game.rules.target_after_reveal and foe.score > fighter.score:
            worth += tactic.forestall
        if worth > most:
            chosen, most = foe, worth
    return chosen
