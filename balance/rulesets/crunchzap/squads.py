"""What a squad can do, and keeping its members in step with it."""

from balance.rulesets.crunchzap.rules import Rules, gains_from_cover
from balance.rulesets.crunchzap.state import Battle, Carried, Member, Place, Squad, Vehicle
from balance.rulesets.crunchzap.weapons import Effect, Weapon
from balance.table import HAIR, State, gap, gap_from, in_cover, in_sight, is_clear, is_free, smoke_between, within


def shoots(rules: Rules, member: Member) -> bool:
    return not (member.killed | member.overheated | (member.wounded & (not rules.wounded_shoot)))


def muster(rules: Rules, squad: Squad) -> None:
    """Count heads, and put the members where the squad is. Call it after any change to either."""
    on_foot = squad.place == Place.TABLE and squad.vehicle is None
    squad.state = State.STANDING if on_foot else State.FLED if squad.place == Place.GONE else State.AWAY
    for member in squad.members:
        if not member.killed:
            member.x = squad.x + member.offset_x
            member.y = squad.y + member.offset_y
            member.state = State.DOWN if on_foot & member.wounded else squad.state
    count_heads(rules, squad)


def count_heads(rules: Rules, squad: Squad) -> None:
    """Enough after a change that no picture shows."""
    living = wounded = overheated = shielded = shooters = 0
    for member in squad.members:
        alive = not member.killed
        living += alive
        wounded += alive & member.wounded
        overheated += alive & member.overheated
        shielded += alive & member.shielded
        shooters += shoots(rules, member)
    squad.living = living
    squad.wounded = wounded
    squad.overheated = overheated
    squad.shielded = shielded
    squad.shooters = shooters


def casualties(squad: Squad) -> int:
    return len(squad.members) - squad.living + squad.wounded


def leader_down(squad: Squad) -> bool:
    return squad.members[0].wounded | squad.members[0].killed


def living_member(squad: Squad, number: int) -> Member:
    """The living member of this number, from 1."""
    before = 0
    for member in squad.members:
        number -= not member.killed
        before += number > 0
    return squad.members[before if number <= 0 else 0]


def dismount(squad: Squad) -> None:
    vehicle = squad.vehicle
    if vehicle is not None:
        vehicle.occupied = False
    squad.vehicle = None


def speed(rules: Rules, squad: Squad) -> float:
    if squad.pinned:
        return rules.pinned_move
    return rules.move if squad.vehicle is None else rules.vehicle_move


def sees(game: Battle, x: float, y: float, other: Squad) -> bool:
    """Whether a squad at (x, y) would see the other one."""
    return in_sight(game.ground, x, y, other.x, other.y) and not smoke_between(game.clouds, x, y, other.x, other.y)


def can_use(carried: Carried, away: float) -> bool:
    return (away <= carried.weapon.range + HAIR) & (carried.ammo > 0)


def can_reach(rules: Rules, squad: Squad, other: Squad) -> bool:
    """Whether the squad has a weapon to roll against the other one, if it sees it."""
    away, reaches = gap(squad, other), False
    for carried in squad.weapons:
        allowed = (carried.weapon.effect != Effect.SMOKE) & (
            (not carried.weapon.thrown) | (rules.grenades_per_volley > 0)
        )
        reaches |= allowed & can_use(carried, away)
    return reaches


def in_blast(weapon: Weapon, target: Squad, other: Squad) -> bool:
    """Whether a hit on the target also hits the other squad."""
    beside = other is not target and other.side == target.side and other.place == Place.TABLE
    return beside and weapon.blast > 0.0 and within(target, other, weapon.blast)


def has_cover(game: Battle, squad: Squad, shooter: Squad) -> bool:
    can_hide = gains_from_cover(game.rules, squad.vehicle is not None)
    return can_hide and in_cover(game.ground, squad.x, squad.y, shooter.x, shooter.y)


def can_swap(rules: Rules, squad: Squad, other: Squad) -> bool:
    if other.side != squad.side or other is squad:
        return False
    present = (squad.place == Place.TABLE) & (other.place == Place.TABLE) & (not (squad.swapped | other.swapped))
    return present & (not (squad.members[0].killed & other.members[0].killed)) & within(squad, other, rules.swap_range)


def can_teleport_up(rules: Rules, squad: Squad) -> bool:
    return squad.army.berths > 0 and (rules.pinned_teleport or not squad.pinned)


def can_land(game: Battle, squad: Squad, x: float, y: float) -> bool:
    """Whether (x, y) has room for the squad, far enough from every enemy model."""
    near = False
    for other in game.bases:
        if other.side != squad.side:
            near |= (other.state == State.STANDING) & (
                gap_from(x, y, squad, other) < game.rules.teleport_clearance - HAIR
            )
    return not near and is_clear(game.ground, x, y, squad.radius) and is_free(game.bases, squad, x, y)


def is_spare(rules: Rules, squad: Squad, vehicle: Vehicle) -> bool:
    """Whether the squad could board the vehicle if it were near enough."""
    waiting = vehicle.side == squad.side and not vehicle.occupied and vehicle.failures < rules.wrecked_after
    return waiting and squad.state == State.STANDING and not squad.members[0].killed


def can_board(rules: Rules, squad: Squad, vehicle: Vehicle) -> bool:
    return is_spare(rules, squad, vehicle) and within(squad.members[0], vehicle, rules.board_range)


def squads_at(game: Battle, side: int, place: Place) -> int:
    count = 0
    for squad in game.squads:
        count += (squad.side == side) & (squad.place == place)
    return count
