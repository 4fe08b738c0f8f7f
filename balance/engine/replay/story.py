"""One game of a run, played again in Python and told roll by roll."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from balance.contract.settings import spelled
from balance.dice.narrator import Line, Narrator, PromptedDice
from balance.dice.stream import OutOfDraws
from balance.engine.faults import rule_failed
from balance.engine.outcomes import UNDECIDED_NAME
from balance.engine.play import Play
from balance.engine.replay.lookup_narrator import LookupNarrator
from balance.engine.sampling.lookup import Lookups, call_key

_LINES_OF_AN_ENDLESS_GAME = 40


@dataclass(frozen=True)
class Story:
    lines: list[Line]
    row: dict[str, Any]  # the same as this game's row of the run; only `game` if the rule failed
    failure: str = ""


def tell(play: Play, seed: int, game: int, listen: Callable[[Narrator, tuple[Any, ...]], None] | None = None) -> Story:
    """`listen` is given the dice and the game's arguments before play, to attach listeners."""
    play.outside_state.before_play(play.name)
    dice = _narrator(play, seed, game)
    dice.random_players = play.players.random
    arguments = play.fresh_arguments()
    if listen:
        listen(dice, arguments)
    try:
        words = play.in_python(dice, arguments)
    except OutOfDraws:
        ending = Line(f"… and so on. After {play.budget:,} draws of the dice the game is undecided.")
        row = dict.fromkeys(play.shape.names, UNDECIDED_NAME)
        return Story([*dice.lines[:_LINES_OF_AN_ENDLESS_GAME], ending], {"game": game} | row)
    except Exception as error:
        dice.flush()
        return Story(dice.lines, {"game": game}, str(rule_failed(play, error)))
    finally:
        play.outside_state.after_play()
    dice.flush()
    row = {field.name: field.label(word) for field, word in zip([*play.shape.fields, *play.measures], words)}
    ending = Line(", ".join(f"{name.capitalize()}: {spelled(row[name])}" for name in play.shape.names))
    return Story([*dice.lines, ending], {"game": game} | row)


def _narrator(play: Play, seed: int, game: int) -> Narrator:
    if play.players.think:
        from balance.engine.sampling.thinking_runner import ThinkingRunner

        return _Prompted(ThinkingRunner(play, compiled=False).decisions(seed, game), seed, game, play.budget)
    whole = Lookups().whole(play)
    tables = {(play.rule.function, call_key(play.arguments)): whole} if whole else Lookups().within(play)
    return LookupNarrator(tables, seed, game, play.budget)


class _Prompted(PromptedDice, Narrator):
    """Tells a game whose choices are made already."""
