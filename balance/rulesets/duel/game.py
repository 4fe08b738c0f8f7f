"""The turns of a game of Duel."""

from balance.contract import NOBODY, Contest, finish, play_activations, play_turns
from balance.dice import Dice, rule
from balance.rulesets.duel.player import choose_move, next_to_act
from balance.rulesets.duel.rules import Recovery, recovery
from balance.rulesets.duel.shooting import fight_duel
from balance.rulesets.duel.state import Battle, Fighter
from balance.table import HAIR, Ground, State, gap, is_free, on_foot, spot_near, stands_on, walk_among
from balance.table.spot_map import corners_between

_TOUCHING = 1e-6


@rule
def play(dice: Dice, game: Battle) -> Contest:
    """A whole game."""
    timed_out = play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    winner, carrier = NOBODY, game.carrier
    if game.carried_off and carrier is not None:
        winner, game.won_by_treasure.value = carrier.side, 1
        dice.note("{} wins with the treasure", game.teams[winner])
    elif timed_out:
        dice.note("Time is up: a draw")
    elif game.record.margin == 0:
        dice.note("Nobody is left: a draw")
    else:
        winner, game.won_by_elimination.value = 0 if game.record.margin > 0 else 1, 1
        dice.note("{} wins as the last team in the game", game.teams[winner])
    return finish(game, winner, timed_out)


def play_turn(dice: Dice, game: Battle) -> None:
    """Initiative, upkeep, and then the teams act one fighter at a time."""
    roll_initiative(dice, game)
    upkeep(dice, game)
    play_activations(dice, game, game.first, next_to_act, act, is_over, alternate=True)


def lead(game: Battle) -> int:
    return game.teams[0].left - game.teams[1].left


def is_over(game: Battle) -> bool:
    """Whether the treasure is carried off, or a team is gone."""
    first, second = game.teams[0].left, game.teams[1].left
    return game.carried_off or first + second == 0 or (game.rules.last_team_wins and min(first, second) == 0)


def roll_initiative(dice: Dice, game: Battle) -> None:
    """Settle which team acts first this turn."""
    rules, higher_by = game.rules, 0
    while higher_by == 0:
        higher_by = dice.roll(rules.die) - dice.roll(rules.die)
        if higher_by != 0:
            game.first = 0 if (higher_by < 0) == rules.lower_acts_first else 1
        elif not rules.reroll_ties and game.first != NOBODY:
            game.first = 1 - game.first
            break
    dice.note("{} has the initiative", game.teams[game.first])


def upkeep(dice: Dice, game: Battle) -> None:
    for team in game.teams:
        for fighter in team.fighters:
            fighter.ready = fighter.state == State.STANDING
            if fighter.state == State.DOWN:
                if recovery(dice, fighter.shot_at, game.rules) == Recovery.UP:
                    fighter.state, fighter.ready = State.STANDING, game.rules.acts_after_getting_up
                    fighter.hits = 0 if game.rules.getting_up_heals else fighter.hits
                    team.got_up.value += 1
                dice.note("{} stays down" if fighter.state == State.DOWN else "{} gets up", fighter)
            fighter.shot_at = fighter.fired = False


def act(dice: Dice, game: Battle, fighter: Fighter) -> None:
    """Move or stay, see to the treasure, and duel with whoever is then in sight."""
    team, treasure, gone = game.teams[fighter.side], game.treasure, 0.0
    fighter.ready = False
    spot, x, y, length = choose_move(dice, game, fighter)
    if length > 0.0:
        gone = _walk(dice, game, fighter, spot, x, y, min(length, game.rules.move))
    if game.carrier is fighter:
        treasure.x, treasure.y, game.treasure_spot = fighter.x, fighter.y, fighter.spot
    dice.note(
        "{} moves {:.1f} cm to ({:.1f}, {:.1f})" if gone >= 0.05 else "{} stays", fighter, gone, fighter.x, fighter.y
    )
    if game.carrier is None and gap(fighter, treasure) <= _TOUCHING:
        game.carrier = fighter
        treasure.x, treasure.y, game.treasure_spot = fighter.x, fighter.y, fighter.spot
        team.pickups.value += 1
        dice.note("{} picks up the treasure", fighter)
    if game.carrier is fighter and at_way_out(
        game.spot_map.ground, game.rules.leave_by_any_edge, team.edge_x, team.edge_y, fighter.x, fighter.y
    ):
        game.carried_off = True
        dice.note("{} carries the treasure off the table", fighter)
    else:
        fight_duel(dice, game, fighter)


def _walk(dice: Dice, game: Battle, fighter: Fighter, spot: int, x: float, y: float, allowance: float) -> float:
    spot_map, point = game.spot_map, game.spot_map.spots[spot]
    # Most moves run from one spot to another, and need no search for a route.
    gone = on_foot(spot_map, fighter.spot, spot)
    is_mapped = stands_on(spot_map, fighter, fighter.spot) & (x == point.x) & (y == point.y)
    if is_mapped & (gone <= allowance + HAIR) and is_free(game.fighters, fighter, x, y):
        for corner in corners_between(spot_map, fighter.spot, spot):
            dice.trace("step", fighter, corner.x, corner.y)
        fighter.x, fighter.y = x, y
    else:
        gone = walk_among(dice, spot_map.ground, game.fighters, fighter, x, y, allowance)
        spot = spot if stands_on(spot_map, fighter, spot) else spot_near(spot_map, fighter.x, fighter.y)
    fighter.spot, game.last_on[spot] = spot, fighter
    return gone


def at_way_out(ground: Ground, any_edge: bool, edge_x: float, edge_y: float, x: float, y: float) -> bool:
    """Whether a base here touches an edge that a team with these two edges may leave by."""
    nearest = min(abs(x - edge_x), abs(y - edge_y))
    if any_edge:
        nearest = min(min(x, ground.width - x), min(y, ground.depth - y))
    return nearest <= ground.radius + _TOUCHING
