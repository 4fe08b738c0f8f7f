"""A scenario file, checked against its ruleset: its settings, and the `Scenario` for any values of them."""

import copy
import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.contract import MOST_FIGURES, Scenario, Side, Unit
from balance.contract.ruleset import STRONG
from balance.contract.settings import Setting, build, class_form, values_of
from balance.contract.stats import NamesSetting, StatSetting, one_name, resembled, stat_setting
from balance.dice.choices import ALL_PLAYERS, ON_TABLE, Player
from balance.engine.setup_odds import oddsmaker_for
from balance.errors import BadInput, choose, fold, quoted, spelling_in
from balance.registry import find_ruleset
from balance.scenario.forces import PLACEMENT, Block, Forces, unplaced
from balance.scenario.placing import Tabletop
from balance.scenario.schema import LONGEST, ObjectivePlace, Placement, outline_of, outlined
from balance.table import Zone

_RESERVED_SIDES = ("draw", "undecided", "")
_PLAYER = Setting("player", Player, None, "Who makes the side's choices. `usual` follows its tactic.", options=ON_TABLE)
UNIT_SETTINGS = {
    "count": Setting(
        "count", int, 1, f"How many figures. The limit is {MOST_FIGURES} a side.", low=0, high=MOST_FIGURES
    ),
    "points": Setting("points", float, None, "Your own price for one figure.", low=0),
}


@dataclass
class _Group:
    """One block of settings. `paths` gives the full name of each."""

    name: str
    paths: dict[str, str] = field(default_factory=dict)
    placement: Placement = field(default_factory=Placement)
    units: list["_Group"] = field(default_factory=list)


