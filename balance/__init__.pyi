# Written by `make stub`, from the functions themselves. Do not edit.

import balance.analysis.run
import balance.publish.replay
import balance.publish.report.writing
import builtins
import collections.abc
import matplotlib.axes._axes
import os
import pandas
import pathlib
from typing import Any

from balance import contract as contract
from balance import subjects as subjects
from balance import table as table
from balance import testing as testing
from balance.version import __version__ as __version__
from balance.errors import BadInput as BadInput
from balance.contract import Contest as Contest
from balance.dice import Dice as Dice
from balance.analysis.run import Result as Result
from balance.dice import Roll as Roll
from balance.dice import Winner as Winner
from balance.dice import rule as rule
from balance.contract import variant as variant

__all__ = ['BadInput', 'Contest', 'Dice', 'Result', 'Roll', 'Winner', '__version__', 'assumptions', 'check', 'choices', 'compare', 'equilibrium', 'explore', 'load', 'matchups', 'new', 'odds', 'plot', 'price', 'replay', 'report', 'rule', 'rules', 'run', 'show', 'skill', 'sweep', 'train', 'tune', 'variant']
_COMMANDS: dict[str, str]

def odds(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, cutoff: Any = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """The exact chance of each outcome.

    $ balance odds crunchzap.morale training=basic,elite casualties=0..3

    >>> balance.odds("crunchzap.morale", training=["basic", "elite"], casualties=range(4))

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        cutoff: Follow exploding dice until less chance lies beyond. Default: 1e-9.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def run(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, rows: str | os.PathLike[str] | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> balance.analysis.run.Result:
    """What happens over many games at one point.

    $ balance run duel/treasure black.fighters=5 --games 100000

    >>> balance.run("duel/treasure", {"black.fighters": 5}, games=100_000).summary

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        rows: Also write one row for each game, as .csv, .parquet or .xlsx.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def sweep(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: str | os.PathLike[str] | None = None, measures: bool = False, cluster: Any = None, dry_run: bool = False, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Play many games at every point of a grid, on the same dice.

    The subject may be a study, which the rest overrides. With a folder to save in, the same request resumes, and a
    larger one plays only what is missing.

    $ balance sweep starship.fight stat=1..6 hull=1..5 --precision 0.002 --out fights
    $ balance sweep duel/team-size

    >>> balance.sweep("starship.fight", stat=range(1, 7), hull=range(1, 6), precision=0.002, out="fights")

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: A folder to save in as it goes. A .csv, .parquet or .xlsx file gets only the table.
        measures: Give the mean of each per-game measure, such as turns.
        cluster: Play on a Dask cluster: `local`, a scheduler's address or a `Client`.
        dry_run: Only count the points and estimate the time.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def compare(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, changes: Any = None, outcome: Any = None, exact: bool = False, trained_play: bool = False, training_games: int | None = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, trained: Any = None, **keywords: Any) -> pandas.DataFrame:
    """What a change does to the score and to the game's length, on the same dice.

    $ balance compare duel/treasure --with black.fighters=5
    $ balance compare old.toml new.toml
    $ balance compare duel/treasure --with my_variant.py

    >>> balance.compare("duel/treasure", changes={"black.fighters": 5}, games=20_000, seed=1)

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        changes: Changed settings, a variant's file, or a second subject.
        outcome: Score the chance of this outcome, or the mean of this field.
        exact: Solve a mechanic instead of sampling it.
        trained_play: Let both sides adapt to each version before it is judged. Slow.
        training_games: With --trained, the games of training for each version. Default: 300,000.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        trained: The same as `trained_play`, unless the subject has a setting of this name.
        keywords: More settings, by name.
    """

def tune(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, over: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, goal: float | str | None = None, tolerance: float | str | None = None, outcome: Any = None, top: int | None = None, candidates: int | None = None, trained_play: bool = False, training_games: int | None = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, trained: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Which values bring the score closest to a goal.

    Rows are ranked by their worst gap over the grid, and equals by the smallest change. It solves exactly where it can.
    Otherwise `games` or `precision` is what each finalist gets at each point, on fresh dice.

    $ balance tune starship.fight stat=1..6 enemy_stat=1..6 damage=margin --over 'hull_*=1..3' --goal 0.5
    $ balance tune daring_do/combined-arms --over red.troopers.count=2..12

    >>> balance.tune("starship.fight", stat=range(1, 7), enemy_stat=range(1, 7), over={"hull_*": "1..3"}, goal=0.5)

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        over: Settings that may change, and their values. `hull_*` names several.
        goal: The score to aim for. Default: 0.5, for a chance.
        tolerance: A wider gap misses the goal. Default: 0.03, or 3% of a mean.
        outcome: Score the chance of this outcome, or the mean of this field.
        top: How many rows to give. Default: 10, or 5 if sampled.
        candidates: The most to try. Default: 300000, or 300 if sampled.
        trained_play: Let both sides adapt to each version before it is judged. Slow.
        training_games: With --trained, the games of training for each version. Default: 300,000.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        trained: The same as `trained_play`, unless the subject has a setting of this name.
        keywords: More settings, by name.
    """

def equilibrium(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, row: Any = None, column: Any = None, outcome: Any = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, sheet_column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """How two players who choose in secret should mix, so that neither can be exploited.

    $ balance equilibrium duel.showdown --row score=1..6 --column enemy_score=1..6
    $ balance equilibrium duel/treasure --row black.tactic --column purple.tactic

    >>> balance.equilibrium("duel.showdown", row={"score": range(1, 7)}, column="enemy_score=1..6")

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        row: One player's choices. A bare name means all.
        column: The other player's choices.
        outcome: Score the chance of this outcome, or the mean of this field.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        sheet_column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def matchups(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, forces: Any = None, outcome: Any = None, trained_play: bool = False, training_games: int | None = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, trained: Any = None, **keywords: Any) -> pandas.DataFrame:
    """How named forces fare against each other, in both seats.

    With no forces given, the scenario's `[forces.NAME]` tables play, or its two sides. The strongest comes first.

    $ balance matchups duel/treasure --force "horde: fighters=6" --force "wary: tactic=cautious"

    >>> balance.matchups("duel/treasure", forces={"horde": {"fighters": 6}, "wary": {"tactic": "cautious"}})

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        forces: A name with its settings, or a force in the scenario.
        outcome: Score the chance of this outcome, or the mean of this field.
        trained_play: Let both sides adapt to each version before it is judged. Slow.
        training_games: With --trained, the games of training for each version. Default: 300,000.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        trained: The same as `trained_play`, unless the subject has a setting of this name.
        keywords: More settings, by name.
    """

def price(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, base: Any = None, upgrade: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, outcome: Any = None, trained_play: bool = False, training_games: int | None = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, trained: Any = None, **keywords: Any) -> pandas.DataFrame:
    """What each unit or upgrade is worth in points.

    It plays random forces, fits the prices, checks them on fresh forces and looks for the strongest force they allow.

    $ balance price daring_do/skirmish --base troopers=10 --upgrade troopers.armour=heavy

    >>> balance.price("daring_do/skirmish", base="troopers=10", upgrade={"troopers.armour": ["medium", "heavy"]})

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        base: The unit that sets the scale. Default: the commonest, at its own points or 10.
        upgrade: A change, a stat (for a point of it), a weapon, or `none`. Default: up to two for the base unit.
        outcome: Fit the prices to win, loss or margin instead of the score.
        trained_play: Let both sides adapt to each version before it is judged. Slow.
        training_games: With --trained, the games of training for each version. Default: 300,000.
        games: The games to fit prices to; other stages add as many. Default: 60000.
        precision: Play until each price is within this many points.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        trained: The same as `trained_play`, unless the subject has a setting of this name.
        keywords: More settings, by name.
    """

def assumptions(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, outcome: Any = None, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Which house rules move the score most.

    It tries the alternatives of each inferred and assumed setting, one at a time, and ranks them by their effect.

    $ balance assumptions duel/treasure black.fighters=5

    >>> balance.assumptions("duel/treasure", {"black.fighters": 5}, games=5000, seed=1)

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        outcome: Score the chance of this outcome, or the mean of this field.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def choices(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, states: bool = False, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Which options matter: how often each is offered and taken, and what its player loses if it is banned.

    $ balance choices crunchzap/skirmish
    $ balance choices game.py:pig goal=30 players=best
    $ balance choices game.py:pig goal=30 players=best --states --plot strategy.png

    >>> balance.choices("game.py:pig", goal=30, players="best")

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        states: Give the whole strategy instead: what is played in each state.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def skill(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: Any = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """How far better play pays, in a whole game or a rule with choices.

    The players random, usual, lookahead and best each meet the others, in every seat. `players=` picks some of them.
    What can be solved is exact. By default, a pairing with lookahead gets fewer games the longer a game is.

    $ balance skill duel/treasure
    $ balance skill my_choice.py:dive
    $ balance skill my_choice.py:dive sharks=1,2 players=random,usual,best

    >>> balance.skill("my_choice.py:dive", sharks=[1, 2], players=["random", "usual", "best"])

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save the table, as .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def train(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, out: str | os.PathLike[str] | None = None, name: str = 'trained', shared: bool = False, games: int | None = None, seed: int | None = None, threads: int | None = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Find strong weights by self-play, and say how far they can still be beaten.

    It starts from the scenario's tactics. Sides with the same forces share a tactic, and otherwise each gets its own.
    A weight that is given for a side stays as it is.

    $ balance train duel/treasure hit_on=9 --games 20000 --out strong.toml

    >>> balance.train("duel/treasure", hit_on=9, games=20_000, seed=1)

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        out: Write the tactic to this .toml file, or add it to a scenario. Or save the table, as .csv.
        name: What to call the tactic.
        shared: Train one tactic for both sides, even if their forces differ.
        games: How many games to play in all. Default: 300,000.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def check(aims: str | os.PathLike[str], settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, subject: Any = None, games: int | None = None, precision: float | None = None, sampled: bool = False, seed: int | None = None, threads: int | None = None, out: str | os.PathLike[str] | None = None, plot: Any = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> pandas.DataFrame:
    """Whether each of your aims holds, fails or is too close to tell.

    An aim is solved exactly if it can be, or else played until it is decided. The exit status is 3 if one fails.

    $ balance check aims.toml
    $ balance check aims.toml draft-2.toml --format markdown

    >>> balance.check("aims.toml", {"hit_on": 8}, seed=1, out="balance.md")

    Args:
        aims: A file of aims. `balance new aims` writes one.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        subject: Check this in place of the file's subject.
        games: The most games to play for a case. Default: 200000.
        precision: Call a case too close once it is known this well.
        sampled: Play games even where there are exact odds.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Also save it, as .md, .csv, .parquet or .xlsx.
        plot: Also save a chart, as .png or .svg.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def replay(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, seed: int | None = None, game: int | None = None, find: str | None = None, games: int | None = None, threads: int | None = None, out: str | os.PathLike[str] | None = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> balance.publish.replay.Replay:
    """One game of a run, told roll by roll or drawn turn by turn.

    $ balance replay duel/treasure --seed 1 --game 17
    $ balance replay duel/treasure --find comeback --out comeback.html

    >>> balance.replay("duel/treasure", seed=1, game=17)

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        game: Which game of the run with this seed. Default: 0, the first.
        find: Pick the typical game, the longest or the biggest comeback.
        games: How many games `find` searches. Default: 2000.
        threads: How many cores to use. Default: all.
        out: Save a page with a slider (.html), text (.txt) or the end (.png, .svg).
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def show(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, out: str | os.PathLike[str] | None = None, ax: matplotlib.axes._axes.Axes | None = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> matplotlib.axes._axes.Axes:
    """Draw a scenario's table and deployment before play.

    $ balance show my-ambush.toml

    >>> balance.show("duel/treasure", {"black.fighters": 5})

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        out: Save it as .png or .svg. The shell's default is NAME-table.png.
        ax: The matplotlib axes to draw on. Default: new ones.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def report(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, games: int | None = None, precision: float | None = None, seed: int | None = None, threads: int | None = None, out: str | os.PathLike[str] | None = None, card: bool | None = None, against: Any = None, trained_play: bool = False, training_games: int | None = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, trained: Any = None, **keywords: Any) -> balance.publish.report.writing.Report:
    """A page to publish, on a subject, a grid, a study, a saved sweep or a ruleset.

    It holds findings, charts and tables, and needs no network. A notebook shows it in place.

    $ balance report duel/treasure black.fighters=5
    $ balance report starship.fight stat=1..6 enemy_stat=1..6 --out fight.md
    $ balance report crunchzap enraged_at=18
    $ balance report daring_do --card
    $ balance report draft-2.toml --against draft-1.toml

    >>> balance.report("duel/treasure", {"black.fighters": 5}, seed=1, out="five-fighters.html")

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        games: How many games to play at each point.
        precision: Play until each interval is within plus or minus this, such as 0.005.
        seed: The same seed gives the same games. Default: one is drawn and printed.
        threads: How many cores to use. Default: all.
        out: Save a page (.html) or Markdown (.md). The shell's default is NAME-report.html.
        card: Only the odds tables, for one sheet. Beside a setting named card, Python takes report_card.
        against: Open with what changed since this draft: a subject, a variant or NAME=VALUE. Beside a setting named against, Python takes report_against.
        trained_play: Let both sides adapt to each version before it is judged. Slow.
        training_games: With --trained, the games of training for each version. Default: 300,000.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        trained: The same as `trained_play`, unless the subject has a setting of this name.
        keywords: More settings, by name.
    """

def list(*, parts: bool = False, plugin: Any = None) -> pandas.DataFrame:
    """The rulesets, mechanics, scenarios and studies.

    Args:
        parts: List the parts of each game that a variant may replace, and no more.
        plugin: Load a ruleset, variants or rules from this Python file or package.
    """

def rules(ruleset: Any, *, plugin: Any = None) -> pandas.DataFrame:
    """Each setting of a ruleset or a subject, with its default and mark.

    A rule is marked `written` (its author states it), `inferred` (it follows from what the author says) or `assumed`
    (our house rule for a gap).

    Args:
        ruleset: A ruleset, or any subject.
        plugin: Load a ruleset, variants or rules from this Python file or package.
    """

def new(what: str = 'scenario', out: str | os.PathLike[str] | None = None, part: str | None = None, *, plugin: Any = None) -> builtins.list[pathlib.Path]:
    """Write a starter wargame, rule, scenario, study, file of aims, ruleset or variant. It overwrites no file.

    $ balance new wargame my-game.toml
    $ balance new rule risk.py
    $ balance new starship/pickup my-raid.toml
    $ balance new variant duel.shot mine.py

    Args:
        what: `wargame`, `rule`, `choice`, `scenario`, `study`, `aims`, `ruleset`, `variant`, or a bundled scenario.
        out: The file to write.
        part: What a variant replaces, such as `duel.shot`. It may come first.
        plugin: Load a ruleset, variants or rules from this Python file or package.
    """

def explore(subject: Any, settings: collections.abc.Mapping[str, Any] | collections.abc.Iterable[str] | None = None, *, outcome: Any = None, seed: int | None = None, threads: int | None = None, quiet: bool = False, plugin: Any = None, rows_from: Any = None, missing: Any = None, where: Any = None, skip_bad_rows: bool = False, column: Any = None, decimal: Any = None, **keywords: Any) -> Any:
    """A control for each setting, beside a chart that follows them. Make it the last line of a notebook's cell.

    A setting given one value starts there, and one given several goes along the chart.

    >>> balance.explore("starship.fight", stat=range(1, 7))

    Args:
        subject: A mechanic, a scenario, a dice expression or a rule of your own.
        settings: A dict of names and values, or NAME=VALUES words. Several values make a grid.
        outcome: Chart this outcome, field or column alone.
        seed: The seed of sampled charts. Default: 1.
        threads: How many cores to use. Default: all.
        quiet: Show no progress and no notes.
        plugin: Load a ruleset, variants or rules from this Python file or package.
        rows_from: Once for each row of a sheet, whose columns are settings. Several are crossed.
        missing: What an empty cell, a dash or N/A stands for in a sheet's column.
        where: Only the sheet's rows with that value, or with one of a list.
        skip_bad_rows: Leave out a sheet's rows that cannot be read or played, and list them.
        column: The setting that a sheet's column gives, or `label` for none.
        decimal: A sheet's decimal mark: a point or a comma.
        keywords: More settings, by name.
    """

def load(path: str | os.PathLike[str], *, measures: bool = False) -> pandas.DataFrame:
    """The table of the points finished so far in a sweep's folder, even while it runs. It needs no rules.

    Args:
        path: The folder that `sweep` saved in.
        measures: Give the mean of each per-game measure, such as turns.
    """

def plot(frame: Any, ax: matplotlib.axes._axes.Axes | None = None, *, outcome: Any = None, x: str | None = None, y: str | None = None, title: str | None = None) -> matplotlib.axes._axes.Axes:
    """Draw the chart that fits a table.

    >>> balance.plot(balance.odds("crunchzap.morale", casualties=range(6)))

    Args:
        frame: A table from any command, or the result of `run`.
        ax: The matplotlib axes to draw on. Default: new ones.
        outcome: Chart this outcome, field or column alone.
        x: The setting, or a strategy's variable, to put along the bottom.
        y: The variable of a strategy to put up the side.
        title: Takes the place of the computed title.
    """
