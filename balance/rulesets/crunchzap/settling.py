"""When a player is content with what it has found, and looks no further."""

from balance.contract import Menu, weigh
from balance.rulesets.crunchzap.heuristics import exposure
from balance.rulesets.crunchzap.scratch import Appraisal, Commander, Match
from balance.table import Shelter

SNUB = 1e9  # taken from the worth of the options that it would not look at, so that they are a last resort
# Rough guesses, made only to tell whether a closer look could pay:
BEHIND_COVER = 0.6  # the share of its risk that a squad would still run
OUT_OF_SIGHT = 0.5  # the share of a losing exchange that it would still face


def is_wanted(menu: Menu, snubbed: bool) -> bool:
    """Snubbed options are offered only while the menu would take anything, as when it counts them."""
    return (not snubbed) | (menu.bar < -0.5 * SNUB)


def is_settled(
    game: Match, player: Commander, own: Appraisal, stride: float, shot: float, risk: float, staying: float
) -> bool:
    """Whether a squad that has a shot sees no hope in cover, in hiding, in marching or in a shorter range."""
    tactic, squad, quarry, ground = player.tactic, own.squad, player.quarry, game.ground
    in_open, moves = squad.shelter == Shelter.OPEN, stride * (1.0 / max(game.rules.move, 1.0))
    exchange = weigh(tactic, fire=shot * squad.shooters) + exposure(
        player, risk * (BEHIND_COVER if in_open else 1.0), 0.0
    )
    marched = max(-player.haste * max(player.to_go - moves, 0.0), -player.haste * (player.to_go + moves))
    finds_cover = (not in_open) | (own.to_cover <= stride + ground.cover_reach + ground.radius)
    hope = max(exchange, OUT_OF_SIGHT * exchange) + marched + weigh(tactic, shelter=finds_cover, inertia=-1.0, whim=1.0)
    may_close = quarry is not None and (own.mixed_reach < quarry.away) & (quarry.away <= own.mixed_reach + stride)
    return own.relies_on_it & (hope <= staying) & (not may_close)


def is_snug(player: Commander, own: Appraisal, landing: float) -> bool:
    """Whether a tactic that likes cover has found some to land in, where it would have the better of the exchange."""
    tactic = player.tactic
    return own.relies_on_it & (tactic.shelter > 0.0) & (landing > tactic.shelter + tactic.whim)
