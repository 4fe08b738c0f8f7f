"""What a squad can do, and keeping its members in step with it."""

from balance.rulesets.crunchzap.rules import Rules
from balance.rulesets.crunchzap.state import Battle, Member, Place, Squad, Vehicle
from balance.table import HAIR, State, gap_from, in_cover, in_sight, within


def shoots(rules: Rules, member: Member) -> bool:
    return not member.killed and not member.overheated and (rules.wounded_shoot or not member.wounded)


def muster(rules: Rules, squad: Squad) -> None:
    """Count heads, and put the members where the squad is. Call it after any change to either."""
    on_foot = squad.place == Place.TABLE and squad.vehicle is None
    squad.state = State.STANDING if on_foot else State.FLED if squad.place == Place.GONE else State.AWAY
    living = wounded = overheated = shielded = shooters = 0
    for member in squad.members:
        if not member.killed:
            living += 1
            wounded += member.wounded
            overheated += member.overheated
            shielded += member.shielded
            shooters += shoots(rules, member)
            member.x = squad.x + member.offset_x
            member.y = squad.y + member.offset_y
            member.state = State.DOWN if on_foot and member.wounded else squad.state
    squad.living = living
    squad.wounded = wounded
    squad.overheated = overheated
    squad.shielded = shielded
    squad.shooters = shooters


def casualties(squad: Squad) -> int:
    return len(squad.members) - squad.living + squad.wounded


def leader_down(squad: Squad) -> bool:
    return squad.members[0].wounded or squad.members[0].killed


def living_member(squad: Squad, number: int) -> Member:
    """The living member of this number, from 1."""
    for member in squad.members:
        number -= not member.killed
        if number == 0:
            return member
    return squad.members[0]


def dismount(squad: Squad) -> None:
    vehicle = squad.vehicle
    if vehicle is not None:
        vehicle.occupied = False
    squad.vehicle = None


def speed(rules: Rules, squad: Squad) -> float:
    if squad.pinned:
        return rules.pinned_move
    return rules.move if squad.vehicle is None else rules.vehicle_move


def is_enemy(squad: Squad, other: Squad) -> bool:
    """Whether `other` is an enemy on the table."""
    return other.side != squad.side and other.place == Place.TABLE


def can_shoot(game: Battle, squad: Squad, other: Squad) -> bool:
    """Whether `other` is an enemy in sight, and in reach of a gun or a grenade."""
    reach = max(game.rules.weapon_range, game.rules.grenade_range if squad.has_grenades else 0.0)
    if not is_enemy(squad, other) or not within(squad, other, reach):
        return False
    return in_sight(game.ground, squad.x, squad.y, other.x, other.y)


def has_cover(game: Battle, squad: Squad, x: float, y: float, from_x: float, from_y: float) -> bool:
    """Whether the squad, standing at (x, y), has cover from the other point."""
    return (squad.vehicle is None or game.rules.vehicle_cover) and in_cover(game.ground, x, y, from_x, from_y)


def can_swap(rules: Rules, squad: Squad, other: Squad) -> bool:
    if other.side != squad.side or squad.place != Place.TABLE or other.place != Place.TABLE:
        return False
    if squad.swapped or other.swapped or (squad.members[0].killed and other.members[0].killed):
        return False
    return within(squad, other, rules.swap_range)


def can_teleport_up(rules: Rules, squad: Squad) -> bool:
    return squad.army.berths > 0 and (rules.pinned_teleport or not squad.pinned)


def clear_of_enemies(game: Battle, squad: Squad, x: float, y: float) -> bool:
    """Whether (x, y) is far enough from every enemy model to teleport to."""
    for other in game.bases:
        enemy = other.side != squad.side and other.state == State.STANDING
        if enemy and gap_from(x, y, squad, other) < game.rules.teleport_clearance - HAIR:
            return False
    return True


def vehicle_to_board(game: Battle, squad: Squad) -> Vehicle | None:
    """The soundest empty vehicle that the leader is near enough to."""
    leader = squad.members[0]
    best: Vehicle | None = None
    fewest = game.rules.wrecked_after
    if squad.state == State.STANDING and not leader.killed:
        for vehicle in game.vehicles:
            waiting = vehicle.side == squad.side and not vehicle.occupied and vehicle.failures < fewest
            if waiting and within(leader, vehicle, game.rules.board_range):
                best = vehicle
                fewest = vehicle.failures
    return best


def squads_at(game: Battle, side: int, place: Place) -> int:
    count = 0
    for squad in game.squads:
        count += squad.side == side and squad.place == place
    return count
