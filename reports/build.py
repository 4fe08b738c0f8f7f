"""Writes a report on each ruleset, their index, and the README's chart. `make reports` runs it."""

import dataclasses
import hashlib
import json
from pathlib import Path

import balance
from balance.publish.charts import chart
from balance.publish.drawing import saving
from balance.publish.pages import render
from balance.publish.report import Report

HERE = Path(__file__).parent
SEED, GAMES = 1, 20_000
SAMPLE = 300  # the first games of each scenario, which stand for the rest in `snapshot`
CATALOGUE = balance.list()
RULESETS = CATALOGUE["name"][CATALOGUE["kind"] == "ruleset"].tolist()


def page_of(ruleset):
    return HERE / f"{ruleset.replace('_', '-')}.html"


def snapshot(ruleset):
    """Digests of the settings and of some games. A test compares them with today's, to tell if a report is stale."""
    own = CATALOGUE[CATALOGUE["name"].str.startswith((f"{ruleset}.", f"{ruleset}/"))]
    tables = {f"{name}: settings": balance.rules(name) for name in own["name"][own["kind"] != "study"]}
    for name in own["name"][own["kind"] == "scenario"]:
        tables[f"{name}: games"] = balance.run(name, games=SAMPLE, seed=SEED, quiet=True).games
    return {
        name: hashlib.sha256(table.to_csv(index=False, lineterminator="\n").encode()).hexdigest()[:16]
        for name, table in tables.items()
    }


def write_readme_chart():
    report = balance.report("starship.fight", stat=range(1, 7), enemy_stat=range(1, 7), seed=SEED)
    (table,) = report.tables.values()
    claim = report.findings[0].partition(". ")[0]
    saving.save(chart(table, title=f"One ship against another: {claim.lower()}"), HERE.parent / "docs/images/fight.png")
    print(f"The README's chart: {report.findings[0]}")


def write_report(ruleset):
    report = balance.report(ruleset, games=GAMES, seed=SEED)
    if ruleset == "starship":  # its author's own question comes first
        import starship_answer

        document = report._document
        sections, command = [starship_answer.section(SEED), *document.sections], "python reports/build.py"
        report = Report(dataclasses.replace(document, sections=sections, command=command))
    report.save(page_of(ruleset))
    return report


def main():
    entries = []
    for name in RULESETS:
        report = write_report(name)
        entries.append({"file": page_of(name).name, "report": report})
        print(report, end="\n\n")
    index = render("page.html", title="Balance reports", body=render("report-index.html", entries=entries))
    (HERE / "index.html").write_bytes(index.encode())
    snapshots = {name: snapshot(name) for name in RULESETS}
    (HERE / "snapshot.json").write_bytes(f"{json.dumps(snapshots, indent=2)}\n".encode())
    write_readme_chart()


if __name__ == "__main__":
    main()
