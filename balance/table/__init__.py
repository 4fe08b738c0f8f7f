"""The measured table: terrain, distance, sight, cover and movement."""

from balance.table.pieces import Figure, Piece, State, Terrain, Zone

__all__ = ["Figure", "Piece", "State", "Terrain", "Zone"]
