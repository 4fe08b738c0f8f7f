"""`explore`: sliders and menus with a live chart, for a notebook."""

from typing import Annotated, Any

from balance.engine.sampling.options import Sampling
from balance.errors import BadInput
from balance.interface import Argument
from balance.subjects import Settings, open_grid


def explore(
    subject: Any,
    settings: Settings = None,
    *,
    outcome: Annotated[Any, Argument("Chart this outcome, field or column alone.")] = None,
    seed: Annotated[int | None, Argument("The seed of sampled charts. Default: 1.")] = None,
    threads: int | None = None,
    **keywords: Any,
) -> Any:
    """A control for each setting, beside a chart that follows them. Make it the last line of a notebook's cell.

    A setting given one value starts there, and one given several goes along the chart.

    >>> balance.explore("starship.fight", stat=range(1, 7))
    """
    try:
        from balance.publish.explore.widget import ExploreWidget
    except ModuleNotFoundError as error:
        if error.name != "ipywidgets":
            raise
        raise BadInput("explore needs ipywidgets. Install it with: pip install ipywidgets") from None
    grid = open_grid(subject, settings, keywords)
    return ExploreWidget(grid, Sampling.read(None, None, 1 if seed is None else seed, threads), outcome)
