"""How things look to a figure that is about to move: the two enemies that matter most, and what draws it on."""

from balance.contract import choose, offer, weigh
from balance.dice import Dice
from balance.rulesets.daring_do.commander import NONE, Commander, Notes, Watch, band_of
from balance.rulesets.daring_do.state import Battle
from balance.table import State

PULL = 0.007  # for each inch
UNARMED_PULL = 8.0  # times as strong, for a figure that must get closer to do any harm
CLEAR_LEAD = 20.0  # percentage points


def watch(dice: Dice, player: Commander, own: Notes) -> bool:
    """Pick out the figure's quarry, and its last target or else its worst threat. False if it can harm nobody."""
    figure, plan, menu, left = own.figure, player.plan, player.quarries, player.enemies_left
    best, threat, most_tempting, most_feared = 0, 0, 0.0, 0.0
    stride = figure.move * figure.move + 1.0
    for place in range(left):
        notes = player.enemies[place]
        dx, dy = notes.figure.x - figure.x, notes.figure.y - figure.y
        nearness = 1.0 / (dx * dx + dy * dy + stride)
        notes.hope = tempting = own.rating.appeal[notes.kit] * notes.worth * nearness
        feared = own.rating.threat[notes.kit] * nearness
        best, most_tempting = place if tempting > most_tempting else best, max(tempting, most_tempting)
        threat, most_feared = place if feared > most_feared else threat, max(feared, most_feared)
    for place in range(best, best + 1) if menu.is_plain else range(left):
        notes = player.enemies[place]
        if notes.hope > 0.0:
            offer(dice, menu, notes.hope, notes.figure.profile.kind, place)
    quarry = choose(dice, menu)
    hunted, other = player.enemies[threat if quarry is None else quarry.target], player.enemies[threat]
    if own.mark != NONE:
        mark = player.notes[own.mark]
        other = mark if (mark is not hunted) & (mark.figure.state == State.STANDING) else other
    eye(plan.watched[0], own, hunted)
    eye(plan.watched[1], own, other)
    plan.watching, plan.own_worth = 1 + (other is not hunted), own.worth
    return quarry is not None


def eye(watched: Watch, own: Notes, notes: Notes) -> None:
    watched.enemy, watched.worth = notes.figure, notes.worth
    watched.ours, watched.theirs = own.rating.versus[notes.kit], notes.rating.versus[own.kit]


def set_mood(game: Battle, player: Commander, own: Notes, apart: float, hunting: bool) -> None:
    """Players press harder as the game wears on."""
    plan, rating, turns = player.plan, own.rating, game.record.turns
    fire, band = plan.watched[0].ours.fire, band_of(player, apart)
    in_range = fire[band] + fire[band + 1] + fire[band + 2] + fire[band + 3] > 0.0
    ahead = min(max(game.record.margin * (1 - 2 * own.figure.side) / CLEAR_LEAD, -1.0), 1.0)
    if in_range:
        closing, behind = apart > rating.shortest_range, max(-ahead, 0.0)
        eagerness = weigh(player.tactic, advance=1.0, closing=closing, pursuit=max(ahead, 0.0), desperation=behind)
    else:
        eagerness = UNARMED_PULL * weigh(player.tactic, advance=1.0)
    eagerness += UNARMED_PULL * weigh(player.tactic, restlessness=turns - 1 - own.last_fired)
    urgency = 1.0 + player.tactic.impatience * turns * turns / 32.0
    plan.nerve = 1.0 / urgency
    plan.pull = eagerness * PULL * urgency if hunting else 0.0
