"""A whole game of Crunchzap, turn by turn."""

from balance.contract import Contest, finish_on_lead, note_first, play_turns
from balance.dice import Dice, rule
from balance.rulesets.crunchzap.actions import carry_out, ends_activation
from balance.rulesets.crunchzap.heuristics import size_up_all, take_stock
from balance.rulesets.crunchzap.initiative import next_to_act, roll_for_turn
from balance.rulesets.crunchzap.player import choose_action
from balance.rulesets.crunchzap.scratch import FAR, Appraisal, Match, Sightline
from balance.rulesets.crunchzap.shooting import lay_smoke, volley
from balance.rulesets.crunchzap.sighting import keep_lines
from balance.rulesets.crunchzap.state import Action, Battle, Place, Squad
from balance.rulesets.crunchzap.targeting import choose_grenade, choose_gun, choose_target
from balance.rulesets.crunchzap.weapons import Effect
from balance.table import lead_in_share, thin_smoke


@rule
def play(dice: Dice, game: Match) -> Contest:
    """A whole game of Crunchzap."""
    size_up_all(game)
    timed_out = play_turns(dice, game, game.rules.turn_limit, play_turn, is_over, lead)
    for side in range(2):
        army = game.armies[side]
        if army.is_beaten:
            dice.note("{} has no squad left", army)
        elif _has_lost(game, side):
            dice.note("{} has been off the table for too long", army)
        elif timed_out:
            dice.note("Time is up, and {} has {} of {} members left", army, _members_left(game, side), army.strength)
    return finish_on_lead(game, timed_out)


def play_turn(dice: Dice, game: Match) -> None:
    """Initiative, and then each squad's activation."""
    for cloud in game.clouds:
        if cloud.turns > 0:
            dice.trace("blast", cloud, cloud.radius)
    roll_for_turn(dice, game)
    first, second = game.armies[0], game.armies[1]
    while not (first.is_beaten | second.is_beaten):
        squad = next_to_act(dice, game)
        if squad is None:
            break
        note_first(game, squad.side)
        act(dice, game, squad)
    thin_smoke(game.clouds)
    for army in game.armies:
        army.absent = 0 if army.squads_at[Place.TABLE] > 0 else army.absent + 1


def act(dice: Dice, game: Match, squad: Squad) -> None:
    """The squad's activation, and the extra ones that it sets off."""
    acting: Squad | None = squad
    while acting is not None:
        _activate(dice, game, acting)
        acting = _enraged(dice, game) if game.has_enraged else None


def _enraged(dice: Dice, game: Battle) -> Squad | None:
    for squad in game.squads:
        if squad.enraged and squad.place != Place.GONE:
            squad.enraged = False
            dice.note("{} take an extra activation", squad)
            return squad
    game.has_enraged = False
    return None


def _activate(dice: Dice, game: Match, squad: Squad) -> None:
    """Move or do something instead, and then shoot."""
    plan = choose_action(dice, game, squad)
    if plan is not None:
        carry_out(dice, game, squad, plan)
        own, target = game.appraisals[squad.number], None
        keep_lines(game, own)
        if (not ends_activation(game.rules, plan.kind)) & (squad.place == Place.TABLE) & (squad.shooters > 0):
            target = _shoot(dice, game, own, plan.kind == Action.AIM)
        take_stock(game, own, plan.kind, target)


def _shoot(dice: Dice, game: Match, own: Appraisal, aimed: bool) -> Sightline | None:
    squad, line = own.squad, choose_target(dice, game, own, aimed)
    gun = None if line is None else choose_gun(dice, game, own, line, aimed)
    throw = None
    if (FAR if line is None else line.away) <= own.throw_range:
        throw = choose_grenade(dice, game, own, line, gun, aimed)
    grenade = None if throw is None else squad.weapons[throw.target]
    if line is not None:
        volley(dice, game, squad, line.foe.squad, aimed, None if gun is None else gun.carried, grenade)
    if throw is not None and grenade is not None and grenade.weapon.effect == Effect.SMOKE:
        lay_smoke(dice, game, squad, grenade, throw.x, throw.y)
    return line


def _has_lost(game: Battle, side: int) -> bool:
    army, enemy = game.armies[side], game.armies[1 - side]
    # A turn that ends with the enemy destroyed is cut short, and does not count against a side that is aboard.
    return army.is_beaten | ((army.absent >= game.rules.absent_turns) & (not enemy.is_beaten))


def is_over(game: Match) -> bool:
    """Whether a side has lost."""
    return _has_lost(game, 0) or _has_lost(game, 1)


def _members_left(game: Battle, side: int) -> int:
    """A side that has lost has none."""
    if _has_lost(game, side):
        return 0
    aboard, routed, left = game.rules.aboard_survive or _has_lost(game, 1 - side), game.rules.routed_survive, 0
    for squad in game.armies[side].squads:
        counts = (aboard | (squad.place != Place.STARSHIP)) & (routed | (squad.place != Place.GONE))
        left += squad.living * counts
    return left


def lead(game: Match) -> int:
    first, second = game.armies[0], game.armies[1]
    return lead_in_share(_members_left(game, 0), first.strength, _members_left(game, 1), second.strength)
