"""How things look to a squad that is about to move: which enemies matter, and what draws it on."""

from balance.rulesets.wargame.heuristics import Matchup
from balance.rulesets.wargame.rules import Scoring, Victory
from balance.rulesets.wargame.sighting import nearest_seen
from balance.rulesets.wargame.state import (
    NONE,
    Battle,
    Player,
    Squad,
    has_ammo,
    leader_of,
    measured,
)
from balance.rulesets.wargame.victory import way_home
from balance.table import State, distance, gap, in_sight, toward

RESTLESS = 0.05  # the pull on a squad that has its best shot already
WORTHLESS = 1e-4


def matchup(game: Battle, squad: Squad, enemy: Squad) -> Matchup:
    rating, ammo = game.ratings.kinds[squad.kind.number], leader_of(squad).ammo
    is_empty = len(ammo) > 0
    for left in ammo:
        is_empty = is_empty and left == 0
    return rating.versus_when_empty[enemy.kind.number] if is_empty else rating.versus[enemy.kind.number]


def fire_at(game: Battle, pair: Matchup, apart: float, moved: bool, cover: bool) -> float:
    bands = game.ratings.bands
    return pair.fire[bands[min(measured(apart), len(bands) - 1)] + 2 * moved + cover]


def has_shot(game: Battle, squad: Squad) -> bool:
    for figure in squad.figures:
        for gun in squad.kind.guns:
            for enemy in game.armies[1 - squad.side].squads:
                is_open = enemy.foe == NONE or game.book.rules.shoot_into_melee
                if figure.wounds > 0 and is_open and has_ammo(figure, gun):  # noqa: SIM102
                    if nearest_seen(figure, enemy, gun.range) != NONE:
                        return True
    return False


def watch(game: Battle, player: Player, squad: Squad) -> None:
    """Pick out the squad's quarry, its worst threat and its last target."""
    leader, enemies, near = leader_of(squad), game.armies[1 - squad.side].squads, squad.kind.move + 1.0
    quarry, threat, most_tempting, most_feared = NONE, NONE, 0.0, 0.0
    for enemy in enemies:
        if enemy.left > 0:
            dx, dy = leader_of(enemy).x - leader.x, leader_of(enemy).y - leader.y
            nearness, ours = 1.0 / (dx * dx + dy * dy + near * near), matchup(game, squad, enemy)
            appeal = ours.best if enemy.foe == NONE or game.book.rules.shoot_into_melee else ours.charging
            tempting = (appeal + WORTHLESS) * nearness * (1.0 if enemy.load == NONE else 10.0)
            feared = (matchup(game, enemy, squad).best + WORTHLESS) * enemy.left * nearness
            if tempting > most_tempting:
                quarry, most_tempting = enemy.number, tempting
            if feared > most_feared:
                threat, most_feared = enemy.number, feared
    mark = player.intents[squad.number].mark
    if mark in (NONE, quarry, threat) or enemies[mark].left == 0:
        mark = NONE
    watched = player.watched
    watched[0], watched[1], watched[2] = (quarry, mark, NONE) if threat == quarry else (quarry, threat, mark)


def choose_prize(game: Battle, player: Player, squad: Squad, move: float) -> None:
    """The objective that is worth most for the walk, and that friends have not enough figures for."""
    intent, leader, most = player.intents[squad.number], leader_of(squad), 0.0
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
            worth = need * (1.2 if number == kept else 1.0) / (turns + 2.0)
            if worth > most and turns <= game.book.turn_limit - game.record.turns + 1:
                intent.prize, player.need, most = number, need, worth


def prize_goal(game: Battle, player: Player, squad: Squad) -> tuple[float, float]:
    if squad.load == NONE:
        prize = game.prizes[player.intents[squad.number].prize]
        return prize.x, prize.y
    army, leader = game.armies[squad.side], leader_of(squad)
    way = way_home(army, leader)
    return leader.x + way * army.home_x, leader.y + way * army.home_y


def set_mood(game: Battle, player: Player, squad: Squad, quarry: Squad, move: float) -> None:
    """A squad is drawn on by as much as its attack would gain, and the more so the longer nobody has been hurt."""
    tactic, leader, enemy, ours = player.tactic, leader_of(squad), leader_of(quarry), matchup(game, squad, quarry)
    lull = game.record.turns - game.last_harm - 1
    urgency = 1.0 + tactic.impatience * max(lull, 0) * max(lull, 0) / 4.0
    apart, now = gap(leader, enemy), 0.0
    if in_sight(squad.ground, leader.x, leader.y, enemy.x, enemy.y):
        now = fire_at(game, ours, apart, False, False)
    player.caution = tactic.caution / urgency
    player.pull = tactic.advance * urgency * (ours.best - now + RESTLESS * ours.best) / move
    stride = min(move, max(apart - 2.0 * leader.radius, 0.0))
    player.ahead_x, player.ahead_y = toward(squad.ground, leader.x, leader.y, enemy.x, enemy.y, stride)
    player.prize_pull = 0.0
    if player.intents[squad.number].prize != NONE:
        x, y = prize_goal(game, player, squad)
        player.onward_x, player.onward_y = toward(squad.ground, leader.x, leader.y, x, y, move)
        spare = game.book.turn_limit - game.record.turns - distance(leader.x, leader.y, x, y) / move
        can_wait = game.book.victory == Victory.OBJECTIVES and game.book.rules.scoring == Scoring.END and spare > 1.0
        player.prize_pull = tactic.objective * player.need * (0.3 if can_wait else 1.0) / move
        player.pull /= urgency
