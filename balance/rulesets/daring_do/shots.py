"""A player's options in the shooting phase. Shots are declared without knowing how the others turn out."""

from balance.contract import Option, choose, leave_to_chance, offer, weigh
from balance.dice import Dice
from balance.rulesets.daring_do.commander import AT_BUILDING, BURSTS, Commander, Notes, at_random, strike_off_fallen
from balance.rulesets.daring_do.figures import Combatant, has_cover, in_line_of_fire, in_range
from balance.rulesets.daring_do.heuristics import COVERS, SHELTERS, ShotOdds
from balance.rulesets.daring_do.state import Battle, friends_near, sees
from balance.rulesets.daring_do.weapons import NO_BLAST
from balance.table import HAIR, NOWHERE, gap

USUAL_BURST = 2.0  # inches. Those within it are harder to hit than the target alone, so they count half
FURTHEST = 10**9
WIDER = len(BURSTS) - 1


def size_up_targets(game: Battle, side: int) -> None:
    player = game.players[side]
    strike_off_fallen(player, game.armies[1 - side].left)
    for place in range(player.enemies_left):
        player.enemies[place].survival, player.enemies[place].crowd_reach = 1.0, -1.0


def declare(dice: Dice, game: Battle, shooter: Combatant, first: int, last: int) -> Option | None:
    """A shot with one of the shooter's `arms`, from `first` up to `last`.

    The option's `amount` is the arm's place, its `x` the harm to expect, and its `y` the radius of a burst.
    """
    player = game.players[shooter.side]
    if at_random(dice, player.tactic):
        leave_to_chance(player.shots)
    for place in range(first, last):
        offer_targets(dice, game, player, shooter, place)
        if shooter.arms[place].weapon.shells_buildings:
            offer_buildings(dice, game, player, shooter, place)
    shot = choose(dice, player.shots)
    if shot is not None:
        if shooter.arms[int(shot.amount)].weapon.burst and shot.kind != AT_BUILDING:
            shot.y = float(pick_radius(dice, game, shooter, int(shot.amount), game.figures[shot.target]))
        player.notes[shot.target].survival *= 1.0 - shot.x
        own = player.notes[shooter.number]
        own.mark, own.last_fired = shot.target, game.record.turns
    return shot


def offer_targets(dice: Dice, game: Battle, player: Commander, shooter: Combatant, place: int) -> None:
    menu, versus, left = player.shots, player.notes[shooter.number].rating.versus, player.enemies_left
    start = raise_hopes(game, player, shooter, place)
    for step in range(start, start + left):
        notes = player.enemies[step - left * (step >= left)]
        if notes.hope > max(menu.bar, 0.0):
            odds = versus[notes.kit].shots[place]
            harm = harm_done(player, odds, cover_between(odds, shooter, notes.figure), 0)
            if notes.prize * harm > max(menu.bar, 0.0) and sees(game, shooter, notes.figure):
                kind = 1 + shooter.arms[place].number
                offer(dice, menu, notes.prize * harm, kind, notes.figure.number, harm, 0.0, place)


def raise_hopes(game: Battle, player: Commander, shooter: Combatant, place: int) -> int:
    """Note each enemy's `prize` and `hope`. Offering the most hopeful first spares most tests of sight and cover."""
    weapon = shooter.arms[place].weapon
    at_best = player.notes[shooter.number].rating.at_best[SHELTERS * place + int(shooter.shelter)]
    spread, share = (USUAL_BURST, 0.5) if weapon.burst else (weapon.blast, 1.0)
    start, highest = 0, 0.0
    for index in range(player.enemies_left):
        notes = player.enemies[index]
        prize = weapon.shots * in_range(shooter, notes.figure, weapon.range) * (notes.worth * notes.survival + HAIR)
        if spread != NO_BLAST and prize > 0.0:
            prize *= 1.0 + weigh(player.tactic, splash=share * crowd(game, notes, spread))
        notes.prize, notes.hope = prize, prize * at_best[SHELTERS * notes.kit + int(notes.figure.shelter)]
        start, highest = index if notes.hope > highest else start, max(notes.hope, highest)
    return start


def offer_buildings(dice: Dice, game: Battle, player: Commander, shooter: Combatant, place: int) -> None:
    weapon, versus = shooter.arms[place].weapon, player.notes[shooter.number].rating.versus
    for index in range(player.enemies_left):
        notes = player.enemies[index]
        enemy, inside = notes.figure, 0
        if enemy.section != NOWHERE and in_range(shooter, enemy, weapon.range):
            for other in range(player.enemies_left):
                inside += player.enemies[other].figure.section == enemy.section
            harm = versus[notes.kit].shots[place].indoors
            worth = weapon.shots * (notes.worth * notes.survival + HAIR) * harm * inside
            if worth > max(player.shots.bar, 0.0) and sees(game, shooter, enemy):
                offer(dice, player.shots, worth, AT_BUILDING, enemy.number, harm, 0.0, place)


def crowd(game: Battle, notes: Notes, reach: float) -> int:
    if notes.crowd_reach != reach:
        enemy = notes.figure
        notes.crowd, notes.crowd_reach = friends_near(game, enemy, enemy.x, enemy.y, reach), reach
    return notes.crowd


def cover_between(odds: ShotOdds, shooter: Combatant, target: Combatant) -> int:
    """The place in a table by cover. The shooter's own is tested only if it would change the odds."""
    cover = 2 * has_cover(target, shooter.x, shooter.y)
    if odds.shooters_cover_tells[cover // 2]:
        cover += has_cover(shooter, target.x, target.y)
    return cover


def harm_done(player: Commander, odds: ShotOdds, cover: int, radius: int) -> float:
    """The chance of a kill, and a share of the chance of a pin."""
    entry = min(COVERS * radius, len(odds.kill) - COVERS) + cover
    return odds.kill[entry] + weigh(player.tactic, pinning=odds.pin[entry])


def pick_radius(dice: Dice, game: Battle, shooter: Combatant, place: int, target: Combatant) -> int:
    """For a burst. Only a radius that takes in another figure can pay better than the last."""
    player, hits_friends = game.players[shooter.side], game.rules.repeater_hits_friends
    versus = player.notes[shooter.number].rating.versus
    radii = len(versus[player.notes[target.number].kit].shots[place].kill) // COVERS
    hopeless = FURTHEST if radii == 1 else radii - 1  # a table ends there, unless the radius costs nothing
    figures, count = (player.notes, len(player.notes)) if hits_friends else (player.enemies, player.enemies_left)
    for index in range(count):
        notes, apart = figures[index], gap(target, figures[index].figure) - HAIR
        notes.radius = FURTHEST
        if apart <= hopeless - 1 and in_line_of_fire(game.rules, shooter, notes.figure):
            notes.radius = int(apart) + 1 if apart > 0.0 else 0
            notes.cover = cover_between(versus[notes.kit].shots[place], shooter, notes.figure)
    if at_random(dice, player.tactic):
        leave_to_chance(player.bursts)
    radius = 0
    while radius < FURTHEST:
        pays, wider = 0.0, FURTHEST
        for index in range(count):
            notes = figures[index]
            wider = min(wider, notes.radius if notes.radius > radius else FURTHEST)
            if notes.radius <= radius:
                gain = -1.0 if notes.figure.side == shooter.side else notes.survival
                pays += harm_done(player, versus[notes.kit].shots[place], notes.cover, radius) * notes.worth * gain
        offer(dice, player.bursts, pays, min(radius, WIDER), radius)
        radius = wider
    burst = choose(dice, player.bursts)
    return 0 if burst is None else burst.target
