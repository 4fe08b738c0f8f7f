"""What a player would see from a place, and the lines between squads."""

from balance.dice.inlining import inline, never_inline
from balance.rulesets.crunchzap.scratch import FAR, Appraisal, Match
from balance.rulesets.crunchzap.squads import has_cover_from, sees
from balance.rulesets.crunchzap.state import Place
from balance.table import HAIR, Shelter, distance, gap_from, is_sheltered


@inline
def look(
    game: Match, own: Appraisal, x: float, y: float, shelter: Shelter, foe: Appraisal
) -> tuple[float, float, bool, bool]:
    """The fields of a `Sightline`, if the squad stood at (x, y)."""
    enemy = foe.squad
    away = gap_from(x, y, own.squad, enemy) + FAR * (enemy.place != Place.TABLE)
    if away > max(own.reach, foe.reach) or not sees(game, x, y, enemy):
        return away, FAR, False, False
    return away, away, has_cover_from(game, enemy, x, y), is_sheltered(game.ground, shelter, x, y, enemy.x, enemy.y)


def keep_lines(game: Match, own: Appraisal) -> None:
    """Call it after a squad may have moved. Smoke comes and goes, so in a game with any, lines are never kept."""
    squad = own.squad
    if squad.place != Place.TABLE:
        own.x = FAR
    elif (own.x != squad.x) | (own.y != squad.y) | (own.shelter != squad.shelter) | (len(game.clouds) > 0):
        _draw_lines(game, own)


@never_inline  # it is seldom needed
def _draw_lines(game: Match, own: Appraisal) -> None:
    squad = own.squad
    own.x, own.y, own.shelter = squad.x, squad.y, squad.shelter
    own.to_cover = FAR
    for spot in game.ground.cover_spots:
        away = distance(own.x, own.y, spot.x, spot.y)
        own.to_cover = min(own.to_cover, away + FAR * (away <= HAIR))
    for line in own.lines:
        line.away, line.sighted, line.cover, line.covered = look(game, own, own.x, own.y, squad.shelter, line.foe)
        back = line.foe.lines[own.rank]
        back.away, back.sighted, back.cover, back.covered = line.away, line.sighted, line.covered, line.cover
