"""How things look to a squad that is about to move: which enemies matter, and what draws it on."""

import math

from balance.contract import weigh
from balance.dice import Dice
from balance.rulesets.wargame.heuristics import Matchup, pouch_bit
from balance.rulesets.wargame.player import strike_off_fallen
from balance.rulesets.wargame.rules import Scoring, StrikeBack, Victory
from balance.rulesets.wargame.sighting import nearest_seen
from balance.rulesets.wargame.state import (
    NONE,
    Battle,
    Commander,
    Soldier,
    Squad,
    Watched,
    has_ammo,
    may_attack,
    measured,
)
from balance.rulesets.wargame.victory import way_home
from balance.table import State, distance, gap, in_sight, toward

RESTLESS = 0.05  # the pull on a squad that has its best shot already
LAST_RESORT = 0.3  # of its charge, what a squad hopes for from a melee that it is likely to lose
IT_WILL_COME = 0.3  # of the pull towards an enemy that is outranged
LONG_WALK = 3.0  # how much each move that it is away cheapens a better attack, for a squad with a gun
OUT_OF_STEP = 1.1  # a squad slows down if its army would take this many times as long to come into action
WORTHLESS = 1e-4


def matchup(game: Battle, squad: Squad, enemy: Squad) -> Matchup:
    return game.players[squad.side].intents[squad.number].versus[enemy.kind.number]


def count_ammo(game: Battle, squad: Squad) -> None:
    """A squad is taken to have the weapons that its leader has ammunition for."""
    left = 0
    for pouch, rounds in enumerate(squad.leader.ammo):
        left |= pouch_bit(pouch) * (rounds > 0)
    game.players[squad.side].intents[squad.number].versus = game.ratings.kinds[squad.kind.number].versus[left]


def band_at(game: Battle, apart: float) -> int:
    bands = game.ratings.bands
    return bands[min(measured(apart), len(bands) - 1)]


def has_shot(game: Battle, squad: Squad) -> bool:
    for figure in squad.figures:
        for gun in squad.kind.guns:
            for enemy in game.armies[1 - squad.side].squads:
                is_open = enemy.foe == NONE or game.book.rules.shoot_into_melee
                if figure.wounds > 0 and is_open and has_ammo(figure, gun):  # noqa: SIM102
                    if nearest_seen(figure, enemy, gun.range) != NONE:
                        return True
    return False


def watch(game: Battle, player: Commander, squad: Squad) -> None:
    """Pick out the squad's quarry, and its last target or else its worst threat."""
    count_ammo(game, squad)
    leader, enemies, near = squad.leader, game.armies[1 - squad.side].squads, squad.kind.move + 1.0
    intent, kinds, into_melee = player.intents[squad.number], game.ratings.kinds, game.book.rules.shoot_into_melee
    quarry, threat, most_tempting, most_feared = NONE, NONE, 0.0, 0.0
    strike_off_fallen(game, player, squad.side)
    for place in range(player.enemy_squads):
        enemy = player.enemies[place]
        dx, dy, ours = enemy.leader.x - leader.x, enemy.leader.y - leader.y, intent.versus[enemy.kind.number]
        nearness, is_free = 1.0 / (dx * dx + dy * dy + near * near), enemy.foe == NONE
        appeal = (ours.best if is_free | into_melee else ours.charging) + WORTHLESS
        tempting = appeal * nearness * (1.0 + 9.0 * (enemy.load != NONE))
        feared = kinds[enemy.kind.number].menace * enemy.left * nearness * is_free
        number = enemy.number
        quarry, most_tempting = number if tempting > most_tempting else quarry, max(tempting, most_tempting)
        threat, most_feared = number if feared > most_feared else threat, max(feared, most_feared)
    if intent.mark != NONE and intent.mark != quarry and enemies[intent.mark].left > 0:
        threat = intent.mark
    threat = NONE if threat == quarry else threat
    player.watched[0].number, player.watched[1].number = quarry, threat
    for watched in player.watched:
        if watched.number != NONE:
            enemy = enemies[watched.number]
            watched.ours, watched.theirs = matchup(game, squad, enemy), matchup(game, enemy, squad)
            watched.share = (enemy.foe == NONE) * enemy.left / squad.left * (1.0 if threat == NONE else 0.5)
            watched.is_target = (enemy.foe == NONE or into_melee) and may_attack(game, squad)
            watched.move = enemy.kind.move
            watched.charge = enemy.kind.move + game.book.rules.reach + kinds[enemy.kind.number].lunge
            watched.x, watched.y, watched.bases = enemy.leader.x, enemy.leader.y, leader.radius + enemy.leader.radius


def choose_prize(dice: Dice, game: Battle, player: Commander, squad: Squad, move: float) -> None:
    """The objective that is worth most for the walk, and that friends have not enough figures for."""
    intent, leader, most = player.intents[squad.number], squad.leader, 0.0
    if len(game.prizes) == 0:
        return
    for number in range(len(game.prizes)):
        player.claims[number] = 0
    for friends in game.armies[squad.side].squads:
        if friends is not squad and player.intents[friends.number].prize != NONE:
            player.claims[player.intents[friends.number].prize] += friends.left
    kept, intent.prize, player.need = intent.prize, squad.load, 2.0
    for number, prize in enumerate(game.prizes):
        if squad.load == NONE and prize.carrier is None and prize.state != State.AWAY:
            turns = max(distance(leader.x, leader.y, prize.x, prize.y) - prize.reach, 0.0) / move
            spare = max(player.claims[number] - prize.near[1 - squad.side], 0)
            need = prize.points / game.prize_points / (1.0 + 2.0 * spare / squad.left)
            worth = need * (1.2 if number == kept else 1.0) / (turns + 2.0 + 0.01 * dice.whim())
            if worth > most and turns <= game.book.turn_limit - game.record.turns + 1:
                intent.prize, player.need, most = number, need, worth


