"""How a player sizes up squads, shots and places, in wounds that it expects to deal and to take."""

from balance.contract import weigh
from balance.rulesets.crunchzap.odds import WeaponOdds, check_of, hit_chance
from balance.rulesets.crunchzap.rules import gains_from_cover
from balance.rulesets.crunchzap.scratch import UNKNOWN, Appraisal, Arm, Match, Player
from balance.rulesets.crunchzap.squads import (
    can_use,
    casualties,
    in_blast,
    leader_down,
    sees,
    speed,
)
from balance.rulesets.crunchzap.state import Place
from balance.rulesets.crunchzap.tactics import Tactic
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import CLEAR_SHOT, EXPOSED, HAIR, SEEN, Shelter, gap, gap_from, is_sheltered, shelter_at

# These set the scale of weights, and are no odds.
FRAIL = 1.5  # the frailty of a squad that its next wound is sure to rout
TELLING = 2.0  # a check that is failed half the time is worth the weight `grenade`
USUAL_SQUAD = 5.0


def frailty(known: Appraisal, fallen: int, leader: bool, pinned: bool) -> float:
    """From the chance that one more wound routs the squad."""
    return FRAIL * check_of(known.checks, fallen + 1, leader, pinned).routs


def size_up(game: Match, known: Appraisal) -> None:
    squad = known.squad
    known.armoured = 0.0 if squad.vehicle is None else 1.0
    known.shielded = (1.0 - known.armoured) * squad.shielded / squad.living
    known.bare = 1.0 - known.armoured - known.shielded
    known.frailty = frailty(known, casualties(squad), leader_down(squad), squad.pinned)
    can_hide = gains_from_cover(game.rules, squad.vehicle is not None)
    if (known.x != squad.x) | (known.y != squad.y) | (known.can_hide != can_hide):
        known.x, known.y, known.can_hide = squad.x, squad.y, can_hide
        known.shelter = shelter_for(game, known, squad.x, squad.y)
        for foe in game.players[squad.side].foes:
            known.views[foe.squad.number] = foe.views[squad.number] = UNKNOWN


def shelter_for(game: Match, known: Appraisal, x: float, y: float) -> Shelter:
    return shelter_at(game.ground, x, y) if known.can_hide else Shelter.OPEN


def view_from(game: Match, x: float, y: float, shelter: Shelter, foe: Appraisal) -> int:
    """The bits SEEN, EXPOSED and CLEAR_SHOT."""
    if not sees(game, x, y, foe.squad):
        return 0
    covered = is_sheltered(game.ground, shelter, x, y, foe.x, foe.y)
    return (
        SEEN + EXPOSED * (not covered) + CLEAR_SHOT * (not is_sheltered(game.ground, foe.shelter, foe.x, foe.y, x, y))
    )


def view(game: Match, own: Appraisal, foe: Appraisal) -> int:
    """From where the squad stands. Smoke comes and goes, so in a game with any, views are not kept."""
    bits = own.views[foe.squad.number]
    if bits == UNKNOWN or len(game.clouds) > 0:
        bits = own.views[foe.squad.number] = view_from(game, own.x, own.y, own.shelter, foe)
        foe.views[own.squad.number] = (
            (bits & SEEN) + EXPOSED * (bits & CLEAR_SHOT > 0) + CLEAR_SHOT * (bits & EXPOSED > 0)
        )
    return bits


def arm_worth(
    game: Match, tactic: Tactic, arm: Arm, own: Appraisal, foe: Appraisal, aimed: bool, cover: bool, others: float
) -> float:
    """What one member's use of the weapon is worth, if the rest of the volley is likely to deal `others` wounds."""
    weapon, squad, target = arm.carried.weapon, own.squad, foe.squad
    chance = hit_chance(arm.odds, aimed, cover, squad.pinned)
    wounds, effect, caught = chance * _wounds(arm.odds, foe), 0.0, 1
    if weapon.effect == Effect.NONE and weapon.blast == 0.0:
        return wounds
    users = max(min(squad.shooters, game.rules.grenades_per_volley) if weapon.thrown else squad.shooters, 1)
    if weapon.effect == Effect.MORALE_CHECK:  # which adds less, the likelier a wound is to force it anyway
        fails = check_of(foe.checks, casualties(target), leader_down(target), target.pinned).fails
        anyway = 0.0 if game.rules.grenade_checks_apart else others + users * wounds
        effect = weigh(tactic, grenade=TELLING * fails / (1.0 + anyway))
    elif weapon.effect == Effect.PIN:
        effect = weigh(tactic, suppression=not target.pinned)
    elif weapon.effect == Effect.FRY:
        effect = weigh(tactic, frying=foe.shielded * target.living * arm.odds.shield_saves)
    if weapon.blast > 0.0:
        for other in game.squads:
            caught += in_blast(weapon, target, other)
    # An effect tells only once in a volley.
    return caught * (wounds + effect * chance * weapon.shots / (1.0 + chance * (users * weapon.shots - 1)))


