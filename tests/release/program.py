"""A program written against the release. Run there, in an empty folder, it prints `results.json`."""

import io
import json
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

import balance
from balance.cli import commands
from balance.contract import Contest

DUEL, FIGHT, MORALE = "duel/treasure", "starship.fight", "crunchzap.morale"
FEW = {"games": 200, "seed": 1, "quiet": True}


@balance.rule
def shootout(dice: balance.Dice, lives: int = 2, enemy_lives: int = 2) -> Contest:
    while lives > 0 and enemy_lives > 0:
        dice.checkpoint()
        enemy_lives -= dice.successes(2, 6, 5)
        lives -= dice.roll(6) >= 4
    return Contest.WIN if lives > 0 else Contest.LOSS if enemy_lives > 0 else Contest.DRAW


def shell(line):
    done = CliRunner().invoke(commands, [*line.split(), "--format", "csv"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return pd.read_csv(io.StringIO(done.stdout))


def run():
    result = balance.run(DUEL, {"black.fighters": 5}, threads=1, rows="rows.parquet", plot="run.svg", **FEW)
    assert Path("run.svg").exists()
    return {
        "summary": result.summary,
        "games": result.games.head(),
        "rows": pd.read_parquet("rows.parquet").tail(),
        "falls": result.falls.head(),
        "replay": pd.DataFrame([result.replay(17).row, result.replay(find="longest").row]),
    }


def sweep():
    return {
        "saved": balance.sweep(FIGHT, stat=[2, 5], hull=2, out="fights", **FEW),
        "loaded": balance.load("fights"),
        "precise": balance.sweep(FIGHT, stat=[2, 5], precision=0.02, seed=1, quiet=True),
        "measures": balance.sweep(DUEL, {"black.fighters": [3, 5]}, measures=True, **FEW),
        "dry run": balance.sweep(FIGHT, stat=[2, 5], dry_run=True, **FEW).head(0),  # its time is not repeatable
    }


def odds():
    Path("units.csv").write_text("name,bonus\nscout,1\nknight,3\n")
    return {
        "mechanic": balance.odds(MORALE, training=["basic", "elite"], casualties=2, out="odds.csv"),
        "saved": pd.read_csv("odds.csv"),
        "own rule": balance.odds(shootout, {"lives": range(1, 3)}, plugin=None),
        "expression": balance.odds("1d4!", cutoff=0.01, quiet=True),
        "sheet": balance.odds("2d10 + bonus >= 11", rows_from="units.csv"),
    }


def compare():
    return {
        "sampled": balance.compare(DUEL, changes={"black.fighters": 5}, **FEW),
        "exact": balance.compare(shootout, changes={"lives": 3}, exact=True, outcome="win"),
        "assumptions": balance.assumptions("duel.showdown", score=2, **FEW),
        "assumptions of a game": balance.assumptions(DUEL, games=20, seed=1, quiet=True).head(0),
    }


def contests():
    forces = {"horde": {"fighters": 6}, "wary": {"tactic": "cautious"}}
    return {
        "matchups": balance.matchups(DUEL, forces=forces, **FEW),
        "exact matchups": balance.matchups(FIGHT, band="short", forces=["stat=1", "stat=3", "stat=6"]),
        "equilibrium": balance.equilibrium("duel.showdown", row={"score": [1, 3, 6]}, column="enemy_score=1,3,6"),
        "sampled equilibrium": balance.equilibrium(DUEL, row="black.tactic", column="purple.tactic", **FEW),
    }


def tune():
    return {
        "exact": balance.tune("2d10 + bonus >= to", bonus=[0, 1], over={"to": range(2, 21)}, goal=0.6, top=3),
        "sampled": balance.tune(DUEL, over="purple.fighters=3..5", tolerance=0.1, candidates=3, **FEW),
        "price": balance.price("daring_do/skirmish", base="troopers=10", upgrade="none", **FEW | {"games": 600}),
    }


def catalogue():
    return {"list": balance.list(plugin=None).head(0), "rules": balance.rules("duel").head(0)}


def pages():
    told = balance.replay(shootout, seed=1, game=3, out="game.txt", quiet=True)
    report = balance.report(FIGHT, stat=[2, 5], out="fight.html", **FEW)
    ax = balance.plot(balance.odds("2d6"), title="Two dice")
    assert balance.show(DUEL, out="table.svg").figure is not ax.figure
    assert Path("game.txt").read_text().strip() == str(told)
    assert Path("fight.html").read_text() == report.html()
    written = [path.name for path in balance.new("rule", out="risk.py")]
    return {
        "replay": pd.DataFrame([told.row | {"seed": told.seed, "written": written[0]}]),
        "report": pd.DataFrame([{"seed": report.seed, "tables": len(report.tables) > 0}]),
    }


def commands_in_a_shell():
    return {
        "odds": shell(f"odds {MORALE} training=basic,elite casualties=2"),
        "run": shell(f"run {FIGHT} stat=4 --games 200 --seed 1 --threads 1 -q"),
        "sweep": shell(f"sweep {FIGHT} stat=2..3 --games 200 --seed 1 --out shell-fights"),
        "compare": shell("compare duel.showdown score=2 --with score=3 --with cover=true --exact"),
        "matchups": shell(f"matchups {FIGHT} --force stat=1 --force stat=6"),
        "equilibrium": shell("equilibrium duel.showdown --row score=1,6 --column enemy_score=1,6"),
        "tune": shell("tune 2d10+bonus --over bonus=0..5 --goal 13 --top 2"),
    }


PARTS = {each.__name__: each for each in (run, sweep, odds, compare, contests, tune, catalogue, pages)}
PARTS["shell"] = commands_in_a_shell


def recorded(part):
    """Each table's columns, in their order, and its `attrs`."""
    tables = {name: {"columns": each.to_dict("list"), "attrs": each.attrs} for name, each in PARTS[part]().items()}
    return json.loads(json.dumps(tables, default=str))


if __name__ == "__main__":
    parts = (
        f'"{part}": {{\n' + ",\n".join(f'  "{name}": {json.dumps(each)}' for name, each in recorded(part).items())
        for part in PARTS
    )
    print("{\n" + "\n},\n".join(parts) + "\n}\n}")
