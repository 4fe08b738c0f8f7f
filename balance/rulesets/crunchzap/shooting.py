"""A volley: the rolls to hit, and smoke."""

from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.harm import suffer
from balance.rulesets.crunchzap.rules import roll_to_hit, shot_modifier
from balance.rulesets.crunchzap.squads import first_living, has_cover_from, in_blast, shoots
from balance.rulesets.crunchzap.state import Battle, Carried, Squad
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import add_smoke


@inline
def volley(
    dice: Dice, game: Battle, squad: Squad, target: Squad, aimed: bool, gun: Carried | None, grenade: Carried | None
) -> None:
    """Every member that can shoots the one target, and the first of them throw the grenade instead."""
    throws, blasts = 0, False
    if grenade is not None:
        throws = 1 if grenade.weapon.effect == Effect.SMOKE else game.rules.grenades_per_volley
    for carried in squad.weapons:
        carried.hits = 0
        if (carried is gun or carried is grenade) and carried.weapon.effect != Effect.SMOKE:
            _fire(dice, game, squad, target, aimed, carried, throws)
            blasts |= carried.hits > 0 and carried.weapon.blast > 0.0
    suffer(dice, game, squad, target, target)
    if blasts:
        for other in game.squads:
            caught = False
            for carried in squad.weapons:
                caught |= carried.hits > 0 and in_blast(carried.weapon, target, other)
            if caught:
                dice.note("{} are caught in the blast", other)
                suffer(dice, game, squad, target, other)


def _fire(dice: Dice, game: Battle, squad: Squad, target: Squad, aimed: bool, carried: Carried, throws: int) -> None:
    """Roll to hit with one weapon."""
    rules, weapon = game.rules, carried.weapon
    cover = has_cover_from(game, target, squad.x, squad.y)
    modifier = shot_modifier(rules, weapon, squad.training, aimed, cover, squad.pinned)
    shots = hits = overheats = 0
    mark = first_living(target)
    for member in squad.members:
        if shoots(rules, member):
            throws -= 1
            for _ in range(weapon.shots if weapon.thrown == (throws >= 0) else 0):
                hit, double = roll_to_hit(dice, rules, weapon, modifier)
                shots += 1
                hits += hit
                member.overheated |= double
                if (weapon.thrown or weapon.blast > 0.0) and hit:
                    dice.trace("blast", target, target.radius + weapon.blast)
                if weapon.thrown:
                    result = "a hit" if hit else "a miss"
                    dice.note("{} throws {} at {}, at {:+}: {}", member, weapon.told, target, modifier, result)
                else:
                    dice.trace("shot", member, mark)
            overheats += member.overheated
    if shots > 0 and not weapon.thrown:
        where = " in cover" if cover else ""
        dice.note("{} shoot {}{}{}, at {:+}: {} of {} hit", squad, target, where, weapon.told, modifier, hits, shots)
    if overheats > 0:
        dice.note("{} overheat {} of their weapons", squad, overheats)
    squad.overheated += overheats
    squad.shooters -= overheats
    carried.hits = hits
    carried.ammo -= shots > 0
    carried.tally.uses.value += shots
    carried.tally.hits.value += hits
    squad.army.overheats.value += overheats


def lay_smoke(dice: Dice, game: Battle, squad: Squad, grenade: Carried, x: float, y: float) -> None:
    """It needs no roll, and lands after the squad's shots."""
    weapon = grenade.weapon
    grenade.ammo -= 1
    grenade.tally.uses.value += 1
    cloud = add_smoke(game.clouds, x, y, weapon.blast, weapon.lasts)
    dice.trace("blast", cloud, cloud.radius)
    dice.note("{} throw {} to ({:.0f}, {:.0f})", squad, weapon.told, x, y)