def _wounds(odds: WeaponOdds, foe: Appraisal) -> float:
    return odds.bare * foe.bare + odds.shielded * foe.shielded + odds.armoured * foe.armoured


def shot_worth(
    game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal, away: float, aimed: bool, cover: bool
) -> float:
    """What a volley is worth for each shooter, with a grenade in place of a shot where that pays."""
    plain = own.plain_gun
    if plain is not None and away > own.other_reach:
        return (away <= own.reach + HAIR) * hit_chance(plain, aimed, cover, own.squad.pinned) * _wounds(plain, foe)
    return _mixed_worth(game, tactic, own, foe, away, aimed, cover)


def _mixed_worth(
    game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal, away: float, aimed: bool, cover: bool
) -> float:
    gun = gain = 0.0
    for arm in own.guns:
        if can_use(arm.carried, away):
            gun = max(gun, arm_worth(game, tactic, arm, own, foe, aimed, cover, 0.0))
    for arm in own.grenades:
        if can_use(arm.carried, away) and arm.carried.weapon.effect != Effect.SMOKE:
            shooters = max(own.squad.shooters, 1)
            throws = min(game.rules.grenades_per_volley, shooters)
            worth = arm_worth(game, tactic, arm, own, foe, aimed, cover, gun * (shooters - throws))
            gain = max(gain, (worth - gun) * throws / shooters)
    return gun + gain


def survey(game: Match, player: Player, own: Appraisal) -> None:
    """Size up the squad that is about to act, and each enemy as it matters to that squad."""
    tactic, squad, least = player.tactic, own.squad, 0.0
    size_up(game, own)
    lead = game.record.margin * (0.01 - 0.02 * squad.side)
    player.patience = max(
        1.0 + weigh(tactic, impatience=-game.record.turns / game.rules.turn_limit, coasting=lead), 0.0
    )
    idle = max(game.record.turns - player.last_shot - 2, 0) * (lead <= 0.0)
    player.haste, player.quarry = weigh(tactic, advance=1.0, restlessness=idle), None
    for foe in player.foes:
        enemy = foe.squad
        if enemy.place == Place.TABLE:
            size_up(game, foe)
            waiting, engaged = enemy.initiative > 0, foe.last_target
            busy = engaged is not None and engaged is not squad and engaged.place == Place.TABLE
            members, guns = enemy.living / USUAL_SQUAD, enemy.shooters / USUAL_SQUAD
            foe.appeal = 1.0 + weigh(
                tactic, focus=foe.frailty, spoils=foe.frailty * members, forestalling=guns * waiting
            )
            foe.guns_feared = enemy.shooters * (1.0 + tactic.tempo * waiting) * (1.0 - tactic.sharing * busy)
            foe.threat_range, foe.threat = foe.reach + speed(game.rules, enemy) + HAIR, 0.0
            if tactic.wariness != 0.0:
                foe.threat = foe.guns_feared * shot_worth(game, tactic, foe, own, foe.reach, False, False)
            away = gap(squad, enemy)
            # Mirrored tables are full of equal distances, which rounding must not settle.
            if squad.place == Place.TABLE and (player.quarry is None or away < least - 1e-6):
                player.quarry, least = enemy, away


def outlook(
    game: Match, player: Player, own: Appraisal, x: float, y: float, shelter: Shelter, stays: bool
) -> tuple[float, float, float, float]:
    """From (x, y): the worth of one shot and of one aimed shot, and the wounds risked there now and after a move."""
    tactic = player.tactic
    shot = aimed = risk = threat = 0.0
    for foe in player.foes:
        if foe.squad.place == Place.TABLE:
            away, bits = gap_from(x, y, own.squad, foe.squad), 0
            if away <= max(own.reach, foe.reach) + HAIR:
                bits = view(game, own, foe) if stays else view_from(game, x, y, shelter, foe)
            if bits > 0:
                cover = bits & CLEAR_SHOT == 0
                shot = max(shot, foe.appeal * shot_worth(game, tactic, own, foe, away, False, cover))
                if stays:
                    aimed = max(aimed, foe.appeal * shot_worth(game, tactic, own, foe, away, True, cover))
                risk += foe.guns_feared * shot_worth(game, tactic, foe, own, away, True, bits & EXPOSED == 0)
            safe = (bits == 0) | (away > foe.reach + HAIR)
            threat += foe.threat * (safe & (away <= foe.threat_range))
    return shot, aimed, risk, threat


def exposure(player: Player, risk: float, threat: float, frail: float) -> float:
    """The worth, seldom more than 0, of facing this fire."""
    return player.patience * weigh(player.tactic, caution=-risk, timidity=-risk * frail, wariness=-threat)


def marches(game: Match, player: Player, own: Appraisal, x: float, y: float) -> float:
    """How many moves on foot (x, y) is from where the squad wants to fight."""
    quarry = player.quarry
    if quarry is None:
        return 0.0
    return max(gap_from(x, y, own.squad, quarry) - stand_off(player, own), 0.0) / max(game.rules.move, 1.0)


def stand_off(player: Player, own: Appraisal) -> float:
    return min(player.tactic.stand_off, own.gun_range)
