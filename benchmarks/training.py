"""How strong the bundled tactics are, and what training costs.

    python benchmarks/training.py SCENARIO [TACTIC] [--seed S] [--threads T] [--games N] [--time]

runs it for one scenario, which may be a file. The search that tries to beat a tactic shares no code with `train`.
"""

import argparse
import time
from collections.abc import Iterator

import numpy as np
from figures import Figure

import balance
from balance.analysis.train.ring import has_equal_forces
from balance.contract.settings import class_form, values_of
from balance.engine.sampling.intervals import Estimate
from balance.engine.sampling.options import usable_cores
from balance.engine.sampling.sampler import Job, Sampler
from balance.scenario.bundle import bundled_scenarios
from balance.subjects import open_subject

SEARCH_GAMES, JUDGING_GAMES = 300_000, 20_000
CANDIDATES, ELITE = 40, 10
LOOKING_AHEAD = "duel/treasure", "starship/carnage", "daring_do/skirmish", "crunchzap/skirmish", "wargame/platoons"
ADVANTAGES = {
    "wargame/platoons": ["skill", "save", "grenade"],
    "wargame/gunfight": ["aim", "grit", "shotgun"],
    "wargame/relics": ["armour", "wounds", "sword.harm=d10+1"],
}


class Table:
    """Plays weights against one tactic, in both seats. No dice are used in two calls."""

    def __init__(self, subject, tactic, sampler):
        self.subject, self.sampler, self.played = subject, sampler, 0
        self.usual = {f"sides.{side}.tactic": tactic for side in subject.seats.names}
        self.like = sampler.runner(subject.at(self.usual))

    def scores(self, challengers, games):
        def jobs():
            for weights in challengers:
                for side in self.subject.seats.names:
                    play = self.subject.at(self.usual | {f"sides.{side}.{name}": it for name, it in weights.items()})
                    yield Job(play, games // 2, self.played, None, self.sampler.runner(play, self.like))

        counts = [tally.counts for _, tally in self.sampler.tallies(jobs())]
        self.played += games
        return [
            Estimate.contest(first[0,] + second[1,], first[2,] + second[2,], games // 2 * 2)
            for first, second in zip(counts[::2], counts[1::2])
        ]

    def timed_out(self, games):
        tally, names = self.sampler.tally(self.like.play, games), [each.name for each in self.like.play.measures]
        return (tally.sums[names.index("timed_out")] + tally.counts[None]) / games


def challenger(table, tactic, games, random):
    """The cross-entropy method: from the tactic, wide and narrow, from a named one and from one bold change.

    After each stage, the better half of the runs go on.
    """
    own, named = values_of(tactic), [values_of(each) for each in table.subject.blueprint.tactics.values()]
    declared = class_form(type(tactic)).settings.values()
    weights = [each for each in declared if own[each.name] is not None and each.step != 0]
    weights = [each for each in weights if each.kind in (int, float)]

    def vector(values):
        return np.array([own[each.name] if values[each.name] is None else values[each.name] for each in weights], float)

    spread = np.std([vector(each) for each in named], 0)
    steps = np.array([each.step or usual or 1.0 for each, usual in zip(weights, spread)])
    steps = np.maximum(steps, abs(vector(own)) / 3)
    low = np.array([-np.inf if each.low is None else each.low for each in weights])
    high = np.array([np.inf if each.high is None else each.high for each in weights])

    def chosen(point):
        allowed = np.clip(point, low, high).tolist()
        return {each.name: round(it) if each.kind is int else it for each, it in zip(weights, allowed)}

    def leaders(points, share, count):
        scores = table.scores(map(chosen, points), max(2, int(games * share / len(points))))
        return [points[n] for n in np.argsort([-each.value for each in scores])[:count]]

    centre, axes = vector(own), np.eye(len(weights))
    bold = [centre + axis * change for axis in axes for change in (-centre, -1.5 * centre, 3 * steps, -3 * steps)]
    others = [vector(each) for each in named if each != own] or [centre]
    runs = [(centre, steps / 2), (centre, 2 * steps), (*leaders(others, 0.02, 1), steps)]
    runs.append((*leaders(leaders(bold, 0.08, 8), 0.04, 1), steps / 2))
    for share, generations in ((0.3, 5), (0.24, 6), (0.24, 6)):
        each = max(2, int(games * share / len(runs) / generations / CANDIDATES))
        for number, (mean, width) in enumerate(runs):
            for _ in range(generations):
                tries = random.normal(size=(CANDIDATES // 2, len(mean))) * width
                points = np.clip(mean + np.vstack([tries, -tries]), low - width / 2, high + width / 2)
                elite = points[np.argsort([-it.value for it in table.scores(map(chosen, points), each)])[:ELITE]]
                width = 0.7 * width + 0.3 * np.sqrt(np.square(elite - mean).mean(0))
                mean = 0.2 * mean + 0.8 * elite.mean(0)
            runs[number] = mean, width
        if len(runs) > 1:
            found = table.scores([chosen(mean) for mean, _ in runs], games // 25 // len(runs))
            runs = [runs[n] for n in np.argsort([-it.value for it in found])[: len(runs) // 2]]
    return chosen(runs[0][0])


def strength(name, tactic=None, seed=1, threads=None, games=SEARCH_GAMES) -> Iterator[Figure]:
    """Of the tactic that the scenario's first side names, unless another is given."""
    subject = open_subject(name)
    tactic = tactic or subject.settings[f"sides.{subject.seats.names[0]}.tactic"].default
    with Sampler(seed, threads or usable_cores()) as sampler:
        table = Table(subject, tactic, sampler)
        timed_out = 100 * table.timed_out(JUDGING_GAMES // 2)
        yield Figure(f"{name}: games of {tactic} that reach the turn limit", timed_out, 10, None, True, "%")
        for other in subject.blueprint.tactics:
            if other != tactic:
                score = table.scores([{"tactic": other}], JUDGING_GAMES // 2)[0].opposite
                yield Figure(f"{name}: {tactic} against {other}, ±{score.margin:.1%}", 100 * score.value, 53, unit="%")
        if games:
            weights = challenger(table, subject.blueprint.tactics[tactic], games, np.random.default_rng(seed))
            (score,) = table.scores([weights], JUDGING_GAMES)
            job = f"{name}: the best reply to {tactic} from {games:,} games, ±{score.margin:.1%}"
            yield Figure(job, 100 * score.value, 53, None, True, "%")
            if score.value > 0.53:
                print("    " + " ".join(f"{key}={value:.3g}" for key, value in weights.items()))


def cost(name, seed=1) -> Figure:
    """In processor time, so threads make no difference."""
    balance.train(name, games=2000, seed=seed, threads=1, quiet=True)
    began = time.process_time()
    balance.run(name, games=100_000, seed=seed, threads=1, quiet=True)
    middle = time.process_time()
    balance.train(name, seed=seed, threads=1, quiet=True)
    ratio = (time.process_time() - middle) / (middle - began) / 10
    return Figure(f"{name}: time to train, over that of 1,000,000 games", ratio, 1, lower_is_better=True)


def measure() -> Iterator[Figure]:
    for name in bundled_scenarios():
        if has_equal_forces(open_subject(name).blueprint.scenario({})):
            yield from strength(name)
            yield cost(name)


def lookahead(games=400) -> Iterator[Figure]:
    """Against the tactic that it builds on, with half the games in each seat. It must be no worse, beyond noise."""
    for name in LOOKING_AHEAD:
        sides = open_subject(name).seats.names
        balance.run(name, {f"{sides[0]}.player": "lookahead"}, games=1, seed=1, quiet=True)
        began, wins, draws = time.process_time(), 0, 0
        for seed, side in enumerate(sides):
            result = balance.run(name, {f"{side}.player": "lookahead"}, games=games // 2, seed=seed, quiet=True)
            counts = (result.summary.set_index("outcome").probability * (games // 2)).round()
            wins, draws = wins + counts[side], draws + counts["draw"]
        score, each = Estimate.contest(wins, draws, games), (time.process_time() - began) / games
        job = f"{name}: lookahead, at {each:.2f} s a game, ±{score.margin:.1%}"
        yield Figure(job, 100 * score.value, 50 - 100 * score.margin, unit="%")


def prices(games=100_000) -> Iterator[Figure]:
    """In each example wargame, the least that a strictly better figure is likely to cost more."""
    for name, stats in ADVANTAGES.items():
        frame = balance.price(name, upgrade=stats, games=games, seed=1, quiet=True)
        for row in frame.tail(len(stats)).itertuples():
            job = f"{name}: {row.item} costs {row.points:.1f} points, and at least"
            yield Figure(job, row.ci_low, 0, unit="")


if __name__ == "__main__":
    from run import line

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("tactic", nargs="?")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--games", type=int, default=SEARCH_GAMES, help="of the search; 0 for none")
    parser.add_argument("--time", action="store_true", help="also train, and time that")
    given = parser.parse_args()
    for figure in strength(given.scenario, given.tactic, given.seed, given.threads, given.games):
        print(line(figure), flush=True)
    if given.time:
        print(line(cost(given.scenario, given.seed)))
