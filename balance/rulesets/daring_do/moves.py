"""A player's options in the movement phase. A few places are weighed against the two enemies that matter most."""

from balance.contract import Menu, Option, choose, favourite, offer, weigh
from balance.dice import Dice
from balance.rulesets.daring_do.commander import (
    NONE,
    Commander,
    Move,
    Notes,
    Watch,
    at_random,
    band_of,
    strike_off_fallen,
)
from balance.rulesets.daring_do.figures import TOUCHING, Combatant, has_cover
from balance.rulesets.daring_do.hideouts import Refuge, hideouts_near
from balance.rulesets.daring_do.rules import is_large
from balance.rulesets.daring_do.state import Battle, friends_near
from balance.table import (
    COMPASS,
    HAIR,
    Shelter,
    Terrain,
    distance,
    gap_from,
    in_sight,
    is_free,
    is_sheltered,
    path_is_clear,
    shelter_at,
    toward,
)

PULL = 0.007  # for each inch
UNARMED_PULL = 8.0  # times as strong, for a figure that must get closer to do any harm
CHARGE_RISK = 0.3  # an enemy that could charge has other victims too
CROWDING = 0.005  # for each friend that one blast would catch as well
CLEAR_LEAD = 20.0  # percentage points
SCOUTING = 2.0  # inches further aside, at each try
ALONG, ACROSS = COMPASS[3]  # a swerve, wide enough to clear a base that is straight ahead


def plan_move(dice: Dice, game: Battle, figure: Combatant) -> Option | None:
    """The option's `x` and `y` are where to walk towards."""
    player = game.players[figure.side]
    if at_random(dice, player.tactic):
        wander(dice, game, player, figure)
        return choose(dice, player.moves)
    plan, own = player.plan, player.notes[figure.number]
    if player.tactic.holding > 0.0 and may_hold(game, player.moves, own) & (dice.whim() < player.tactic.holding):
        offer(dice, player.moves, 0.0, Move.STAY, 0, figure.x, figure.y)
        return choose(dice, player.moves)
    strike_off_fallen(player, game.armies[1 - figure.side].left)
    hunting, quarry = watch(dice, player, own), plan.watched[0].enemy
    apart = max(distance(figure.x, figure.y, quarry.x, quarry.y), HAIR)
    dx, dy = (quarry.x - figure.x) / apart, (quarry.y - figure.y) / apart
    touch, move = figure.radius + quarry.radius, figure.move
    can_charge = apart - touch <= move
    set_mood(game, player, own, apart - touch, hunting)
    onward_by = min(apart - touch, move) if plan.watched[0].seen else apart - touch  # out of sight, it needs a route
    goal_x, goal_y = figure.x + dx * onward_by, figure.y + dy * onward_by
    plan.ahead_x, plan.ahead_y = toward(figure.ground, figure.x, figure.y, goal_x, goal_y, move)

    menu, x, y = player.moves, figure.x, figure.y
    offer(dice, menu, appraise(player, figure, x, y) + elbow_room(game, player, figure, x, y), Move.STAY, 0, x, y)
    found = figure.shelter == Shelter.OPEN and player.tactic.scouting > 0.0 and scout(dice, game, player, figure)
    if not found:
        seek_cover(dice, game, player, own)
    x, y, onward = plan.ahead_x, plan.ahead_y, Move.CHARGE if can_charge else Move.ADVANCE
    worth = appraise(player, figure, x, y)
    if worth > menu.bar and is_free(game.figures, figure, x, y):
        offer(dice, menu, worth + elbow_room(game, player, figure, x, y), onward, 0, goal_x, goal_y)
    if favourite(menu).kind != onward and ((figure.shelter == Shelter.OPEN and not found) or can_charge):
        across = ACROSS if dice.whim() < 0.5 else -ACROSS
        aside_x, aside_y = dx * ALONG - dy * across, dy * ALONG + dx * across
        if can_charge:
            consider(dice, game, player, figure, Move.CHARGE, quarry.x - touch * aside_x, quarry.y - touch * aside_y)
        else:
            consider(dice, game, player, figure, Move.SWERVE, figure.x + move * aside_x, figure.y + move * aside_y)
    if not hunting or apart - touch <= quarry.move:
        consider(dice, game, player, figure, Move.FALL_BACK, figure.x - move * dx, figure.y - move * dy)
    return choose(dice, menu)


def may_hold(game: Battle, menu: Menu, own: Notes) -> bool:
    """It fired last turn, and it has cover or is too large for most."""
    is_safe = (own.figure.shelter != Shelter.OPEN) | is_large(own.figure.profile.kind)
    is_allowed = not menu.is_random and menu.banned != Move.STAY
    return is_allowed & is_safe & (own.last_fired == game.record.turns - 1)


