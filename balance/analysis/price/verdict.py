"""What pricing found, in plain words."""

import math

from balance.analysis.price.items import Item
from balance.analysis.price.price_list import TOO_CHEAP, TOO_DEAR, PriceList
from balance.analysis.price.stages import Check, Strongest
from balance.engine.sampling.intervals import Z
from balance.wording import SCRIPTED, counted, estimated, listed, number, sentences, shortlist

RUNAWAY = 0.9  # a score that no price list will mend
_BULK = 0.3  # of a force's points


def doubt(prices: PriceList, check: Check, is_trained: bool) -> str:
    """Why these prices cannot judge the designer's own, and what to do. Nothing if they can."""
    if bargains := prices.bargains():
        said, points = bargains[0]
        cost = f"{number(points.value)} points ({number(points.low)} to {number(points.high)})"
        more = f" So it is with {counted(len(bargains) - 1, 'other')}." * (len(bargains) > 1)
        if points.high >= 0:
            fix = f"It may be noise, so give more --games. If it stays below nothing, {_wasted(is_trained)}"
        else:
            fix = f"It is beyond noise, and {_wasted(is_trained)}"
        return f"{said}, and yet costs {cost}.{more} That is no price to use. {fix}"
    ours, heads = check
    if heads.value - ours.value <= math.hypot(ours.margin, heads.margin) / Z:
        return (
            "they do no better than counting heads. Either the figures are worth much the same, or forces counter each "
            "other in a way that no price can say, or it needs more --games."
        )
    return ""


def _wasted(is_trained: bool) -> str:
    if is_trained:
        return "even the trained players may be wasting the advantage, or a rule punishes it: read a `replay`."
    return "the untrained players may be wasting the advantage: try --trained, or read a `replay`."


def _below_nothing(prices: PriceList, is_trained: bool) -> str:
    """Of upgrades that the ruleset cannot tell from drawbacks, which rightly cost less than nothing."""
    names = [
        item.name
        for number, (item, line) in enumerate(zip(prices.wares.items, prices.lines))
        if item.upgrades is not None
        and line.points.high < 0
        and not (prices.wares.outclasses(item.upgrades, number) or prices.wares.outclasses(number, item.upgrades))
    ]
    said = f"The price is clearly below nothing for {shortlist(names)}. Unless that is a drawback,"
    return f"{said} it is no price to use, and {_wasted(is_trained)}" if names else ""


def verdict(
    prices: PriceList, check: Check, strongest: Strongest | None, budget: float, doubt: str, is_trained: bool
) -> str:
    """A force that the prices cannot hold comes first, and then any `doubt`, which takes the place of the flags."""
    opening, force = "", _strongest(prices, strongest, budget)
    if items := to_limit(prices, strongest):
        opening, force = sentences("Points alone cannot balance this game.", force, _limit(prices, items)), ""
    refusal = f"These prices give no verdict, since {doubt}" if doubt else ""
    refusal = sentences(refusal, _below_nothing(prices, is_trained))
    return sentences(opening, refusal, _scale(prices), _check(check), force, SCRIPTED, "" if doubt else _flags(prices))


def to_limit(prices: PriceList, strongest: Strongest | None) -> list[Item]:
    """What a force that wins nearly always is mostly made of."""
    if not strongest or strongest.score.value < RUNAWAY:
        return []
    spent = strongest.force * prices.figure_points.clip(1e-9)
    bulk = [each for each in (-spent).argsort(kind="stable") if spent[each] >= min(_BULK * spent.sum(), spent.max())]
    return [prices.wares.items[each] for each in bulk]


def _limit(prices: PriceList, items: list[Item]) -> str:
    usual = [f"{number(each.fielded)} × {each.name}" for each in items if each.fielded]
    return f"Limit how many of {listed(_called(prices, each) for each in items)} a force may take" + (
        f": a side in this scenario has {listed(usual)}." if usual else "."
    )


def _called(prices: PriceList, item: Item) -> str:
    unit = item.name if item.upgrades is None else prices.wares.items[item.upgrades].name
    return item.name.replace(f"{unit}.", f"{unit} with ", 1)


def _scale(price_list: PriceList) -> str:
    items = price_list.wares.items
    scale = f"Prices are for one figure, with {items[price_list.base].name} at {price_list.base_points:g} points"
    if price_list.base == price_list.wares.base:
        return f"{scale}."
    return f"{scale}, because {items[price_list.wares.base].name} adds too little to measure and cannot be the base."


def _check(check: Check) -> str:
    ours, heads = (estimated(each.mapped(lambda lead: 0.5 + lead), True) for each in check)
    return (
        f"Of two fresh forces that cost the same by these prices, the stronger scores {ours} on average. "
        f"Of two that only have as many figures, it scores {heads}."
    )


def _strongest(price_list: PriceList, strongest: Strongest | None, budget: float) -> str:
    if not strongest:
        return "None of the contenders for the strongest force could be set up."
    parts = []
    for item, count in price_list.counts(strongest.force):
        split = f" (in {item.units(count)} units)" if item.unit_size > 1 and item.units(count) > 1 else ""
        parts.append(f"{count} × {_called(price_list, item)}{split}")
    doubt = ", and so is not clearly better than they are" * (strongest.score.favoured != 0)
    return (
        f"The strongest force found for {budget:,.{0 if budget >= 100 else 1}f} points is {listed(parts)}, "
        f"which scores {estimated(strongest.score, True)} against others{doubt}."
    )


def _flags(price_list: PriceList) -> str:
    others = [n for n, item in enumerate(price_list.wares.items) if item.listed is not None and n != price_list.base]
    if not others:
        return ""
    flagged = {flag: [line.item for line in price_list.lines if line.flag == flag] for flag in (TOO_DEAR, TOO_CHEAP)}
    clauses = [f"{flag.removeprefix('costs ')} for {shortlist(names)}" for flag, names in flagged.items() if names]
    if not clauses:
        return "None of your own points is clearly off."
    base = price_list.wares.items[price_list.base].name
    one_way = len(others) > 1 and any(len(names) == len(others) for names in flagged.values())
    hint = f", so it may be {base} that has the wrong price" * one_way
    return f"Beside {base}, your own points ask {', and '.join(clauses)}{hint}."
