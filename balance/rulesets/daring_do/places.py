"""What a place on the table is worth to the figure that is about to move."""

from balance.contract import offer, weigh
from balance.contract.choosing import NO_BAR
from balance.dice import Dice
from balance.rulesets.daring_do.commander import Commander, Move, band_of
from balance.rulesets.daring_do.figures import TOUCHING, Combatant, seems_covered
from balance.rulesets.daring_do.state import Battle, friends_near, has_room
from balance.table import HAIR, Shelter, distance, gap_from, in_sight, is_sheltered, path_is_clear, shelter_at

CHARGE_RISK = 0.3  # an enemy that could charge has other victims too
CROWDING = 0.005  # for each friend that one blast would catch as well
BEHIND = 0.7  # of the shelter inside cover, what a place behind it gives


def consider(dice: Dice, game: Battle, player: Commander, figure: Combatant, kind: Move, x: float, y: float) -> None:
    """Offer a straight move to this place, if it is legal and could be chosen."""
    worth = appraise(game, player, figure, x, y)
    if worth > player.moves.bar and path_is_clear(figure.ground, figure.x, figure.y, x, y, figure.radius):
        offer(dice, player.moves, worth, kind, 0, x, y)


def appraise(game: Battle, player: Commander, figure: Combatant, x: float, y: float) -> float:
    """What it is worth to end the move here. `NO_BAR` if it is taken, or as soon as it is sure not to be chosen."""
    plan, tactic, bar = player.plan, player.tactic, player.moves.bar
    moves = (x != figure.x) | (y != figure.y)
    shelter = shelter_at(figure.ground, x, y) if moves else figure.shelter
    contacts, brawl, risk, hope, sheltered = 0.0, 0.0, 0.0, 0.0, True
    for place in range(plan.watching):
        watched = plan.watched[place]
        enemy, ours, theirs = watched.enemy, watched.ours, watched.theirs
        apart, enemy_covered = gap_from(x, y, figure, enemy), seems_covered(enemy, x, y)
        band, covered = band_of(player, apart), is_sheltered(figure.ground, shelter, x, y, enemy.x, enemy.y)
        watched.shot = ours.fire[band + covered + 2 * enemy_covered] * watched.worth
        watched.danger = theirs.fire[band + enemy_covered + 2 * covered] * plan.nerve * (not enemy.pinned)
        hope = max(hope, weigh(tactic, aggression=watched.shot, caution=-watched.danger))
        sheltered &= covered
        if apart <= enemy.move and figure.fights and enemy.fights:
            if apart <= TOUCHING:
                contacts += 1.0
                brawl += ours.melee * watched.worth - theirs.melee * plan.own_worth
            elif not enemy.pinned:
                risk += CHARGE_RISK * max(theirs.melee - ours.melee, 0.0) * plan.nerve
    safety = sheltered * (1.0 if shelter == Shelter.ALL_ROUND else BEHIND)
    worth = weigh(tactic, caution=-risk, charge=contacts, brawling=brawl, shelter=safety)
    worth -= plan.pull * distance(x, y, plan.ahead_x, plan.ahead_y) + HAIR * moves
    if worth + hope <= bar:
        return NO_BAR
    if player.widest_blast >= 0.0:
        worth += weigh(tactic, spacing=-CROWDING * friends_near(game, figure, x, y, player.widest_blast))
    if worth + hope <= bar or (moves and not has_room(game, figure, x, y)):
        return NO_BAR
    shot, danger = 0.0, 0.0
    for place in range(plan.watching):
        watched = plan.watched[place]
        seen = in_sight(figure.ground, x, y, watched.enemy.x, watched.enemy.y)
        shot, danger = max(shot, watched.shot * seen), danger + watched.danger * seen
    return worth + weigh(tactic, aggression=shot, caution=-danger)
