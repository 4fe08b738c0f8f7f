"""The measured table: terrain, distance, sight, cover and movement.

`make_ground`, `make_spot_map` and `deploy` are for setting up. The rest compiles with the game that calls it.

Nothing here favours a direction: a half turn of the table turns every answer with it. To keep that true of a tactic,
negate `COMPASS` for the second side, and break ties between spots with `dice.whim()` and not by their order.
"""

from balance.table.cover import Shelter, in_cover, is_sheltered, shelter_at
from balance.table.deployment import deploy
from balance.table.ground import (
    NOWHERE,
    Ground,
    building_at,
    in_sight,
    is_clear,
    is_free,
    on_table,
    path_is_clear,
    section_at,
)
from balance.table.pieces import Figure, Piece, State, Terrain, Zone
from balance.table.shapes import COMPASS, HAIR, distance, gap, gap_from, within
from balance.table.sides import lead_in_share, roll_off
from balance.table.smoke import Cloud, add_smoke, smoke_between, thin_smoke
from balance.table.spatial_index import make_ground
from balance.table.spot_map import (
    CLEAR_SHOT,
    EXPOSED,
    MOVES,
    SEEN,
    VIEW_BITS,
    SpotMap,
    make_spot_map,
    on_foot,
    spot_near,
    stands_on,
    view,
    views,
)
from balance.table.walking import NO_ROUTE, route_length, toward, walk, walk_among

Chart, make_chart = SpotMap, make_spot_map  # their released names

__all__ = [
    "CLEAR_SHOT",
    "COMPASS",
    "EXPOSED",
    "HAIR",
    "MOVES",
    "NOWHERE",
    "NO_ROUTE",
    "SEEN",
    "VIEW_BITS",
    "Chart",
    "Cloud",
    "Figure",
    "Ground",
    "Piece",
    "Shelter",
    "SpotMap",
    "State",
    "Terrain",
    "Zone",
    "add_smoke",
    "building_at",
    "deploy",
    "distance",
    "gap",
    "gap_from",
    "in_cover",
    "in_sight",
    "is_clear",
    "is_free",
    "is_sheltered",
    "lead_in_share",
    "make_chart",
    "make_ground",
    "make_spot_map",
    "on_foot",
    "on_table",
    "path_is_clear",
    "roll_off",
    "route_length",
    "section_at",
    "shelter_at",
    "smoke_between",
    "spot_near",
    "stands_on",
    "thin_smoke",
    "toward",
    "view",
    "views",
    "walk",
    "walk_among",
    "within",
]
