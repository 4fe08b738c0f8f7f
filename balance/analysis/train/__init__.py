"""Strong weights for a scenario's tactics, and how far they can still be beaten."""

import os
import textwrap
from typing import Annotated, Any

import pandas as pd

from balance import files, messages, wording
from balance.analysis.frames import grid_frame
from balance.analysis.train import verdict
from balance.analysis.train.league import self_play
from balance.analysis.train.ring import Ring, training_seed
from balance.analysis.train.saving import block_text, with_blocks
from balance.analysis.train.sides import given_weights, learners_in, trainable
from balance.contract.settings import Setting, plain, spelled, values_of
from balance.dice.choices import Player
from balance.engine.sampling.options import Sampling
from balance.engine.sampling.sampler import Sampler
from balance.errors import BadInput, quoted
from balance.interface import Argument, Shell
from balance.subjects import Settings, open_grid
from balance.version import __version__

DEFAULT_GAMES = 300_000
_GAMES = Setting("games", int, low=2000, high=10**9)
_TRIAL = 0.2  # of the games


@Shell(charted=False)
def train(
    subject: Any,
    settings: Settings = None,
    *,
    out: Annotated[
        str | os.PathLike[str] | None,
        Argument("Write the tactic to this .toml file, or add it to a scenario. Or save the table, as .csv.", "FILE"),
    ] = None,
    name: Annotated[str, Argument("What to call the tactic.", "NAME")] = "trained",
    shared: Annotated[bool, Argument("Train one tactic for both sides, even if their forces differ.")] = False,
    games: Annotated[int | None, Argument("How many games to play in all. Default: 300,000.", "N")] = None,
    seed: int | None = None,
    threads: int | None = None,
    **keywords: Any,
) -> pd.DataFrame:
    """Find strong weights by self-play, and say how far they can still be beaten.

    It starts from the scenario's tactics. Sides with the same forces share a tactic, and otherwise each gets its own.
    A weight that is given for a side stays as it is.

    $ balance train duel/treasure hit_on=9 --games 20000 --out strong.toml

    >>> balance.train("duel/treasure", hit_on=9, games=20_000, seed=1)
    """
    grid = open_grid(subject, settings, keywords)
    game, point = trainable(grid.subject, "train"), grid.only_point("train")
    values, total = grid.values(point), _GAMES.read(DEFAULT_GAMES if games is None else games, "--games")
    scenario, held = game.blueprint.scenario(values), given_weights(game, values)
    learners = learners_in(game, scenario, held, bool(shared))
    if all(side.player is Player.RANDOM for side in scenario.sides):
        raise BadInput(f"{game.name}: both sides play at random, and so learn nothing. Make one player `usual`.")
    if not any(each.space for each in learners):
        raise BadInput(
            f"{game.name}: every weight is given, which leaves none to train. Move them to a [tactics.NAME]."
        )
    if shared and len(learners) > 1:
        first, second = (each.space.fixed for each in learners)
        apart = sorted(key for key in first | second if first.get(key, ...) != second.get(key, ...))
        raise BadInput(
            "--shared: the sides have different weights or players, which training leaves as they are "
            f"({wording.shortlist(apart, 3)}). Give both the same, or leave out --shared."
        )
    sides = [""] if len(learners) == 1 else list(game.seats.names)
    names = [_checked(name) + (side and f"_{side}") for side in sides]
    path = None if out is None else files.destination(out, "--out", (".toml",))
    if path:
        with_blocks(path, game.ruleset.name, {each: block_text(each, {}, [""]) for each in names})
    sampling = Sampling.read(total, None, seed, threads)

    with messages.progress(total) as advance, Sampler(training_seed(sampling.seed), sampling.threads, advance) as dice:
        ring = Ring(game, [scenario], dice)
        self_play(ring, learners, round(total * (1 - _TRIAL)))
        trials = verdict.trials(ring, learners, total * _TRIAL)

    chosen = [f"sides.{side}.tactic" for side in game.seats.names]
    starts = [values.get(each, game.settings[each].default) for each in chosen][: len(learners)]
    said = [verdict.told(*each) for each in zip(trials, names, starts[::-1], sides, sides[::-1])]
    stalling = verdict.stalling(trials[0].timed_out, trials[0].timed_out_before)
    weights = [{key: plain(it) for key, it in values_of(each.tactic).items() if it is not None} for each in learners]
    if path:
        asked = " ".join([game.name, *(f"{column}={spelled(value)}" for column, value in zip(grid.columns, point))])
        asked += "".join(f" --plugin {each.name}" for each in game.plugins)
        asked += f"{' --shared' * bool(shared)} --games {total} --seed {sampling.seed}"
        blocks = {
            each: block_text(each, own, [f"{__version__}.", f"balance train {asked}", *textwrap.wrap(words, 116)])
            for each, own, words in zip(names, weights, said)
        }
        content = with_blocks(path, game.ruleset.name, blocks)
        with files.replacing(path) as temporary:
            temporary.write_bytes(content)
        messages.note(_how_to_use(path, game.seats.names, names))
    rows = [
        (*point, f"{side}.{key}" if side else key, it) for side, own in zip(sides, weights) for key, it in own.items()
    ]
    facts = {"seed": sampling.seed, "games": total, "tactics": verdict.facts(names, trials)}
    closing = wording.sentences(*said, stalling)
    return grid_frame(grid, rows, ("weight", "value"), "train", verdict=closing, **facts)


def _checked(name: Any) -> str:
    if not isinstance(name, str) or not name.replace("_", "").replace("-", "").isalnum():
        raise BadInput(f"--name: {quoted(name)} will not do. Give one word, such as strong.")
    return files.composed(name)


def _how_to_use(path: Any, sides: tuple[str, ...], names: list[str]) -> str:
    blocks = wording.listed(f"[tactics.{each}]" for each in names)
    chosen = " ".join(f"{side}.tactic={each}" for side, each in zip(sides, names * 2))
    if files.is_stream(path) or "sides" not in map(str.lower, files.read_toml(path, "scenario file")):
        return f"Wrote {blocks} to {path}. Paste it at the end of a scenario, and play that with {chosen}."
    return f"{path} now has {blocks}. Play it with {chosen}, or write that under each side's heading."
