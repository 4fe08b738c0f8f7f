"""A player's options in the shooting phase. Shots are declared without knowing how the others turn out."""

from balance.contract import Option, choose, offer, weigh
from balance.contract.choosing import maybe_at_random
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.daring_do.commander import AT_BUILDING, BURSTS, Commander, Notes, strike_off_fallen
from balance.rulesets.daring_do.figures import Combatant, in_line_of_fire, in_range, may_reach, seems_covered
from balance.rulesets.daring_do.heuristics import COVERS
from balance.rulesets.daring_do.state import Battle, friends_near, sees
from balance.rulesets.daring_do.weapons import NO_BLAST, Weapon
from balance.table import HAIR, NOWHERE, Shelter, gap

USUAL_BURST = 2.0  # inches. Those within it are harder to hit than the target alone, so they count half
LUCK = 0.02
FURTHEST = 10**9
WIDER = len(BURSTS) - 1


def size_up_targets(dice: Dice, game: Battle, side: int) -> None:
    """Each turn, a little luck settles close choices between targets afresh."""
    player = game.players[side]
    strike_off_fallen(player, game.armies[1 - side].left)
    behind = 0
    for place in range(player.enemies_left):
        notes = player.behind_cover[behind] = player.enemies[place]
        notes.prize, notes.crowd_reach = notes.worth + LUCK * dice.whim(), -1.0
        notes.entry = 2 * notes.kit + (notes.figure.shelter == Shelter.ALL_ROUND)
        behind += notes.figure.shelter == Shelter.PARTIAL
    player.behind_count = behind


@inline
def declare(dice: Dice, game: Battle, shooter: Combatant, first: int, last: int) -> Option | None:
    """A shot with one of the shooter's `arms`, from `first` up to `last`.

    The option's `amount` is the arm's place, its `x` the harm to expect, and its `y` the radius of a burst.
    """
    player = game.players[shooter.side]
    maybe_at_random(dice, player.shots, player.tactic.randomness)
    for place in range(player.behind_count):
        notes = player.behind_cover[place]
        notes.entry = 2 * notes.kit + seems_covered(notes.figure, shooter.x, shooter.y)
    for place in range(first, last):
        weapon, extent = shooter.arms[place].weapon, game.armies[1 - shooter.side].extent
        reach = weapon.range + shooter.radius
        if reach >= player.longest_shot or may_reach(extent, shooter.x, shooter.y, reach):
            offer_targets(dice, game, player, shooter, place)
            if weapon.shells_buildings:
                offer_buildings(dice, game, player, shooter, place)
    shot = choose(dice, player.shots)
    if shot is not None:
        if shooter.arms[int(shot.amount)].weapon.burst and shot.kind != AT_BUILDING:
            shot.y = float(pick_radius(dice, game, shooter, int(shot.amount), game.figures[shot.target]))
        target = player.notes[shot.target]
        target.prize = target.prize * (1.0 - shot.x) + HAIR  # so that one who is sure to fall is still worth a shot
        own = player.notes[shooter.number]
        own.mark, own.last_fired = shot.target, game.record.turns
    return shot


def offer_targets(dice: Dice, game: Battle, player: Commander, shooter: Combatant, place: int) -> None:
    """Offering the most hopeful first spares most tests of sight."""
    menu, arm, left = player.shots, shooter.arms[place], player.enemies_left
    harms = player.notes[shooter.number].harms[2 * place + (shooter.shelter != Shelter.OPEN)]
    start, highest = raise_hopes(player, shooter, arm.weapon.range, harms)
    if highest > 0.0 and (arm.weapon.burst or arm.weapon.blast != NO_BLAST):
        start, highest = add_splash(game, player, arm.weapon)
    for step in range(start, start + left * (highest > 0.0)):
        notes = player.enemies[step - left * (step >= left)]
        worth = notes.hope * arm.weapon.shots
        if worth > max(menu.bar, 0.0) and sees(game, shooter, notes.figure):
            offer(dice, menu, worth, 1 + arm.number, notes.figure.number, harms[notes.entry], 0.0, place)
        if highest * arm.weapon.shots <= menu.bar:
            break


