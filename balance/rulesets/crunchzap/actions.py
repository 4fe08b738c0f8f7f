"""Moving, and the nine things that a squad may do instead."""

from balance.contract import Option
from balance.dice import Dice
from balance.dice.inlining import inline
from balance.rulesets.crunchzap.rules import Rules
from balance.rulesets.crunchzap.squads import count_heads, dismount, first_living, form_up, send
from balance.rulesets.crunchzap.state import Action, Battle, Place, Squad
from balance.table import walk


@inline
def carry_out(dice: Dice, game: Battle, squad: Squad, plan: Option) -> None:
    action = plan.kind
    squad.army.actions[action].value += 1
    if action == Action.HOLD:
        dice.note("{} stay where they are", squad)
    elif action == Action.AIM:
        dice.note("{} aim", squad)
    elif action == Action.MOVE or action == Action.LEAVE:
        _move(dice, game, squad, plan)
    elif action == Action.TELEPORT_UP:
        dismount(squad)
        send(squad, Place.STARSHIP)
        squad.army.berths -= 1
        form_up(game, squad)
        dice.note("{} teleport up to their starship", squad)
    elif action == Action.TELEPORT_DOWN:
        send(squad, Place.TABLE)
        squad.army.berths += 1
        squad.x, squad.y = plan.x, plan.y
        form_up(game, squad)
        dice.note("{} teleport down to ({:.0f}, {:.0f})", squad, squad.x, squad.y)
    elif action == Action.COOL:
        for member in squad.members:
            member.overheated = False
        count_heads(game.rules, squad)
        dice.note("{} cool their weapons", squad)
    elif action == Action.HEAL:
        for member in squad.members:
            member.wounded = False
        count_heads(game.rules, squad)
        form_up(game, squad)
        dice.note("{} heal their wounded", squad)
    elif action == Action.RESET_SHIELDS:
        for member in squad.members:
            member.shielded = squad.has_shields
        count_heads(game.rules, squad)
        dice.note("{} reset their shields", squad)
    elif action == Action.RALLY:
        squad.pinned = False
        dice.note("{} rally", squad)
    elif action == Action.BOARD:
        vehicle = game.vehicles[plan.target]
        vehicle.occupied = True
        squad.vehicle = vehicle
        squad.x, squad.y = vehicle.x, vehicle.y
        form_up(game, squad)
        dice.note("{} board {}", squad, vehicle)


def ends_activation(rules: Rules, action: int) -> bool:
    if action == Action.TELEPORT_DOWN:
        return not rules.shoot_after_landing
    return action == Action.TELEPORT_UP or action == Action.RALLY


def _move(dice: Dice, game: Battle, squad: Squad, plan: Option) -> None:
    """A vehicle or a member walks the route of the squad's base, so that the replay's picture can follow it."""
    if plan.kind == Action.LEAVE:
        dismount(squad)
    guide = first_living(squad) if squad.vehicle is None else squad.vehicle
    guide.x, guide.y = squad.x, squad.y
    gone = walk(dice, game.ground, guide, plan.x, plan.y, plan.amount)
    squad.x, squad.y = guide.x, guide.y
    form_up(game, squad)
    if plan.kind == Action.LEAVE:
        dice.note('{} leave their vehicle and move {:.1f}"', squad, gone)
    else:
        verb = "move" if squad.vehicle is None else "drive"
        dice.note('{} {} {:.1f}" to ({:.0f}, {:.0f})', squad, verb, gone, squad.x, squad.y)