def watch(dice: Dice, player: Commander, own: Notes) -> bool:
    """Pick out the figure's quarry, and its last target or else its worst threat. False if it can harm nobody."""
    figure, plan, left = own.figure, player.plan, player.enemies_left
    mark, threat, most_feared, start = NONE, NONE, 0.0, min(own.hunted, left - 1)
    stride = figure.move * figure.move + 1.0
    for step in range(start, start + left):  # from the last quarry, which few others will beat
        place = step - left * (step >= left)
        notes = player.enemies[place]
        dx, dy = notes.figure.x - figure.x, notes.figure.y - figure.y
        remoteness, tempting = dx * dx + dy * dy + stride, own.rating.appeal[notes.kit] * notes.worth
        if tempting > max(player.quarries.bar, 0.0) * remoteness:
            offer(dice, player.quarries, tempting / remoteness, notes.figure.profile.kind, place)
        feared = own.rating.threat[notes.kit] / remoteness
        threat, most_feared = place if feared > most_feared else threat, max(feared, most_feared)
        mark = place if notes.figure.number == own.mark else mark
    quarry = choose(dice, player.quarries)
    own.hunted = threat if quarry is None else quarry.target
    other = mark if (mark != NONE) & (mark != own.hunted) else threat
    eye(plan.watched[0], own, player.enemies[own.hunted])
    if other != own.hunted:
        eye(plan.watched[1], own, player.enemies[other])
    plan.watching, plan.own_worth = 1 + (other != own.hunted), own.worth
    return quarry is not None


def eye(watched: Watch, own: Notes, notes: Notes) -> None:
    watched.enemy, watched.worth = notes.figure, notes.worth
    watched.seen = in_sight(own.figure.ground, own.figure.x, own.figure.y, notes.figure.x, notes.figure.y)
    watched.covered = has_cover(notes.figure, own.figure.x, own.figure.y)
    watched.ours, watched.theirs = own.rating.versus[notes.kit], notes.rating.versus[own.kit]


def set_mood(game: Battle, player: Commander, own: Notes, apart: float, hunting: bool) -> None:
    """Players press harder as the game wears on."""
    plan, rating, turns = player.plan, own.rating, game.record.turns
    fire, band = plan.watched[0].ours.fire, band_of(player, apart)
    in_range = fire[band] + fire[band + 1] + fire[band + 2] + fire[band + 3] > 0.0
    ahead = min(max(game.record.margin * (1 - 2 * own.figure.side) / CLEAR_LEAD, -1.0), 1.0)
    if in_range:
        closing, behind = apart > rating.shortest_range, max(-ahead, 0.0)
        eagerness = weigh(player.tactic, advance=1.0, closing=closing, pursuit=max(ahead, 0.0), desperation=behind)
    else:
        eagerness = UNARMED_PULL * weigh(player.tactic, advance=1.0)
    eagerness += UNARMED_PULL * weigh(player.tactic, restlessness=turns - 1 - max(own.last_fired, 0))
    urgency = 1.0 + player.tactic.impatience * turns * turns / 32.0
    plan.nerve = 1.0 / urgency
    plan.pull = eagerness * PULL * urgency if hunting else 0.0


def appraise(player: Commander, figure: Combatant, x: float, y: float) -> float:
    """What it is worth to end the move here, if no friend is near."""
    plan, staying = player.plan, (x == figure.x) & (y == figure.y)
    shelter = figure.shelter if staying else shelter_at(figure.ground, x, y)
    shot, danger, contacts, brawl, exposed = 0.0, 0.0, 0.0, 0.0, shelter == Shelter.OPEN
    for place in range(plan.watching):
        watched = plan.watched[place]
        enemy, ours, theirs = watched.enemy, watched.ours, watched.theirs
        apart = gap_from(x, y, figure, enemy)
        if watched.seen if staying else in_sight(figure.ground, x, y, enemy.x, enemy.y):
            covered, enemy_covered = is_sheltered(figure.ground, shelter, x, y, enemy.x, enemy.y), watched.covered
            if apart < figure.move and not staying:  # from further off, one move hardly gets round its cover
                enemy_covered = has_cover(enemy, x, y)
            band = band_of(player, apart)
            shot = max(shot, ours.fire[band + covered + 2 * enemy_covered] * watched.worth)
            danger += theirs.fire[band + enemy_covered + 2 * covered] * (not enemy.pinned)
            exposed |= not covered
        if apart <= enemy.move and figure.fights and enemy.fights:
            if apart <= TOUCHING:
                contacts += 1.0
                brawl += ours.melee * watched.worth - theirs.melee * plan.own_worth
            elif not enemy.pinned:
                danger += CHARGE_RISK * max(theirs.melee - ours.melee, 0.0)
    worth = weigh(
        player.tactic,
        aggression=shot,
        caution=-danger * plan.nerve,
        charge=contacts,
        brawling=brawl,
        shelter=not exposed,
    )
    return worth - plan.pull * distance(x, y, plan.ahead_x, plan.ahead_y)


