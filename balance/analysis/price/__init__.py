"""What each unit and upgrade is worth in points."""

import math
from typing import Annotated, Any

import pandas as pd

from balance import messages
from balance.analysis import trained
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.scores import seat_scores
from balance.analysis.frames import grid_frame
from balance.analysis.price import stages
from balance.analysis.price.random_forces import Arena, Market
from balance.analysis.price.verdict import doubt, to_limit, verdict
from balance.analysis.price.wares import Wares
from balance.errors import BadInput
from balance.interface import Argument
from balance.subjects import Settings, open_grid
from balance.subjects.scenario import ScenarioSubject

_TRAINING_PAIRS = 40
_COLUMNS = ("item", "points", "ci_low", "ci_high", "listed", "flag")


def price(
    subject: Any,
    settings: Settings = None,
    *,
    base: Annotated[
        Any, Argument("The unit that sets the scale. Default: the commonest, at its own points or 10.", "UNIT[=POINTS]")
    ] = None,
    upgrade: Annotated[
        Settings,
        Argument(
            "A change, a stat (for a point of it), a weapon, or `none`. Default: up to two for the base unit.",
            "UNIT.FIELD[=VALUES]",
            repeats=True,
        ),
    ] = None,
    outcome: Annotated[Any, Argument("Fit the prices to win, loss or margin instead of the score.", "NAME")] = None,
    trained_play: bool = False,
    training_games: int | None = None,
    games: Annotated[
        int | None, Argument("The games to fit prices to; other stages add as many. Default: 60000.", "N")
    ] = None,
    precision: Annotated[float | None, Argument("Play until each price is within this many points.", "P")] = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """What each unit or upgrade is worth in points.

    It plays random forces, fits the prices, checks them on fresh forces and looks for the strongest force they allow.

    $ balance price daring_do/skirmish --base troopers=10 --upgrade troopers.armour=heavy

    >>> balance.price("daring_do/skirmish", base="troopers=10", upgrade={"troopers.armour": ["medium", "heavy"]})
    """
    grid = open_grid(subject, settings, keywords, option=trained.OPTION)
    if any(len(axis.lines) > 1 for axis in grid.axes):
        raise BadInput("--rows-from: `price` takes one row of a sheet at a time. Pick it with --where COLUMN=VALUE.")
    if len(grid) > 1:
        raise BadInput(f"{grid.varying[0]}: `price` takes one value for each setting. Ask once for each.")
    point, subject = next(iter(grid)), grid.subject
    play = grid.play(point)
    if not (isinstance(subject, ScenarioSubject) and subject.ruleset.unit):
        raise BadInput(f"{grid.subject.name} has no units to price. Give a scenario that has some: see `balance list`.")
    scenario = subject.blueprint.scenario(grid.values(point))
    first, second = seat_scores(subject, play, outcome)
    if first[1:] == second[1:]:
        raise BadInput(
            f"--outcome {outcome}: the {first.score.title} is the same for both forces, so it cannot price either. "
            "Give win, loss or margin."
        )
    wares = Wares(subject, scenario, base, upgrade)
    scenario = wares.scenario
    coach = trained.coach_for([subject], keywords, trained_play, training_games)
    with Evaluator.read(games, precision, seed, threads, exact=False, default_games=stages.USUAL_GAMES) as evaluator:
        if coach:
            coach.plan(1, play, evaluator)
        arena, width = Arena(wares, subject, [scenario], evaluator.sampler), evaluator.sampling.precision
        schedule = stages.Schedule(stages.USUAL_GAMES // 4 if width else evaluator.sampling.games, len(wares.items))
        price_list = stages.fitted(arena, schedule, outcome, width or math.inf)
        if coach:
            untrained, market = price_list, Market(wares, price_list.figure_points, arena.chance)
            fights = [scenario, *arena.playable(market.pairs(_TRAINING_PAIRS))]
            with coach.at_work():
                adapted = [coach.for_all(play, fights, number) for number in range(coach.trainings)]
            played, arena = arena.games, Arena(wares, subject, adapted, evaluator.sampler)
            # More games cannot narrow training's own luck, so it gets those that gave the precision untrained.
            schedule = stages.Schedule(played, len(wares.items)) if width else schedule
            price_list = stages.fitted(arena, schedule, outcome, math.inf)
        if width:
            schedule = stages.Schedule(min(arena.games, stages.USUAL_GAMES), len(wares.items))
        market = Market(wares, price_list.figure_points, arena.chance)
        check, strongest = stages.checked(arena, schedule, market), stages.strongest(arena, schedule, market)
    if faults := arena.faults:
        messages.note(f"Pairs of forces left out, as they could not be set up: {len(faults):,}. {faults[0]}")

    flaw = doubt(price_list, check, bool(coach))
    frame = grid_frame(
        grid,
        [(*point, line.item, *line.points[:3], line.listed, "" if flaw else line.flag) for line in price_list.lines],
        _COLUMNS,
        "price",
        **evaluator.facts,
        games=arena.games,
        fitted_to=first.score.title,
        base=wares.items[price_list.base].name,
        base_points=price_list.base_points,
        upgrades=[item.name for item in wares.items if item.upgrades is not None],
        check={name: each.named("distance") for name, each in check._asdict().items()},
        strongest=strongest
        and {
            "force": {item.name: count for item, count in price_list.counts(strongest.force)},
            "points": float(strongest.force @ market.prices),
            "budget": market.budget,
            **strongest.score.named("score"),
        },
        sound=not flaw,
        limit=[item.name for item in to_limit(price_list, strongest)],
        percent=[],
        verdict=verdict(price_list, check, strongest, market.budget, flaw, bool(coach)),
    )
    if coach:
        before, after = (
            [line.points._replace(games=arena.games) for line in each.lines] for each in (untrained, price_list)
        )
        names = [f"the price of {line.item}" for line in price_list.lines]
        finding, said = trained.of_estimates(names, before, after, is_share=False), frame.attrs["verdict"]
        trained.note_on(frame, coach, finding, "points", [each.value for each in before])
        frame.attrs["verdict"] = f"{said} {finding[1]}"  # after any force to limit
    return frame
