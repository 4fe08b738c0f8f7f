"""Puts a scenario's zones, terrain and objectives on a table of a given size."""

import dataclasses
from typing import Any, NamedTuple

from balance.contract import Objective
from balance.contract.settings import Setting
from balance.errors import BadInput
from balance.scenario.schema import ObjectivePlace, Placement, TerrainEntry
from balance.table import Piece, Terrain, Zone

_KIND = Setting("kind", Terrain)


class Tabletop(NamedTuple):
    place: str  # of the file
    width: float
    depth: float

    def strips(self) -> list[Zone]:
        """Where the sides deploy, unless they say."""
        return [
            Zone(self.width / 2, y, self.width, self.depth / 6) for y in (self.depth / 12, self.depth - self.depth / 12)
        ]

    def zone(self, placement: Placement, usual: Zone, path: str) -> Zone:
        if not placement.at and not placement.size:
            return usual
        zone = Zone(*(placement.at or (usual.x, usual.y)), *(placement.size or (0.0, 0.0)))
        self._check(zone.x, zone.y, f"{path}.at")
        return zone

    def pieces(self, number: int, entry: TerrainEntry) -> list[Piece]:
        path = f"terrain #{number}" + (f" ({entry.name})" if entry.name else "")
        kind = _KIND.read(entry.kind, f"{self.place}: {path}: kind")
        self._check(*entry.at, path)
        across, deep = entry.size or (2 * (entry.radius or 0.0),) * 2
        piece = Piece(
            entry.name or kind.name.capitalize(), kind, *entry.at, across, deep, not entry.size, entry.sections
        )
        twin = dataclasses.replace(piece, x=self.width - piece.x, y=self.depth - piece.y)
        return [piece, twin] if entry.mirror and twin != piece else [piece]

    def objectives(self, number: int, entry: ObjectivePlace, profile: Any) -> list[Objective]:
        self._check(*entry.at, f"objectives #{number}")
        one = Objective(entry.name or f"objective {number}", *entry.at, profile)
        twin = Objective(f"far {one.name}", self.width - one.x, self.depth - one.y, profile)
        return [one, twin] if entry.mirror and (twin.x, twin.y) != entry.at else [one]

    def _check(self, x: float, y: float, path: str) -> None:
        if not (0 <= x <= self.width and 0 <= y <= self.depth):
            raise BadInput(
                f"{self.place}: {path}: [{x:g}, {y:g}] is off the table. "
                f"Give a point from [0, 0] to [{self.width:g}, {self.depth:g}], or make the table larger."
            )
