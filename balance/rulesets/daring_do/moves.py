"""A player's options in the movement phase: a few places, weighed against the two enemies that matter most."""

from balance.contract import Option, choose, favourite, offer
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.daring_do.commander import Commander, Move, Notes, any_direction, strike_off_fallen
from balance.rulesets.daring_do.figures import Combatant
from balance.rulesets.daring_do.outlook import set_mood, watch
from balance.rulesets.daring_do.places import appraise, consider
from balance.rulesets.daring_do.settling import SETTLED, settle
from balance.rulesets.daring_do.state import Battle, has_room
from balance.table import COMPASS, HAIR, Shelter, distance, path_is_clear, toward
from balance.table.ground import cell_at

ALONG, ACROSS = COMPASS[3]  # a swerve, wide enough to clear a base that is straight ahead


@inline
def plan_move(dice: Dice, game: Battle, figure: Combatant) -> Option | None:
    """The option's `x` and `y` are where to walk towards."""
    player = game.players[figure.side]
    own = player.notes[figure.number]
    if player.tactic.randomness > 0.0 and dice.whim() < player.tactic.randomness:
        wander(dice, game, player, figure)
        return choose(dice, player.moves)
    if (own.last_fired == game.record.turns - 1) & (dice.whim() < player.tactic.holding):
        settle(dice, game, player, own)
    if player.moves.bar < SETTLED:  # as it also is for a player who wants more options than the best
        look_round(dice, game, player, own)
    return choose(dice, player.moves)


def look_round(dice: Dice, game: Battle, player: Commander, own: Notes) -> None:
    figure, plan, menu = own.figure, player.plan, player.moves
    strike_off_fallen(player, game.armies[1 - figure.side].left)
    hunting, quarry = watch(dice, player, own), plan.watched[0].enemy
    apart = max(distance(figure.x, figure.y, quarry.x, quarry.y), HAIR)
    dx, dy = (quarry.x - figure.x) / apart, (quarry.y - figure.y) / apart
    touch, move = figure.radius + quarry.radius, figure.move
    can_charge, goal_x, goal_y = apart - touch <= move, quarry.x - dx * touch, quarry.y - dy * touch
    set_mood(game, player, own, apart - touch, hunting)
    plan.ahead_x, plan.ahead_y = toward(figure.ground, figure.x, figure.y, goal_x, goal_y, move)

    offer(dice, menu, appraise(game, player, figure, figure.x, figure.y), Move.STAY, 0, figure.x, figure.y)
    seek_cover(dice, game, player, own)
    onward = Move.CHARGE if can_charge else Move.ADVANCE
    offer(dice, menu, appraise(game, player, figure, plan.ahead_x, plan.ahead_y), onward, 0, goal_x, goal_y)
    if favourite(menu).kind != onward and (figure.shelter == Shelter.OPEN or can_charge):
        across = ACROSS if dice.whim() < 0.5 else -ACROSS
        aside_x, aside_y = dx * ALONG - dy * across, dy * ALONG + dx * across
        x, y = figure.x + move * aside_x, figure.y + move * aside_y
        if can_charge:
            x, y = quarry.x - touch * aside_x, quarry.y - touch * aside_y
        if distance(figure.x, figure.y, x, y) <= move + HAIR:
            consider(dice, game, player, figure, Move.CHARGE if can_charge else Move.SWERVE, x, y)
    if not hunting or apart - touch <= quarry.move:
        consider(dice, game, player, figure, Move.FALL_BACK, figure.x - move * dx, figure.y - move * dy)


def seek_cover(dice: Dice, game: Battle, player: Commander, own: Notes) -> None:
    """Consider some cover within reach, more likely the further forward, or a place beside it if it is taken."""
    figure, plan, menu = own.figure, player.plan, player.hideouts
    spots = own.hideouts.inside if player.tactic.scouting > 0.0 else own.hideouts.spots
    cell = cell_at(figure.ground, figure.x, figure.y)
    for place in range(spots.starts[cell], spots.starts[cell + 1]):
        x, y = spots.x[place], spots.y[place]
        dx, dy, aside_x, aside_y = x - figure.x, y - figure.y, x - plan.ahead_x, y - plan.ahead_y
        luck = 1.0 + dice.whim()
        worth = -(aside_x * aside_x + aside_y * aside_y) * luck * luck
        if (dx * dx + dy * dy <= figure.move * figure.move) & (worth > menu.bar):
            offer(dice, menu, worth, spots.indoors[place], 0, x, y)
    hideout = choose(dice, menu)
    if hideout is not None:
        x, y = hideout.x, hideout.y
        if not has_room(game, figure, x, y):
            dx, dy = any_direction(dice, player)
            x, y = x + 2.5 * figure.radius * dx, y + 2.5 * figure.radius * dy
        if 0.0 < distance(figure.x, figure.y, x, y) <= figure.move + HAIR:
            consider(dice, game, player, figure, Move.TAKE_COVER, x, y)


def wander(dice: Dice, game: Battle, player: Commander, figure: Combatant) -> None:
    dx, dy = any_direction(dice, player)
    length = figure.move * dice.whim()
    x, y = figure.x + dx * length, figure.y + dy * length
    if has_room(game, figure, x, y) and path_is_clear(figure.ground, figure.x, figure.y, x, y, figure.radius):
        offer(dice, player.moves, 1.0, Move.WANDER, 0, x, y)
    offer(dice, player.moves, 0.0, Move.STAY, 0, figure.x, figure.y)