def prize_goal(game: Battle, player: Commander, squad: Squad) -> tuple[float, float]:
    if squad.load == NONE:
        prize = game.prizes[player.intents[squad.number].prize]
        return prize.x, prize.y
    army, leader = game.armies[squad.side], squad.leader
    way = way_home(army, leader)
    return leader.x - way * army.home.inward_x, leader.y - way * army.home.inward_y


def would_rather_shoot(ours: Matchup, theirs: Matchup) -> bool:
    return ours.best_fire >= ours.charging - theirs.fighting


def keep_away(game: Battle, enemy: Watched, leader: Soldier, weight: float) -> None:
    """An enemy that must come closer to do its worst gives the squad a free shot for each move that it needs."""
    ours, theirs, enemy.push = enemy.ours, enemy.theirs, 0.0
    needs = theirs.best_range if would_rather_shoot(theirs, ours) else 0.0
    if enemy.move > 0.0 and needs < ours.best_range and would_rather_shoot(ours, theirs):
        apart, enemy.far = distance(leader.x, leader.y, enemy.x, enemy.y) - enemy.bases, ours.best_range
        enemy.was, gain = min(apart, enemy.far), theirs.best - theirs.fire[band_at(game, apart)]
        enemy.push = weight * enemy.share * gain / enemy.move


def strikes_a_turn(game: Battle) -> float:
    return 1.0 + (game.book.rules.strike_back != StrikeBack.NEVER)


def lag_of_army(game: Battle, squad: Squad, quarry: Squad, moves: float) -> float:
    """How long its figures would take to come within range of the quarry, against the squad's own `moves`."""
    total, count = 0.0, 0
    for friends in game.armies[squad.side].squads:
        ours = matchup(game, friends, quarry)
        if friends.left > 0 and friends.kind.move > 0.0 and ours.best > 0.0:
            way = gap(friends.leader, quarry.leader) - ours.reach
            if way > 0.0 and friends.foe == NONE:
                total += friends.left * (way / friends.kind.move + (friends.acted and friends is not squad))
            count += friends.left
    return total / max(count, 1) / moves


def set_mood(game: Battle, player: Commander, squad: Squad, quarry: Squad, move: float) -> None:
    """A squad is drawn on by as much as its attack would gain, and the more so the longer nobody has been hurt."""
    tactic, leader, enemy, ours = player.tactic, squad.leader, quarry.leader, matchup(game, squad, quarry)
    lull = game.record.turns - game.last_harm - 1
    urgency = 1.0 + tactic.impatience * max(lull, 0) * max(lull, 0) / 4.0
    apart = gap(leader, enemy)
    now = ours.fire[band_at(game, apart)]
    if now > 0.0 and not in_sight(squad.ground, leader.x, leader.y, enemy.x, enemy.y):
        now = 0.0
    player.caution = tactic.caution / urgency
    riposte = player.watched[0].theirs.fighting * quarry.left / squad.left * strikes_a_turn(game)
    melee = max(weigh(tactic, assault=ours.charging, riposte=-riposte), LAST_RESORT * ours.charging)
    best, sure = max(ours.best_fire, melee), max(ours.opening, now)
    if ours.opening > 0.0:
        walk = max(apart - (ours.best_range if ours.best_fire >= melee else 0.0), 0.0) / move
        best = sure + max(best - sure, 0.0) / (1.0 + LONG_WALK * walk / urgency)
    player.pull = tactic.advance * urgency * (best - now + RESTLESS * ours.best) / move
    for watched in player.watched:
        if watched.number != NONE:
            keep_away(game, watched, leader, tactic.standoff / urgency)
    if player.watched[0].push > 0.0:
        player.pull *= IT_WILL_COME
    moves, is_free = (apart - ours.reach) / move, player.intents[squad.number].prize == NONE
    lag = lag_of_army(game, squad, quarry, moves) if moves > 1.0 and is_free else 1.0
    player.waits = lag > OUT_OF_STEP
    stride = min(move / lag if player.waits else move, max(apart - 2.0 * leader.radius, 0.0))
    player.ahead_x, player.ahead_y = toward(squad.ground, leader.x, leader.y, enemy.x, enemy.y, stride)
    player.prize_pull = 0.0
    if player.intents[squad.number].prize != NONE:
        x, y = prize_goal(game, player, squad)
        player.onward_x, player.onward_y = toward(squad.ground, leader.x, leader.y, x, y, move)
        spare = game.book.turn_limit - game.record.turns - distance(leader.x, leader.y, x, y) / move
        can_wait = game.book.victory == Victory.OBJECTIVES and game.book.rules.scoring == Scoring.END and spare > 1.0
        need = player.need * math.sqrt(game.ratings.scale)  # ground counts for more where attacks do little
        player.prize_pull = tactic.objective * need * (0.3 if can_wait else 1.0) / move
        player.pull /= urgency
