"""From the designer's units, weapons and rolls to a `Rulebook`."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from balance.contract import BadInput, SetupOdds
from balance.dice import Rule
from balance.rulesets.wargame.naming import OF_WEAPON, Glossary, Party, Referent
from balance.rulesets.wargame.rolls import FIRST_CONDITION, RollTable, hit_damage, morale_check, rolled, shot, strike
from balance.rulesets.wargame.rulebook import UNLIMITED, Attack, Condition, Kind, Rulebook
from balance.rulesets.wargame.rules import ConditionProfile, Profile, Rules, Stops, Victory, WeaponProfile
from balance.rulesets.wargame.sources import Coded, Source, Written, source_of
from balance.rulesets.wargame.tabulating import Cases

MOST_CONDITIONS = 8
_FIXED_TURNS, _USUAL_LIMIT = 6, 30
_ATTACKS, _TESTS = ("shoot", "melee", "damage"), ("morale", "resist", "recover")
_OF_CONDITION = ("harm", "resist", "recover")


class Troops(NamedTuple):
    """Figures that the rules cannot tell apart."""

    name: str
    profile: Profile
    size: int  # of their squads
    points: float


class Design(NamedTuple):
    """All that a rulebook depends on."""

    rules: Rules
    victory: Victory
    troops: tuple[Troops, ...]
    weapons: tuple[tuple[str, WeaponProfile], ...]
    conditions: tuple[tuple[str, ConditionProfile], ...]
    named_rules: tuple[tuple[str, Rule[..., Any]], ...]


class Interpretation(NamedTuple):
    book: Rulebook
    meanings: frozenset[Referent]  # of all the names in the rolls
    remarks: tuple[str, ...]


def turn_limit(rules: Rules, victory: Victory) -> int:
    return rules.turn_limit or (_FIXED_TURNS if victory in (Victory.POINTS, Victory.OBJECTIVES) else _USUAL_LIMIT)


def break_point(rules: Rules, victory: Victory) -> float | None:
    return rules.break_point or (0.5 if victory == Victory.BREAK_POINT else None)


@lru_cache(maxsize=32)
def read_design(odds: SetupOdds, design: Design) -> Interpretation:
    reader, rules = _DesignReader(odds, design), design.rules
    table, conditions = reader.table, reader.conditions
    book = Rulebook(
        rules=rules.procedure,
        victory=design.victory,
        turn_limit=turn_limit(rules, design.victory),
        break_point=break_point(rules, design.victory) or 1.0,
        results=("hit", "hits") if "rules.damage" in reader.rolls else ("wound", "wounds"),
        kinds=tuple(reader.kinds),
        shoot=table("rules.shoot", shot, [party if each.range else None for each, party in reader.attacks]),
        melee=table("rules.melee", strike, [None if each.range else party for each, party in reader.attacks]),
        damage=table("rules.damage", hit_damage, [party for _, party in reader.attacks]),
        morale=table("rules.morale", morale_check, reader.units),
        initiative=table("rules.initiative", rolled, reader.units),
        charge=table("rules.charge", rolled, reader.units),
        run=table("rules.run", rolled, reader.units),
        conditions=tuple(
            Condition(
                name,
                reader.bits([name]),
                each.turns,
                each.move,
                *(table(f"conditions.{name}.{roll}", rolled, reader.units) for roll in _OF_CONDITION),
            )
            for name, each in conditions.items()
        ),
        failed_morale=reader.bits(rules.failed_morale),
        stop_moves=reader.bits(name for name, each in conditions.items() if each.stops & Stops.MOVE),
        stop_attacks=reader.bits(name for name, each in conditions.items() if each.stops & Stops.ATTACK),
    )
    meanings = frozenset(meant for _, each in reader.rolls.values() for meant in each.values())
    return Interpretation(book, meanings, tuple(dict.fromkeys(reader.remarks)))


class _DesignReader:
    def __init__(self, odds: SetupOdds, design: Design) -> None:
        self._odds, self._rules, self._named = odds, design.rules, dict(design.named_rules)
        self._weapons, self.conditions = dict(design.weapons), dict(design.conditions)
        if len(self.conditions) > MOST_CONDITIONS:
            raise BadInput(f"conditions: {len(self.conditions)} are past the limit of {MOST_CONDITIONS}. Use fewer.")
        self.remarks: list[str] = []
        self._changes = {name.casefold(): {**each.stats, "move": each.move} for name, each in design.conditions}
        self._glossary = Glossary(
            frozenset(design.rules.stats).union(*(each.profile.stats for each in design.troops)),
            frozenset().union(*(each.stats for each in self._weapons.values())),
            tuple(self._changes),
        )
        texts = {
            f"rules.{roll}": getattr(design.rules, roll)
            for roll in (*_ATTACKS, "morale", "initiative", "charge", "run")
        }
        for name, each in design.conditions:
            texts |= {f"conditions.{name}.{roll}": getattr(each, roll) for roll in _OF_CONDITION}
        self.rolls = {place: roll for place, text in texts.items() if (roll := self._roll(place, text))}
        if self._named and not any(isinstance(source, Coded) for source, _ in self.rolls.values()):
            name = next(iter(self._named))
            self.remarks.append(f'No roll is a rule of the plugin. To play one, name it, as in shoot = "{name}".')
        self.units = [self._unit(each) for each in design.troops]
        self.attacks: list[tuple[Attack, Party]] = []
        self.kinds = [self._kind(number, each) for number, each in enumerate(design.troops)]

    def bits(self, names: Iterable[str]) -> int:
        return sum(FIRST_CONDITION << list(self.conditions).index(name) for name in set(names))

    def table(self, place: str, part: Callable[..., int], actors: Sequence[Party | None]) -> RollTable:
        roll, given = place.rpartition(".")[2], place in self.rolls and any(actors)
        source, meanings = self.rolls[place] if given else (Written("1" if roll == "damage" else "0"), {})
        if place not in self.rolls and (replaced := getattr(part, "replaces", "")):
            self.remarks.append(f"Warning: with no `{roll}` under [rules], the variant of {replaced} is never played.")
        try:
            cases = Cases(meanings, source.names, actors, self.units, self._changes)
            table, warnings = cases.table(self._odds, part, source, given)
        except BadInput as error:
            raise BadInput(f"{place}: {self._glossary.with_dots(str(error))}") from None
        ends = [
            end
            for each in table.entries
            for end in each.roll.outcomes or (each.roll.dice.lowest, each.roll.dice.highest)
        ]
        if roll in _TESTS and not set(ends) <= {0, 1}:
            raise BadInput(
                f"{place}: a test is true or false, and this can give {max(ends, key=abs)}. "
                "Compare a total with spaces round the sign, as in 2d6 <= nerve."
            )
        self.remarks += [f"Warning: {place}: {self._glossary.with_dots(each)}" for each in warnings]
        return table

    def _roll(self, place: str, text: str) -> tuple[Source, dict[str, Referent]] | None:
        """A plugin's rule that is named after one of the `[rules]` takes its place."""
        own, is_attack = place.removeprefix("rules."), place.removeprefix("rules.") in _ATTACKS
        if own in self._named and text not in self._named:
            self.remarks.append(f"The plugin's rule `{own}` is played as {place}.")
            text = own
        try:
            if not (source := source_of(text, self._named)):
                return None
            meanings = {name: self._glossary.meaning(name, is_attack) for name in source.names}
            for name, usual in source.names.items():
                if not meanings[name] and usual is None:
                    alone = " A rule of your own needs --plugin FILE." * (name == text.casefold() and not self._named)
                    unknown = self._glossary.unknown(name, is_attack, () if text in self._named else self._named)
                    raise BadInput(f"{source.place}{unknown}{alone}")
        except BadInput as error:
            raise BadInput(f"{place}: {self._glossary.with_dots(str(error))}") from None
        return source, {name: meant for name, meant in meanings.items() if meant}

    def _unit(self, troops: Troops) -> Party:
        profile = troops.profile
        stats = {**self._rules.stats, **profile.stats, "move": profile.move, "wounds": profile.wounds}
        stats |= {"count": troops.size, "points": troops.points}
        stats |= {f"attacker.{name}": value for name, value in stats.items()}
        return Party(f"the unit '{troops.name}'", stats, troops.size)

    def _kind(self, number: int, troops: Troops) -> Kind:
        profile, unit, first = troops.profile, self.units[number], len(self.attacks)
        carried = [(name, self._weapons[name]) for name in profile.weapons]
        ranges = [self._range(name, weapon, profile) for name, weapon in carried]
        for (name, weapon), reach in zip(carried, ranges):
            if ("rules.shoot" if reach else "rules.melee") in self.rolls:
                self._arm(unit, first, name, weapon, reach, f"the {name} of {unit.name}")
            else:
                self.remarks.append(f"With no `{'shoot' if reach else 'melee'}` under [rules], '{name}' is never used.")
        if profile.range and not any(ranges) and "rules.shoot" in self.rolls:
            self._arm(unit, first, "", WeaponProfile(), profile.range, unit.name)
        if all(ranges) and "rules.melee" in self.rolls and self._fights_unarmed(unit):
            self._arm(unit, first, "", WeaponProfile(), 0.0, unit.name)
        attacks = [each for each, _ in self.attacks[first:]]
        if not attacks:
            self.remarks.append(f"With no weapon that it can use, {unit.name} never attacks.")
        guns, blades = (tuple(each for each in attacks if bool(each.range) == shoots) for shoots in (True, False))
        points = troops.points + sum(weapon.points for _, weapon in carried)
        return Kind(number, profile.move, profile.wounds, troops.size, points, guns, blades)

    def _range(self, name: str, weapon: WeaponProfile, profile: Profile) -> float:
        if (reach := profile.range if weapon.range is None else weapon.range) is not None:
            return reach
        if "rules.melee" not in self.rolls:
            raise BadInput(f'weapons.{name}: it has no range. Give one, or range = "melee".')
        if "rules.shoot" in self.rolls:
            self.remarks.append(f"The weapon '{name}' has no range, so it is taken for a melee weapon.")
        return 0.0

    def _fights_unarmed(self, unit: Party) -> bool:
        """It does unless the rolls read a stat that only a weapon could give it."""
        for source, meanings in (self.rolls[each] for each in ("rules.melee", "rules.damage") if each in self.rolls):
            for name, meant in meanings.items():
                lacks = meant.is_stat and not meant.of_target and meant.stat not in unit.stats
                if lacks and meant.stat in self._glossary.of_weapons and source.names[name] is None:
                    self.remarks.append(f"With no melee weapon and no '{meant.stat}', {unit.name} cannot strike.")
                    return False
        return True

    def _arm(self, unit: Party, first: int, name: str, weapon: WeaponProfile, reach: float, called: str) -> None:
        own = {**weapon.stats, **dict(zip(OF_WEAPON, (reach, weapon.blast, weapon.ammo or 0)))}
        stats = {**unit.stats, **own, **{f"weapon.{k}": v for k, v in {**self._rules.stats, **own}.items()}}
        attack = Attack(
            name,
            f" with {name.replace('_', ' ')}" if name else "",
            len(self.attacks),
            reach,
            weapon.blast,
            UNLIMITED if weapon.ammo is None else weapon.ammo,
            sum(each.ammo != UNLIMITED for each, _ in self.attacks[first:]),
            weapon.move_or_fire or not self._rules.procedure.move_and_fire,
            self.bits(weapon.inflicts),
        )
        self.attacks.append((attack, Party(called, stats, unit.size, math.ceil(reach))))