def elbow_room(game: Battle, player: Commander, figure: Combatant, x: float, y: float) -> float:
    """Never more than 0."""
    if player.widest_blast < 0.0:
        return 0.0
    return weigh(player.tactic, spacing=-CROWDING * friends_near(game, figure, x, y, player.widest_blast))


def consider(dice: Dice, game: Battle, player: Commander, figure: Combatant, kind: Move, x: float, y: float) -> None:
    if distance(figure.x, figure.y, x, y) <= figure.move + HAIR:
        worth = appraise(player, figure, x, y)
        if worth > player.moves.bar and can_go(game, figure, x, y):
            offer(dice, player.moves, worth + elbow_room(game, player, figure, x, y), kind, 0, x, y)


def can_go(game: Battle, figure: Combatant, x: float, y: float) -> bool:
    return is_free(game.figures, figure, x, y) and path_is_clear(figure.ground, figure.x, figure.y, x, y, figure.radius)


def seek_cover(dice: Dice, game: Battle, player: Commander, own: Notes) -> None:
    """Consider some cover within reach, more likely the further forward, or a place beside it if it is taken."""
    figure, plan, menu = own.figure, player.plan, player.hideouts
    for spot in hideouts_near(own.hideouts, figure.x, figure.y):
        dx, dy, aside_x, aside_y = spot.x - figure.x, spot.y - figure.y, spot.x - plan.ahead_x, spot.y - plan.ahead_y
        luck = 1.0 + dice.whim()
        worth = -(aside_x * aside_x + aside_y * aside_y) * luck * luck
        if (dx * dx + dy * dy <= figure.move * figure.move) & (worth > menu.bar):
            offer(dice, menu, worth, spot.kind, 0, spot.x, spot.y)
    hideout = choose(dice, menu)
    if hideout is not None:
        x, y = hideout.x, hideout.y
        if not is_free(game.figures, figure, x, y):
            dx, dy = any_direction(dice, player)
            x, y = x + 2.5 * figure.radius * dx, y + 2.5 * figure.radius * dy
        if x != figure.x or y != figure.y:
            consider(dice, game, player, figure, Move.TAKE_COVER, x, y)


def scout(dice: Dice, game: Battle, player: Commander, figure: Combatant) -> bool:
    """Consider dashes for the nearest cover, straight and then to one side, until one is better than staying."""
    menu, ground = player.hideouts, figure.ground
    for index, piece in enumerate(ground.shapes):
        if not piece.solid:
            dx = max(abs(piece.x - figure.x) - piece.half_width, 0.0)
            dy = max(abs(piece.y - figure.y) - piece.half_depth, 0.0)
            offer(
                dice,
                menu,
                -dx * dx - dy * dy,
                Refuge.BUILDING if piece.kind == Terrain.BUILDING else Refuge.COVER,
                index,
            )
    hideout = choose(dice, menu)
    if hideout is None:
        return False
    piece = ground.shapes[hideout.target]
    inside = 0.7 if piece.round else 1.0
    wide, deep = inside * piece.half_width, inside * piece.half_depth
    for attempt in range(int(player.tactic.scouting + dice.whim())):
        dx, dy = any_direction(dice, player)
        dx = min(max(figure.x + dx * attempt * SCOUTING, piece.x - wide), piece.x + wide) - figure.x
        dy = min(max(figure.y + dy * attempt * SCOUTING, piece.y - deep), piece.y + deep) - figure.y
        share = min(figure.move / max(distance(0.0, 0.0, dx, dy), HAIR), 1.0)
        consider(dice, game, player, figure, Move.TAKE_COVER, figure.x + share * dx, figure.y + share * dy)
        if favourite(player.moves).kind == Move.TAKE_COVER:
            return True
    return False


def wander(dice: Dice, game: Battle, player: Commander, figure: Combatant) -> None:
    dx, dy = any_direction(dice, player)
    length = figure.move * dice.whim()
    x, y = figure.x + dx * length, figure.y + dy * length
    if can_go(game, figure, x, y):
        offer(dice, player.moves, 1.0, Move.WANDER, 0, x, y)
    offer(dice, player.moves, 0.0, Move.STAY, 0, figure.x, figure.y)


def any_direction(dice: Dice, player: Commander) -> tuple[float, float]:
    direction = player.compass[int(dice.whim() * len(player.compass))]
    return direction.x, direction.y
