"""What a player expects of a weapon or a volley, in wounds."""

from balance.contract import weigh
from balance.rulesets.crunchzap.odds import WeaponOdds, check_of, hit_chance, hits_of
from balance.rulesets.crunchzap.scratch import Appraisal, Arm, Match
from balance.rulesets.crunchzap.squads import can_use, in_blast
from balance.rulesets.crunchzap.tactics import Tactic
from balance.rulesets.crunchzap.weapons import Effect

TELLING = 2.0  # a check that is failed half the time is worth the weight `grenade`


def arm_worth(
    game: Match, tactic: Tactic, arm: Arm, own: Appraisal, foe: Appraisal, aimed: bool, cover: bool, others: float
) -> float:
    """What one member's use of the weapon is worth, if the rest of the volley is likely to deal `others` wounds."""
    weapon, squad, target = arm.carried.weapon, own.squad, foe.squad
    chance = hit_chance(hits_of(arm.odds, squad.pinned), aimed, cover)
    wounds, effect, caught = chance * wounds_per_hit(arm.odds, foe), 0.0, 1
    if arm.only_wounds:
        return wounds
    users = max(min(squad.shooters, game.rules.grenades_per_volley) if weapon.thrown else squad.shooters, 1)
    repeats = 1.0 + chance * (users * weapon.shots - 1)  # an effect tells only once in a volley
    if weapon.effect == Effect.MORALE_CHECK:  # which adds less, the likelier a wound is to force it anyway
        fails = check_of(foe.checks, target.fallen, target.leader_down, target.pinned).fails
        repeats *= 1.0 if game.rules.grenade_checks_apart else 1.0 + others + users * wounds
        effect = weigh(tactic, grenade=TELLING * fails)
    elif weapon.effect == Effect.PIN:
        effect = weigh(tactic, suppression=not target.pinned)
    elif weapon.effect == Effect.FRY:
        effect = weigh(tactic, frying=foe.shielded * target.living * arm.odds.shield_saves)
    if weapon.blast > 0.0:
        for other in game.squads:
            caught += in_blast(weapon, target, other)
    return caught * (wounds + effect * chance * weapon.shots / repeats)


def wounds_per_hit(odds: WeaponOdds, foe: Appraisal) -> float:
    return odds.bare * foe.bare + odds.shielded * foe.shielded + odds.armoured * foe.armoured


def fire_at(
    game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal, away: float, aimed: bool, cover: bool
) -> float:
    """What the acting squad's volley is worth, for each shooter."""
    if away > own.mixed_reach:
        return foe.hit_dealt * hit_chance(own.hits, aimed, cover) * (away <= own.reach)
    return foe.appeal * _mixed_worth(game, tactic, own, foe, away, aimed, cover)


def fire_from(
    game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal, away: float, aimed: bool, cover: bool
) -> float:
    """What the enemy's whole volley would cost the acting squad."""
    if away > foe.mixed_reach:
        return foe.hits_taken * hit_chance(foe.hits, aimed, cover) * (away <= foe.reach)
    return foe.guns_feared * _mixed_worth(game, tactic, foe, own, away, aimed, cover)


def _mixed_worth(
    game: Match, tactic: Tactic, own: Appraisal, foe: Appraisal, away: float, aimed: bool, cover: bool
) -> float:
    """A volley with the best gun, and a grenade in place of a shot where that pays, for each shooter."""
    squad, gun, gain = own.squad, 0.0, 0.0
    if own.long_gun_only:
        gun = hit_chance(own.hits, aimed, cover) * wounds_per_hit(own.long_gun, foe)
    else:
        for arm in own.guns:
            if can_use(arm.carried, away):
                gun = max(gun, arm_worth(game, tactic, arm, own, foe, aimed, cover, 0.0))
    throws = min(game.rules.grenades_per_volley, max(squad.shooters, 1))
    for arm in own.grenades:
        if can_use(arm.carried, away) and arm.carried.weapon.effect != Effect.SMOKE:
            others = gun * max(squad.shooters - throws, 0)
            gain = max(gain, arm_worth(game, tactic, arm, own, foe, aimed, cover, others) - gun)
    return gun + gain * throws * own.shares[squad.shooters]
