"""What a squad can do, and keeping its members in step with it."""

from balance.rulesets.crunchzap.rules import Rules, gains_from_cover
from balance.rulesets.crunchzap.state import Battle, Carried, Member, Place, Squad, Vehicle
from balance.rulesets.crunchzap.weapons import Effect, Weapon
from balance.table import (
    HAIR,
    Figure,
    Shelter,
    State,
    gap,
    in_sight,
    is_clear,
    is_sheltered,
    shelter_at,
    smoke_between,
    within,
)


def shoots(rules: Rules, member: Member) -> bool:
    return not (member.killed | member.overheated | (member.wounded & (not rules.wounded_shoot)))


def muster(game: Battle, squad: Squad) -> None:
    """Count heads, and put the members where the squad is. It brings the squad up to date after any change."""
    form_up(game, squad)
    count_heads(game.rules, squad)


def count_heads(rules: Rules, squad: Squad) -> None:
    """Enough after a change that no picture shows."""
    squad.living = squad.wounded = squad.overheated = squad.shielded = squad.shooters = 0
    for member in squad.members:
        count_head(rules, squad, member, 1)


def form_up(game: Battle, squad: Squad) -> None:
    """Enough after a change of place."""
    on_foot = (squad.place == Place.TABLE) & (squad.vehicle is None)
    squad.state = State.STANDING if on_foot else State.FLED if squad.place == Place.GONE else State.AWAY
    if squad.place == Place.TABLE:
        squad.shelter = shelter_for(game, squad, squad.x, squad.y)
    for member in squad.members:
        if not member.killed:
            member.x = squad.x + member.offset_x
            member.y = squad.y + member.offset_y
            member.state = State.DOWN if on_foot & member.wounded else squad.state


def count_head(rules: Rules, squad: Squad, member: Member, heads: int) -> None:
    """Count the member out with -1 before a change to it, and in again with 1."""
    alive = heads * (not member.killed)
    squad.living += alive
    squad.wounded += alive * member.wounded
    squad.overheated += alive * member.overheated
    squad.shielded += alive * member.shielded
    squad.shooters += heads * shoots(rules, member)
    squad.fallen = len(squad.members) - squad.living + squad.wounded
    squad.leader_down = squad.members[0].wounded | squad.members[0].killed


def send(squad: Squad, place: Place) -> None:
    at = squad.army.squads_at
    at[squad.place] -= 1
    at[place] += 1
    squad.army.is_beaten = at[Place.TABLE] + at[Place.STARSHIP] == 0
    squad.place = place
    squad.initiative *= place != Place.GONE


def living_member(squad: Squad, number: int) -> Member:
    """The living member of this number, from 1."""
    before = 0
    for member in squad.members:
        number -= not member.killed
        before += number > 0
    return squad.members[before if number <= 0 else 0]


def first_living(squad: Squad) -> Figure:
    """For pictures. It cannot fail, so compiled games leave it out wherever nothing is drawn."""
    first: Figure = squad
    for member in squad.members:
        first = member if first is squad and not member.killed else first
    return first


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


def can_hide(rules: Rules, squad: Squad) -> bool:
    return gains_from_cover(rules, squad.vehicle is not None)


def shelter_for(game: Battle, squad: Squad, x: float, y: float) -> Shelter:
    return shelter_at(game.ground, x, y) if can_hide(game.rules, squad) else Shelter.OPEN


def has_cover_from(game: Battle, squad: Squad, x: float, y: float) -> bool:
    return is_sheltered(game.ground, squad.shelter, squad.x, squad.y, x, y)


def can_swap(rules: Rules, squad: Squad, other: Squad) -> bool:
    """Whether two friendly squads may swap initiative."""
    present = (squad.place == Place.TABLE) & (other.place == Place.TABLE) & (not (squad.swapped | other.swapped))
    return present & (not (squad.members[0].killed & other.members[0].killed)) & within(squad, other, rules.swap_range)


def can_teleport_up(rules: Rules, squad: Squad) -> bool:
    return squad.army.berths > 0 and (rules.pinned_teleport or not squad.pinned)


def can_land(game: Battle, squad: Squad, x: float, y: float) -> bool:
    return is_unguarded(game, squad, x, y) and is_clear(game.ground, x, y, squad.radius)


def is_unguarded(game: Battle, squad: Squad, x: float, y: float) -> bool:
    """Whether the squad would stand on no other base at (x, y), and be far enough from every enemy model to land."""
    near = False
    for other in game.bases:
        room = squad.radius + other.radius + game.rules.teleport_clearance * (other.side != squad.side)
        dx, dy, room = other.x - x, other.y - y, (room - HAIR) * (other.state == State.STANDING)
        near |= dx * dx + dy * dy < room * abs(room)
    return not near


def is_spare(rules: Rules, squad: Squad, vehicle: Vehicle) -> bool:
    """Whether the squad could board the vehicle if it were near enough."""
    waiting = vehicle.side == squad.side and not vehicle.occupied and vehicle.failures < rules.wrecked_after
    return waiting and squad.state == State.STANDING and not squad.members[0].killed


def can_board(rules: Rules, squad: Squad, vehicle: Vehicle) -> bool:
    return is_spare(rules, squad, vehicle) and within(squad.members[0], vehicle, rules.board_range)
