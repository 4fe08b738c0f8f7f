"""What a place on the table is worth to a squad, for each of its figures."""

from balance.contract import weigh
from balance.rulesets.wargame.outlook import band_at
from balance.rulesets.wargame.rules import Victory
from balance.rulesets.wargame.state import NONE, Battle, Commander, Squad, has_cover
from balance.rulesets.wargame.victory import is_near
from balance.table import Shelter, distance, in_sight, is_sheltered, shelter_at

HIDDEN = 0.35  # how much of its fire an enemy out of sight is likely to bring to bear
ELSEWHERE = 0.5  # an enemy that could charge has other victims too
CROWD = 3.0  # bases this near share a blast


def place_worth(game: Battle, player: Commander, squad: Squad, x: float, y: float, shoots: bool, bar: float) -> float:
    """Or else something no higher than `bar`, as soon as it is sure not to pass that."""
    leader, ground, tactic = squad.leader, squad.ground, player.tactic
    moved = 2 * ((x != leader.x) | (y != leader.y))
    worth = prize_worth(game, player, squad, x, y) - player.pull * distance(x, y, player.ahead_x, player.ahead_y)
    hope = 0.0
    for enemy in player.watched:
        if enemy.number != NONE:
            enemy.apart = distance(x, y, enemy.x, enemy.y) - enemy.bases
            worth += enemy.push * (min(enemy.apart, enemy.far) - enemy.was)
            band = band_at(game, enemy.apart) + moved
            hope = max(hope, max(enemy.ours.fire[band], enemy.ours.fire[band + 1]) * (enemy.is_target & shoots))
    hope = weigh(tactic, firepower=hope, shelter=1.0 * (tactic.shelter > 0.0))
    if worth + hope <= bar:
        return bar
    shelter, shot = shelter_at(ground, x, y), 0.0
    for enemy in player.watched:
        if enemy.number == NONE:
            break
        here, closer, fire = band_at(game, enemy.apart), band_at(game, enemy.apart - enemy.move), enemy.theirs.fire
        cover = is_sheltered(ground, shelter, x, y, enemy.x, enemy.y)
        harm, has_aim = fire[closer + 2 + cover], enemy.is_target & shoots & (enemy.ours.fire[here + moved] > shot)
        if (has_aim or harm + fire[here + cover] > 0.0) and in_sight(ground, x, y, enemy.x, enemy.y):
            harm = max(harm, fire[here + cover])
            if has_aim:
                other = game.armies[1 - squad.side].squads[enemy.number].leader
                shot = max(shot, enemy.ours.fire[here + moved + has_cover(other, x, y)])
        else:
            harm *= HIDDEN
        harm = max(harm, ELSEWHERE * (harm + enemy.theirs.charging) * (enemy.apart <= enemy.charge))
        worth -= player.caution * enemy.share * harm
        if worth + hope <= bar:
            return bar
    return worth + weigh(tactic, firepower=shot, shelter=1.0 * (shelter != Shelter.OPEN))


def prize_worth(game: Battle, player: Commander, squad: Squad, x: float, y: float) -> float:
    """Nothing for a place at the objective, and less the further it is from the way there."""
    if player.prize_pull == 0.0:
        return 0.0
    prize = game.prizes[player.intents[squad.number].prize]
    if squad.load == NONE and is_near(prize, x, y, 0.0):
        return 0.0
    arrives = squad.load == NONE and is_near(prize, player.onward_x, player.onward_y, 0.0)
    missed = 0.5 * squad.kind.move * arrives * (1.0 + (game.book.victory == Victory.CARRY))
    return -player.prize_pull * (distance(x, y, player.onward_x, player.onward_y) + missed)


def crowding(game: Battle, squad: Squad, x: float, y: float) -> int:
    count = 0
    for friends in game.armies[squad.side].squads:
        friend = friends.leader
        dx, dy, near = friend.x - x, friend.y - y, 2.0 * CROWD * friend.radius
        count += (dx * dx + dy * dy <= near * near) & (friends.left > 0) & (friends is not squad)
    return count
