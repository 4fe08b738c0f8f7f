"""What pricing found, in plain words."""

from balance.analysis.price.price_list import TOO_CHEAP, TOO_DEAR, PriceList
from balance.analysis.price.stages import Check, Strongest
from balance.wording import SCRIPTED, estimated, listed, sentences, shortlist


def verdict(prices: PriceList, check: Check, strongest: Strongest | None, budget: float) -> str:
    return sentences(_scale(prices), _check(check), _strongest(prices, strongest, budget), SCRIPTED, _flags(prices))


def _scale(price_list: PriceList) -> str:
    items = price_list.wares.items
    scale = f"Prices are for one figure, with {items[price_list.base].name} at {price_list.base_points:g} points"
    if price_list.base == price_list.wares.base:
        return f"{scale}."
    return f"{scale}, because {items[price_list.wares.base].name} adds too little to measure and cannot be the base."


def _check(check: Check) -> str:
    ours, heads = check
    worse = " Here the prices do no better than counting heads." * (ours.value >= heads.value)
    return (
        f"Fresh forces matched by these points are on average {estimated(ours, True)} from an even score, "
        f"and those matched by head count {estimated(heads, True)}.{worse}"
    )


def _strongest(price_list: PriceList, strongest: Strongest | None, budget: float) -> str:
    if not strongest:
        return "None of the contenders for the strongest force could be set up."
    items, parts = price_list.wares.items, []
    for name, count in price_list.counts(strongest.force).items():
        item = next(each for each in items if each.name == name)
        unit = name if item.upgrades is None else items[item.upgrades].name
        split = f" (in {item.units(count)} units)" if item.unit_size > 1 and item.units(count) > 1 else ""
        parts.append(f"{count} × {name.replace(f'{unit}.', f'{unit} with ', 1)}{split}")
    force = listed(parts)
    doubt = ", and so is not clearly better than they are" * (strongest.score.favoured != 0)
    return (
        f"The strongest force found for {budget:,.{0 if budget >= 100 else 1}f} points is {force}, "
        f"which scores {estimated(strongest.score, True)} against others{doubt}."
    )


def _flags(price_list: PriceList) -> str:
    others = [n for n, item in enumerate(price_list.wares.items) if item.listed is not None and n != price_list.base]
    if not others:
        return ""
    flagged = {flag: [line.item for line in price_list.lines if line.flag == flag] for flag in (TOO_DEAR, TOO_CHEAP)}
    words = {TOO_DEAR: "too much", TOO_CHEAP: "too little"}
    clauses = [f"{words[flag]} for {shortlist(names)}" for flag, names in flagged.items() if names]
    if not clauses:
        return "None of your own points is clearly off."
    base = price_list.wares.items[price_list.base].name
    one_way = len(others) > 1 and any(len(names) == len(others) for names in flagged.values())
    hint = f", so it may be {base} that has the wrong price" * one_way
    return f"Beside {base}, your own points ask {', and '.join(clauses)}{hint}."
