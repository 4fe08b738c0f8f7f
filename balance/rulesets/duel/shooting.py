"""A duel on the table, between the acting fighter and every enemy that it can see."""

from balance.dice import Dice
from balance.rulesets.duel.player import choose_score, choose_target, situation_of
from balance.rulesets.duel.rules import is_felled, is_out, shot
from balance.rulesets.duel.state import Battle, Fighter
from balance.table import CLEAR_SHOT, EXPOSED, SEEN, State, view


def fight_duel(dice: Dice, game: Battle, fighter: Fighter) -> None:
    _find_foes(game, fighter)
    if game.foe_count == 0:
        return
    game.duels.value += 1
    scores = _reveal_scores(dice, game, fighter)
    target = choose_target(dice, game, fighter)
    while scores > 0 and fighter.state != State.OUT:
        # Equal scores fire at the same moment, so nobody falls until all of them have.
        lowest, dealt, taken = scores & -scores, 0, 0
        if (1 << fighter.score == lowest) & (fighter.state == State.STANDING):
            dealt = _fire(dice, game, fighter, target, target.has_cover)
        for index in range(game.foe_count):
            foe = game.foes[index]
            if (1 << foe.score == lowest) & (foe.state == State.STANDING):
                taken += _fire(dice, game, foe, fighter, foe.foe_has_cover)
        _take_hits(dice, game, target, dealt)
        _take_hits(dice, game, fighter, taken)
        scores -= lowest


def _find_foes(game: Battle, fighter: Fighter) -> None:
    spot_map, count = game.spot_map, 0
    for enemy in game.teams[1 - fighter.side].fighters:
        if enemy.state == State.OUT:
            continue
        sight = view(spot_map, fighter, fighter.spot, enemy, enemy.spot)
        if sight & SEEN:
            enemy.has_cover, enemy.foe_has_cover = not sight & CLEAR_SHOT, not sight & EXPOSED
            game.foes[count] = enemy
            count += 1
    game.foe_count = count


def _reveal_scores(dice: Dice, game: Battle, fighter: Fighter) -> int:
    """Give everyone who takes part a score, and the other enemies in sight 0. Returns a bit for each score picked."""
    rules, scores = game.rules, 0
    opposed, has_cover, foes_have_cover, most_hits = False, True, True, 0
    for index in range(game.foe_count):
        foe = game.foes[index]
        foe.score = 0
        if foe.state == State.STANDING and (rules.duels_after_firing or not foe.fired):
            situation = situation_of(foe.has_cover, foe.foe_has_cover, opposed)
            foe.score = choose_score(dice, game.players[foe.side], foe.hits, fighter.hits, situation)
            scores |= 1 << foe.score
            foe.ready = foe.ready and rules.acts_after_duelling
            opposed, most_hits = True, max(most_hits, foe.hits)
            has_cover = has_cover and foe.foe_has_cover
            foes_have_cover = foes_have_cover and foe.has_cover
            dice.note("{} is drawn into a duel, and picks {}", foe, foe.score)
    player = game.players[fighter.side]
    fighter.score = player.unopposed
    if opposed:
        fighter.score = choose_score(dice, player, fighter.hits, most_hits, situation_of(has_cover, foes_have_cover))
    dice.note("{} picks {}" if opposed else "{} is unopposed, and picks {}", fighter, fighter.score)
    return scores | 1 << fighter.score


def _fire(dice: Dice, game: Battle, shooter: Fighter, target: Fighter, cover: bool) -> int:
    hits = shot(dice, shooter.score, cover, game.rules)
    shooter.fired = target.shot_at = True
    team = game.teams[shooter.side]
    team.shots.value += 1
    team.hits.value += hits
    dice.trace("shot", shooter, target)
    dice.note(
        "{} shoots at {}{}: {} {}", shooter, target, " in cover" if cover else "", hits, "hit" if hits == 1 else "hits"
    )
    return hits


def _take_hits(dice: Dice, game: Battle, fighter: Fighter, hits: int) -> None:
    """What hits do to a fighter: it goes down or out, and drops the treasure."""
    fighter.hits += hits
    if hits == 0 or not is_felled(fighter.hits, game.rules):
        return
    team, out = game.teams[fighter.side], is_out(fighter.hits, game.rules)
    fighter.ready = False
    if out:
        fighter.state = State.OUT
        team.left -= 1
        team.out.value += 1
        dice.note("{} is out", fighter)
    elif fighter.state == State.STANDING:
        fighter.state = State.DOWN
        team.downed.value += 1
        dice.note("{} is down", fighter)
    if game.carrier is fighter and (out or game.rules.downed_drop_treasure):
        game.carrier = None
        dice.note("{} drops the treasure", fighter)