class Blueprint:
    """A setting's full name is its path in the file, and its default is the file's value."""

    def __init__(self, document: dict[str, Any], place: str) -> None:
        self.document, self.place = document, place
        self.outline = outline = outline_of(document, place)
        self.ruleset = ruleset = find_ruleset(outline.ruleset, f"{place}: ruleset")
        self.settings: dict[str, Setting] = {}
        self._given: dict[str, Any] = {}
        self._odds = oddsmaker_for(ruleset)

        self.tactics = dict(ruleset.tactics)
        self._first_tactic = next(iter(self.tactics), "")
        self._weights = _settings_of(type(self.tactics[self._first_tactic])) if self.tactics else {}
        is_taken = "player" in {**self._weights, **_settings_of(ruleset.side)}
        self.player = "choice_player" if is_taken else "player"  # what a side's `Player` is called
        for name, block in outline.tactics.items():
            self.tactics[spelling_in(self.tactics, name)] = self._tactic(name, block)
        weapons = {fold(each): each for each in (*map(one_name, outline.weapons), *ruleset.weapons)}
        self._names = {"weapons": tuple(weapons.values()), "conditions": tuple(map(one_name, outline.conditions))}
        self._rules = self._group("rules", outline.rules, self._known(ruleset.rules, [outline.rules]))
        if class_form(ruleset.rules).takes_stats:  # the game is the designer's own, so what the file says is written
            for path in self._given:
                self.settings[path] = dataclasses.replace(self.settings[path], mark="written")
        self._conditions = self._named("conditions", outline.conditions, ruleset.condition, {})
        self._weapons = self._named("weapons", outline.weapons, ruleset.weapon, ruleset.weapons)
        self._objectives = self._read_objectives()
        sizes = {
            name: Setting(
                name, float, float(usual), f"The table's {name}, in {ruleset.length_unit}.", low=1, high=LONGEST
            )
            for name, usual in zip(("width", "depth"), ruleset.table)
        }
        self._table = self._group("table", outline.table, sizes)
        self._check_names(outline.sides, "sides", _RESERVED_SIDES)
        if len(outline.sides) != 2:
            raise BadInput(
                f"{place}: sides: a game has two sides, not {len(outline.sides)}. Write [sides.red] and [sides.blue]."
            )
        self._sides = [self._side(f"sides.{name}", block) for name, block in outline.sides.items()]
        self.forces(outline.sides)

    def forces(self, sides: Mapping[str, dict[str, Any]]) -> Forces:
        """These two sides and the file's `[forces.NAME]` blocks, checked."""
        forces = Forces(sides, self.place, self._check_force)
        for name, block in self.outline.forces.items():
            forces.define(name, block, f"forces.{name}")
        return forces

    def _check_force(self, path: str, block: Mapping[str, Any]) -> None:
        scratch = copy.copy(self)  # so that the force's settings do not become the scenario's
        scratch.settings, scratch._given = {}, {}
        scratch._side(path, block)

    def scenario(self, values: Mapping[str, Any]) -> Scenario:
        """`values` are checked values by full name, and override the file's."""
        values = self._given | dict(values)
        size = _chosen(self._table, values)
        width, depth = (float(size.get(name, usual)) for name, usual in zip(("width", "depth"), self.ruleset.table))
        table = Tabletop(self.place, width, depth)
        first, second = (self._side_for(side, values, strip, table) for side, strip in zip(self._sides, table.strips()))
        terrain = [piece for n, each in enumerate(self.outline.terrain, 1) for piece in table.pieces(n, each)]
        profiles = _built(self.ruleset.objective, [group for _, group in self._objectives], values)
        objectives = (
            table.objectives(n, at, profiles[group.name]) for n, (at, group) in enumerate(self._objectives, 1)
        )
        rules = build(self.ruleset.rules, _chosen(self._rules, values))
        title, named = self.outline.title or self.place, self.ruleset.named_rules or {}
        return Scenario(
            title,
            rules,
            width,
            depth,
            tuple(terrain),
            (first, second),
            self._odds,
            named_rules=named,
            weapons={**self.ruleset.weapons, **_built(self.ruleset.weapon, self._weapons, values)},
            conditions=_built(self.ruleset.condition, self._conditions, values),
            objectives=tuple(each for twins in objectives for each in twins),
        )

    def _known(self, kind: type | None, blocks: Iterable[Mapping[str, Any]], *others: str) -> dict[str, Setting]:
        """The settings of a class. If it takes stats, so is every key of these blocks but the `others`."""
        known = {
            name: dataclasses.replace(each, known=self._names[each.among]) if isinstance(each, NamesSetting) else each
            for name, each in _settings_of(kind).items()
        }
        keys = [fold(key) for block in blocks for key in block] if kind and class_form(kind).takes_stats else []
        return known | {key: stat_setting(key) for key in keys if key.isidentifier() and key not in (*known, *others)}

    def _named(
        self, path: str, blocks: Mapping[str, Block], kind: type | None, standard: Mapping[str, Any]
    ) -> list[_Group]:
        """A block starts from the one that it is `like`, or from the ruleset's own of the same name."""
        if blocks and not kind:
            raise BadInput(f"{self.place}: {path}: {self.ruleset.name} has no {path} of your own. Remove them.")
        self._check_names([one_name(name) for name in blocks], path, ("", "none"))
        whole = {name: {k: v for k, v in values_of(each).items() if v is not None} for name, each in standard.items()}
        known, groups = self._known(kind, [*blocks.values(), *whole.values()], "like"), []
        for typed, block in blocks.items():
            name, like = spelling_in(whole, one_name(typed)), spelling_in(block, "like")
            base = name
            if like in block:
                base = choose(one_name(block[like]), whole, f"{self.place}: {path}.{name}.like", "name")
            own = self._read(f"{path}.{name}", {key: value for key, value in block.items() if key != like}, known)
            whole[name] = whole.get(base, {}) | own
            groups.append(self._group(f"{path}.{name}", whole[name], known))
        return groups

    def _read_objectives(self) -> list[tuple[ObjectivePlace, _Group]]:
        places, blocks = [], {}
        for number, block in enumerate(self.outline.objectives, 1):
            where = {key: value for key, value in block.items() if fold(key) in ObjectivePlace.model_fields}
            places.append(outlined(ObjectivePlace, where, f"{self.place}: objectives #{number}"))
            name = places[-1].name or str(number)
            blocks[f"{name}_{number}" if name in blocks else name] = {k: v for k, v in block.items() if k not in where}
        return list(zip(places, self._named("objectives", blocks, self.ruleset.objective, {})))

    def _read(self, path: str, block: Mapping[str, Any], known: Mapping[str, Setting]) -> dict[str, Any]:
        values = {}
        for key, value in block.items():
            name = choose(key, known, f"{self.place}: {path}", "setting")
            if name in values:
                raise BadInput(f"{self.place}: {path}: '{name}' is given twice. Keep one.")
            try:
                values[name] = known[name].read(value, f"{self.place}: {path}.{key}")
            except BadInput as error:
                built_in = [each for each in known if not isinstance(known[each], StatSetting)]
                for near in () if name in built_in else resembled(name, built_in):
                    raise BadInput(f"{error} Did you mean '{near}'?") from None
                raise
        return values

    def _group(self, path: str, block: Mapping[str, Any], known: Mapping[str, Setting]) -> _Group:
        given, group = self._read(path, block, known), _Group(path.rpartition(".")[2])
        for name, declared in known.items():
            group.paths[name] = full = f"{path}.{name}"
            self.settings[full] = dataclasses.replace(declared, name=full, default=given.get(name, declared.default))
        self._given |= {group.paths[name]: value for name, value in given.items()}
        return group

    def _tactic(self, name: str, block: Mapping[str, Any]) -> Any:
        if not self.tactics:
            raise BadInput(f"{self.place}: tactics: {self.ruleset.name} has no tactics. Remove them.")
        like = Setting("like", str, options=tuple(self.tactics))
        given = self._read(f"tactics.{name}", block, {"like": like, **self._weights})
        # Files that are older than the trained tactic may have one of that name, which was built on the first.
        base = given.pop("like", "" if fold(name) == STRONG else name)
        return _reweighted(self.tactics.get(base) or self.tactics[self._first_tactic], given)

    def _side(self, path: str, block: Mapping[str, Any]) -> _Group:
        known = dict(_settings_of(self.ruleset.side))
        units = {key: value for key, value in block.items() if isinstance(value, dict)}
        if units and not self.ruleset.unit:
            raise BadInput(
                f"{self.place}: {path}.{next(iter(units))}: {self.ruleset.name} has no units. Remove this table."
            )
        self._check_names(units, path, ("",))
        if self.tactics:
            tactic = Setting("tactic", str, self._first_tactic, "How the side plays.", options=tuple(self.tactics))
            # A weight has no default of its own: it follows the tactic unless it is given.
            known |= {"tactic": tactic} | {n: dataclasses.replace(w, default=None) for n, w in self._weights.items()}
        known[self.player] = dataclasses.replace(_PLAYER, name=self.player)
        side = self._placed(path, {key: value for key, value in block.items() if key not in units}, known)
        forces = [*self.outline.sides.values(), *self.outline.forces.values(), block]
        every = [unit for force in forces for unit in force.values() if isinstance(unit, dict)]
        profile = UNIT_SETTINGS | self._known(self.ruleset.unit, every, *UNIT_SETTINGS, *PLACEMENT)
        side.units = [self._placed(f"{path}.{key}", unit, profile) for key, unit in units.items()]
        return side

    def _placed(self, path: str, block: Mapping[str, Any], known: Mapping[str, Setting]) -> _Group:
        where = {key: value for key, value in block.items() if fold(key) in PLACEMENT}
        for key in block:
            choose(key, [*known, *PLACEMENT], f"{self.place}: {path}", "setting")
        group = self._group(path, unplaced(block), known)
        group.placement = outlined(Placement, where, f"{self.place}: {path}")
        return group

    def _check_names(self, names: Iterable[str], path: str, reserved: tuple[str, ...]) -> None:
        taken = set(reserved)
        for name in names:
            if fold(name) in taken or "." in name:
                cause = "has a dot, which would split it in a setting" if "." in name else "is taken"
                raise BadInput(f"{self.place}: {path}: the name {quoted(name)} {cause}. Choose another.")
            taken.add(fold(name))

    def _side_for(self, group: _Group, values: Mapping[str, Any], strip: Zone, table: Tabletop) -> Side:
        path, chosen = f"sides.{group.name}", _chosen(group, values)
        zone = table.zone(group.placement, strip, path)
        units = []
        for unit in group.units:
            profile = _chosen(unit, values)
            own = table.zone(unit.placement, zone, f"{path}.{unit.name}")
            declared = _settings_of(self.ruleset.unit)
            fields = {name: value for name, value in profile.items() if name in declared or name not in UNIT_SETTINGS}
            made = build(self.ruleset.unit, fields) if self.ruleset.unit else None
            units.append(Unit(unit.name, profile.get("count", 1), made, own, profile.get("points")))
        if (figures := sum(unit.count for unit in units)) > MOST_FIGURES:
            raise BadInput(
                f"{self.place}: {path}: {figures:,} figures are past the limit of {MOST_FIGURES} a side. Use fewer."
            )
        tactic = self.tactics.get(chosen.get("tactic", self._first_tactic))
        weights = {name: value for name, value in chosen.items() if name in self._weights}
        options = build(self.ruleset.side, chosen) if self.ruleset.side else None
        player = chosen.get(self.player, values.get(ALL_PLAYERS, Player.USUAL))
        return Side(group.name, options, _reweighted(tactic, weights), zone, tuple(units), player)


def _settings_of(group: type | None) -> Mapping[str, Setting]:
    return class_form(group).settings if group else {}


def _built(kind: Any, groups: list[_Group], values: Mapping[str, Any]) -> dict[str, Any]:
    return {group.name: build(kind, _chosen(group, values)) for group in groups}


def _reweighted(tactic: Any, weights: dict[str, Any]) -> Any:
    return build(type(tactic), values_of(tactic) | weights) if weights else tactic


def _chosen(group: _Group, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: values[path] for name, path in group.paths.items() if values.get(path) is not None}
