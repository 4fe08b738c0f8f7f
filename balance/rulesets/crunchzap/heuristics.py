"""How a player sizes up squads and places, in wounds that it expects to deal and to take."""

from balance.contract import weigh
from balance.rulesets.crunchzap.firepower import fire_at, fire_from, wounds_per_hit
from balance.rulesets.crunchzap.odds import check_of, hits_of
from balance.rulesets.crunchzap.scratch import FAR, Appraisal, Commander, Match, Sightline
from balance.rulesets.crunchzap.sighting import keep_lines, look
from balance.rulesets.crunchzap.squads import speed
from balance.rulesets.crunchzap.state import Action, Place
from balance.rulesets.crunchzap.tactics import Tactic
from balance.table import Shelter, gap_from

# These set the scale of weights, and are no odds.
FRAIL = 1.5  # the frailty of a squad that its next wound is sure to rout
PER_MEMBER = 0.2  # of a usual squad


def frailty(known: Appraisal, fallen: int, leader: bool, pinned: bool) -> float:
    """From the chance that one more wound routs the squad."""
    return FRAIL * check_of(known.checks, fallen + 1, leader, pinned).routs


def size_up(game: Match, known: Appraisal) -> None:
    squad = known.squad
    known.armoured = 0.0 if squad.vehicle is None else 1.0
    known.shielded = (1.0 - known.armoured) * squad.shielded * known.shares[squad.living]
    known.bare = 1.0 - known.armoured - known.shielded
    known.frailty = frailty(known, squad.fallen, squad.leader_down, squad.pinned)
    known.hits = hits_of(known.long_gun, squad.pinned)
    known.threat_range = known.reach + speed(game.rules, squad)
    spoils = known.frailty * squad.living * PER_MEMBER
    known.lure = 1.0 + weigh(game.players[1 - squad.side].tactic, focus=known.frailty, spoils=spoils)


def size_up_all(game: Match) -> None:
    for known in game.appraisals:
        size_up(game, known)
        keep_lines(game, known)


def take_stock(game: Match, own: Appraisal, action: int, target: Sightline | None) -> None:
    """After an activation, size up the squads that it may have changed."""
    if action != Action.AIM and action != Action.HOLD and action != Action.COOL:
        size_up(game, own)
    if own.has_blast:
        for line in own.lines:
            size_up(game, line.foe)
    elif target is not None:
        size_up(game, target.foe)


def survey(game: Match, player: Commander, own: Appraisal) -> tuple[float, float, float, float]:
    """Weigh up each enemy as it matters to the squad that is about to act.

    Returns the worth of one shot and of one aimed shot, and the wounds that it risks now and after enemies move.
    """
    tactic, squad, record = player.tactic, own.squad, game.record
    if game.is_watchful:
        size_up_all(game)
    keep_lines(game, own)
    lead = record.margin * (0.01 - 0.02 * squad.side)
    player.patience = max(1.0 + weigh(tactic, impatience=-record.turns / game.rules.turn_limit, coasting=lead), 0.0)
    player.risk_cost = player.patience * weigh(tactic, caution=1.0, timidity=own.frailty)
    player.threat_cost = player.patience * tactic.wariness
    idle = max(record.turns - player.last_shot - 2, 0) * (lead <= 0.0)
    player.haste, player.stand_off = weigh(tactic, advance=1.0, restlessness=idle), min(tactic.stand_off, own.gun_range)
    shot = aimed = risk = threat = 0.0
    nearest, least = 0, FAR / 2
    for line in own.lines:
        foe, away, sighted = line.foe, line.away, line.sighted
        if foe.squad.place != Place.TABLE:
            continue
        _weigh_up(game, tactic, own, foe)
        if squad.place != Place.TABLE:
            continue
        shot = max(shot, fire_at(game, tactic, own, foe, sighted, False, line.cover))
        aimed = max(aimed, fire_at(game, tactic, own, foe, sighted, True, line.cover))
        risk += fire_from(game, tactic, own, foe, sighted, True, line.covered)
        threat += _threat(foe, away, sighted)
        # Mirrored tables are full of equal distances, which rounding must not settle.
        nearest += (foe.rank - nearest) * (away < least - 1e-6)
        least = min(least, away)
    player.quarry = own.lines[nearest] if least < FAR / 2 else None
    player.to_go = _marches(game, player, least) * (least < FAR / 2)
    return shot, aimed, risk, threat


def _weigh_up(game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal) -> None:
    """As a target and as a danger, wherever the two stand."""
    enemy, engaged = foe.squad, foe.last_target
    waiting = min(enemy.initiative, 1)
    busy = (engaged is not own.squad) & (engaged is not enemy) & (engaged.place == Place.TABLE)
    foe.appeal = foe.lure + weigh(tactic, forestalling=enemy.shooters * waiting * PER_MEMBER)
    foe.guns_feared = enemy.shooters * (1.0 + tactic.tempo * waiting) * (1.0 - tactic.sharing * busy)
    foe.hit_dealt = foe.appeal * wounds_per_hit(own.long_gun, foe)
    foe.hits_taken = foe.guns_feared * wounds_per_hit(foe.long_gun, own)
    foe.threat = fire_from(game, tactic, own, foe, foe.reach, False, False)


def _threat(foe: Appraisal, away: float, sighted: float) -> float:
    """An enemy that cannot shoot from where it stands may move and then shoot."""
    return foe.threat * ((sighted > foe.reach) & (away <= foe.threat_range))


def outlook(game: Match, player: Commander, own: Appraisal, x: float, y: float, shelter: Shelter) -> float:
    """The worth of the exchange of fire at (x, y), for a squad that has just moved there."""
    tactic = player.tactic
    shot = risk = threat = 0.0
    for line in own.lines:
        foe = line.foe
        away, sighted, cover, covered = look(game, own, x, y, shelter, foe)
        if sighted < FAR:
            shot = max(shot, fire_at(game, tactic, own, foe, sighted, False, cover))
            risk += fire_from(game, tactic, own, foe, sighted, True, covered)
        threat += _threat(foe, away, sighted)
    gain = weigh(tactic, fire=shot * own.squad.shooters, shelter=shelter != Shelter.OPEN)
    return gain + exposure(player, risk, threat)


def exposure(player: Commander, risk: float, threat: float) -> float:
    """The worth, seldom more than 0, of facing this fire."""
    return -player.risk_cost * risk - player.threat_cost * threat


def marches(game: Match, player: Commander, own: Appraisal, x: float, y: float) -> float:
    """How many moves on foot (x, y) is from where the squad wants to fight."""
    quarry = player.quarry
    return 0.0 if quarry is None else _marches(game, player, gap_from(x, y, own.squad, quarry.foe.squad))


def _marches(game: Match, player: Commander, away: float) -> float:
    return max(away - player.stand_off, 0.0) * (1.0 / max(game.rules.move, 1.0))
