"""Says what a designer has written that cannot have any effect, lest a slip go unseen."""

from collections.abc import Iterator, Set

from balance.contract import BadInput, Scenario
from balance.contract.settings import class_form
from balance.contract.stats import OTHER_NAMES, SHORT_NAMES, check_unread, remark
from balance.rulesets.wargame.naming import OF_UNIT, OF_WEAPON, Referent
from balance.rulesets.wargame.reading import Design, Interpretation
from balance.rulesets.wargame.rules import (
    ConditionProfile,
    Profile,
    Rules,
    Shock,
    StrikeBack,
    TurnOrder,
    Victory,
    WeaponProfile,
)
from balance.table import Terrain

_OTHER_WORDS = {
    **SHORT_NAMES,
    **OTHER_NAMES,
    **dict.fromkeys(("h", "health", "hits", "hit_points", "life", "lives", "hull"), "wounds"),
    **dict.fromkeys(("speed", "spd", "sp", "mov", "pace"), "move"),
    **dict.fromkeys(("men", "troops", "figs", "minis", "unit_size", "squad_size", "model_count", "amount"), "count"),
}


def check_design(scenario: Scenario, design: Design, reading: Interpretation) -> None:
    read = {each.stat for each in reading.meanings if each.is_stat}
    units = [(f"sides.{side.name}.{unit.name}", unit.profile) for side in scenario.sides for unit in side.units]
    for kind, owners in (
        (Rules, [("rules", design.rules)]),
        (Profile, units),
        (WeaponProfile, [(f"weapons.{name}", each) for name, each in design.weapons]),
        (ConditionProfile, [(f"conditions.{name}", each) for name, each in design.conditions]),
    ):
        built_in = [*class_form(kind).settings, *["count", "points", "size"] * (kind is Profile)]
        for place, owner in owners:
            _check_names(place, owner.stats.keys(), read, kind is Profile)
        check_unread({name: place for place, each in owners[::-1] for name in each.stats if name not in read}, built_in)
    for text in (*reading.remarks, *_idle_rules(scenario, design, reading)):
        remark(text)


def _check_names(place: str, stats: Set[str], read: Set[str], is_unit: bool) -> None:
    for name in sorted(stats):
        if name in (*OF_UNIT, *OF_WEAPON) or (name in ("squad", "base", "move_or_fire") and name not in read):
            whose = "a weapon" if name in (*OF_WEAPON, "move_or_fire") else "a unit"
            raise BadInput(f"{place}.{name}: '{name}' is built in, and only {whose} can give it. Move it there.")
        if is_unit and name not in read and (meant := _OTHER_WORDS.get(name)):
            raise BadInput(
                f"{place}.{name}: no roll reads the stat '{name}'. If it is the unit's {meant}, call it so, or add "
                f'column = "{name}={meant}" beside `sheet`. If not, remove it, or put # before its heading.'
            )


def _idle_rules(scenario: Scenario, design: Design, reading: Interpretation) -> Iterator[str]:
    book, rules = reading.book, design.rules.procedure
    has_cover = any(each.kind != Terrain.OBSTACLE for each in scenario.terrain)
    if has_cover and book.shoot.given and all(each.name != "cover" or each.is_stat for each in reading.meanings):
        yield "No roll reads `cover`, so the table's cover protects nobody."
    survives_a_shock = any(
        each.size > 1 or rules.morale_when == Shock.HIT or (each.wounds > 1 and rules.morale_when == Shock.WOUND)
        for each in book.kinds
    )
    if book.morale.given and not (survives_a_shock or rules.panic_range):
        yield "No squad is left to test its morale after a loss. For lone figures, give a `panic_range`."
    answers = rules.strike_back != StrikeBack.NEVER or rules.turn_order == TurnOrder.SIMULTANEOUS
    if Referent("charged", of_target=True, is_stat=False) in reading.meanings and not answers:
        yield "`target.charged` is always 0, since no squad answers a charge as it is made. Give a `strike_back`."
    if book.failed_morale and not book.morale.given:
        yield "With no `morale` under [rules], `failed_morale` has no effect."
    if book.initiative.given and rules.turn_order != TurnOrder.INITIATIVE:
        yield 'The `initiative` roll is made only with turn_order = "initiative".'
    if scenario.objectives and book.victory not in (Victory.OBJECTIVES, Victory.CARRY):
        yield f"The objectives play no part, since `victory` is {book.victory.name.lower()}."
    caused = {*design.rules.failed_morale, *(name for _, weapon in design.weapons for name in weapon.inflicts)}
    for name in [name for name, _ in design.conditions if name not in caused]:
        yield f"Nothing brings the condition '{name}'. Name it in a weapon's `inflicts`, or in `failed_morale`."
    unpriced = [unit.name for side in scenario.sides for unit in side.units if unit.points is None]
    if book.victory == Victory.POINTS and 0 < len(unpriced) < sum(len(side.units) for side in scenario.sides):
        yield f"These units have no `points`, and count for the average of the others: {', '.join(unpriced)}."
