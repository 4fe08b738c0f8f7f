"""Who plays at one point of a subject, and where in its rule the choices lie."""

from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any, NamedTuple

from balance.dice import Rule
from balance.dice.choices import MOST_PLAYERS, Player
from balance.engine.inspection.fingerprint import own_functions
from balance.engine.inspection.outside_names import instructions, line_of

DEFAULT_EFFORT = 1000


class Site(NamedTuple):
    """A line that calls `dice.choose`, in the function of this name; or a whole game's menu."""

    name: str
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.name}, line {self.line}" if self.file else self.name


class Ban(NamedTuple):
    """An option that one player may not take at one site, unless it is the only one."""

    site: int
    player: int
    option: int  # as a word


@dataclass(frozen=True)
class Players:
    sites: tuple[Site, ...] = ()
    kinds: tuple[Player, ...] = (Player.USUAL,) * MOST_PLAYERS  # by seat
    seats: int = 0  # that trial games showed
    returns_winner: bool = False
    effort: int = DEFAULT_EFFORT  # the most games that `lookahead` plays on for each option
    aim: str | None = None  # the outcome to play for, if it is not the usual score
    ban: Ban | None = None

    @property
    def think(self) -> bool:
        """Whether more is needed than the dice's own `usual` and `random`."""
        return max(self.kinds) > Player.USUAL or self.ban is not None

    @property
    def random(self) -> int:
        """A bit for each seat whose player is `random`."""
        return sum((kind is Player.RANDOM) << seat for seat, kind in enumerate(self.kinds))


NO_CHOICES = Players()


def sites_of(rule: Rule[..., Any]) -> tuple[Site, ...]:
    found = {Site(each.__name__, *place) for each in own_functions(rule) for place in _calls(each.__code__, "choose")}
    return tuple({(site.file, site.line): site for site in sorted(found)}.values())


def asks_dice_to(method: str, rule: Rule[..., Any]) -> bool:
    """Whether the designer's own code calls this method."""
    return any(_calls(each.__code__, method) for each in own_functions(rule))


def _calls(code: CodeType, method: str) -> list[tuple[str, int]]:
    steps = [step for step in instructions(code) if step.opname in ("LOAD_ATTR", "LOAD_METHOD")]
    return [(code.co_filename, line_of(step)) for step in steps if step.argval == method]


def site_at(sites: tuple[Site, ...], file: str, line: int) -> int:
    """The number of the site of a call that is made on this line, which may be a later line of the same call."""
    distances = [(each.file != file, each.line > line, abs(each.line - line)) for each in sites]
    return distances.index(min(distances)) if sites else 0


def chooser_of(frame: FrameType | None) -> FrameType:
    """The frame that called `dice.choose`, from one inside that call."""
    while frame and frame.f_back and frame.f_globals.get("__name__", "").startswith("balance."):
        frame = frame.f_back
    assert frame
    return frame
