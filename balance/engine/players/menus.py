"""The choices of a whole game: who makes them, and copies of the game that ban or count its options."""

import dataclasses
from collections.abc import Iterator

from balance.contract import Counter, Game, Menu, Scenario
from balance.dice.choices import MOST_PLAYERS, Player
from balance.engine.play import Play
from balance.engine.players.seating import Ban, Players, Site

TABLE_EFFORT = 200  # a trial game is as long as a thousand of a small rule's


def players_at_table(scenario: Scenario, game: Game, effort: int) -> Players:
    """Menus of the same name are one site."""
    sites = tuple(dict.fromkeys(Site(menu.name) for menu in game.record.menus))
    kinds = [side.player for side in scenario.sides]
    return Players(sites, (*kinds, *[Player.USUAL] * (MOST_PLAYERS - len(kinds))), len(kinds), effort=effort)


def with_ban(play: Play, ban: Ban) -> Play:
    changed = dataclasses.replace(play, arguments=play.fresh_arguments())
    for menu, option in _options(changed):
        if option == ban:
            menu.banned = ban.option
    return changed


def with_counts(play: Play) -> tuple[Play, dict[Ban, str]]:
    """And each option's name. Their measures come last, in the same order: times offered, and then taken."""
    changed, names = dataclasses.replace(play, arguments=play.fresh_arguments()), {}
    counters: dict[Ban, tuple[Counter, Counter]] = {}
    for menu, option in _options(changed):
        offered, taken = counters.setdefault(option, (Counter(f"{option} offered"), Counter(f"{option} taken")))
        menu.offered.append(offered)
        menu.taken.append(taken)
        names[option] = menu.kinds[option.option]
    changed.arguments[0].record.counters += [counter for pair in counters.values() for counter in pair]
    return changed, names


def _options(play: Play) -> Iterator[tuple[Menu, Ban]]:
    for menu in play.arguments[0].record.menus:
        site = play.players.sites.index(Site(menu.name))
        yield from ((menu, Ban(site, menu.side, kind)) for kind in range(len(menu.kinds)))