def raise_hopes(player: Commander, shooter: Combatant, reach: float, harms: tuple[float, ...]) -> tuple[int, float]:
    """Note each enemy's `hope`, and return the place of the most hopeful, and its hope."""
    reaches_all, start, highest = reach >= player.longest_shot, 0, 0.0
    for index in range(player.enemies_left):
        notes = player.enemies[index]
        in_reach = reaches_all or in_range(shooter, notes.figure, reach)
        notes.hope = hope = harms[notes.entry] * notes.prize * in_reach
        start, highest = index if hope > highest else start, max(hope, highest)
    return start, highest


def add_splash(game: Battle, player: Commander, weapon: Weapon) -> tuple[int, float]:
    """Raise the hopes for the enemies that stand near each, and return the same as `raise_hopes`."""
    spread, share = (USUAL_BURST, 0.5) if weapon.burst else (weapon.blast, 1.0)
    start, highest = 0, 0.0
    for index in range(player.enemies_left):
        notes = player.enemies[index]
        if notes.hope > 0.0:
            notes.hope *= 1.0 + weigh(player.tactic, splash=share * crowd(game, notes, spread))
        start, highest = index if notes.hope > highest else start, max(notes.hope, highest)
    return start, highest


def offer_buildings(dice: Dice, game: Battle, player: Commander, shooter: Combatant, place: int) -> None:
    weapon, versus = shooter.arms[place].weapon, player.notes[shooter.number].rating.versus
    for index in range(player.enemies_left):
        notes = player.enemies[index]
        enemy, inside = notes.figure, 0
        if enemy.section != NOWHERE and in_range(shooter, enemy, weapon.range):
            for other in range(player.enemies_left):
                inside += player.enemies[other].figure.section == enemy.section
            harm = versus[notes.kit].shots[place].indoors
            worth = weapon.shots * notes.prize * harm * inside
            if worth > max(player.shots.bar, 0.0) and sees(game, shooter, enemy):
                offer(dice, player.shots, worth, AT_BUILDING, enemy.number, harm, 0.0, place)


def crowd(game: Battle, notes: Notes, reach: float) -> int:
    if notes.crowd_reach != reach:
        enemy = notes.figure
        notes.crowd, notes.crowd_reach = friends_near(game, enemy, enemy.x, enemy.y, reach), reach
    return notes.crowd


def pick_radius(dice: Dice, game: Battle, shooter: Combatant, place: int, target: Combatant) -> int:
    """For a burst. Only a radius that takes in another figure can pay better than the last."""
    player, hits_friends = game.players[shooter.side], game.rules.repeater_hits_friends
    own = player.notes[shooter.number]
    harms, per_radius = own.harms[2 * place + (shooter.shelter != Shelter.OPEN)], 2 * len(own.rating.versus)
    radii = len(own.rating.versus[player.notes[target.number].kit].shots[place].kill) // COVERS
    hopeless = FURTHEST if radii == 1 else radii - 1  # a table ends there, unless the radius costs nothing
    figures, count = player.picked, 0
    for index in range(len(player.notes) if hits_friends else player.enemies_left):
        notes = figures[count] = player.notes[index] if hits_friends else player.enemies[index]
        count += in_range(target, notes.figure, hopeless - 1) & in_line_of_fire(game.rules, shooter, notes.figure)
    for index in range(count):
        notes, apart = figures[index], gap(target, figures[index].figure) - HAIR
        notes.radius = int(apart) + 1 if apart > 0.0 else 0
        if notes.figure.side == shooter.side:
            notes.prize, notes.entry = -notes.worth, 2 * notes.kit + seems_covered(notes.figure, shooter.x, shooter.y)
    maybe_at_random(dice, player.bursts, player.tactic.randomness)
    radius = 0
    while radius < FURTHEST:
        pays, wider, first = 0.0, FURTHEST, min(radius * per_radius, len(harms) - per_radius)
        for index in range(count):
            notes = figures[index]
            wider = min(wider, notes.radius if notes.radius > radius else FURTHEST)
            pays += harms[first + notes.entry] * notes.prize * (notes.radius <= radius)
        offer(dice, player.bursts, pays, min(radius, WIDER), radius)
        radius = wider
    burst = choose(dice, player.bursts)
    return 0 if burst is None else burst.target
