"""The whole strategy at a point: what is played in each state, told by as few of the rule's variables as will do."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance import messages
from balance.analysis.choices.edges import choice_nodes, runs_of, times_reached
from balance.analysis.frames import spread
from balance.engine.chances import best_play
from balance.engine.graph.arrays import Choice
from balance.engine.graph.solution import SolvedGraph
from balance.engine.graph.variables import variables_at
from balance.engine.play import Play

BEFORE, AFTER = ("choice", "player"), ("options", "option", "probability", "reached")  # the variables
_CASE = "case"
Mix = tuple[tuple[int, Any, float], ...]  # the word, label and chance of each option that is played


def tables_by_site(play: Play, settings: Collection[str]) -> Iterator[pd.DataFrame]:
    """One for each site that comes up. No variable is named like one of the `settings`."""
    solution = best_play(play, whole=True)
    visits = times_reached(solution)
    for number, site in enumerate(play.players.sites):
        if len(nodes := choice_nodes(solution.graph, number)):
            variables = variables_at(play, solution.graph, nodes)
            reserved = {*BEFORE, *AFTER, _CASE, *settings}
            variables.columns = [f"variable.{name}" if name in reserved else name for name in variables]
            table = _table(solution, nodes, variables, visits[nodes])
            table.insert(0, "choice", str(site))
            if _CASE in table:
                messages.note(f"{site}: some states differ in more than their numbers, so `case` tells them apart.")
            yield table


def _table(solution: SolvedGraph, nodes: np.ndarray, variables: pd.DataFrame, visits: np.ndarray) -> pd.DataFrame:
    offers, offer_at, mixes, mix_at = _played(solution, nodes)
    codes = {name: pd.factorize(column, use_na_sentinel=False)[0] for name, column in variables.items()}
    codes = {name: each for name, each in codes.items() if each.any()}
    keys = [offer_at]  # each tells states apart by one more variable
    for each in codes.values():
        keys.append(_both(keys[-1], each))
    key, kept = _cases(keys[-1], mix_at), list[Any]()
    if key.any():
        variables, kept = variables.assign(**{_CASE: key + 1}), [_CASE]
    for name, earlier in zip(reversed(codes), reversed(keys[:-1])):
        if not _settles(_both(earlier, key), mix_at):
            key, kept = _both(key, codes[name]), [name, *kept]

    groups = _both(offer_at, key)
    firsts = np.unique(groups, return_index=True)[1]
    states = variables[kept].iloc[firsts].reset_index(drop=True).infer_objects() if kept else pd.DataFrame()
    states.insert(0, "player", np.array([player for player, _ in offers])[offer_at[firsts]])
    states["options"] = spread([text for _, text in offers], offer_at[firsts])
    order = np.lexsort([offer_at[firsts], *(_ranks(states[name]) for name in reversed(["player", *kept]))])
    lengths = np.array([len(mix) for mix in mixes])
    rows, places = runs_of(lengths[mix_at[firsts[order]]])
    played = (np.cumsum(lengths) - lengths)[mix_at[firsts[order[rows]]]] + places
    table = states.take(order[rows]).reset_index(drop=True)
    table["option"] = spread([label for mix in mixes for _, label, _ in mix], played)
    table["probability"] = np.array([chance for mix in mixes for _, _, chance in mix])[played]
    table["reached"] = np.bincount(groups, visits)[order[rows]]
    return table


def _played(
    solution: SolvedGraph, nodes: np.ndarray
) -> tuple[list[tuple[int, str]], np.ndarray, list[Mix], np.ndarray]:
    """The offers, which are a player and its options, and the mixes; each with that of every node."""
    graph, policy = solution.graph, solution.policy
    alike = _both(graph.calls[nodes], policy.shares_at[nodes])
    offers, mixes, found = dict[tuple[int, str], int](), dict[Mix, int](), []
    for node in nodes[np.unique(alike, return_index=True)[1]]:
        call, chances = graph.kinds[graph.calls[node]], defaultdict[int, float](float)
        assert call.choice
        for place, share in zip(call.results, policy.shares[policy.shares_at[node] :]):
            chances[call.choice.options[place]] += float(share)
        labels = dict(zip(call.choice.options, call.choice.labels))
        mix = tuple((word, labels[word], round(p, 10)) for word, p in sorted(chances.items()) if round(p, 10))
        offer = call.choice.player, _offer_text(call.choice)
        found.append((offers.setdefault(offer, len(offers)), mixes.setdefault(mix, len(mixes))))
    offer_at, mix_at = np.array(found)[alike].T
    return list(offers), offer_at, list(mixes), mix_at


def _offer_text(choice: Choice) -> str:
    """Such as `roll, bank`, or `0..4`."""
    labels: Sequence[Any] = [label for _, label in sorted(dict(zip(choice.options, choice.labels)).items())]
    if len(labels) > 2 and isinstance(labels[0], int) and labels[-1] - labels[0] == len(labels) - 1:
        return f"{labels[0]}..{labels[-1]}"
    return ", ".join(map(str, labels))


def _both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number for each pair."""
    return pd.factorize(first.astype(np.int64) * (int(second.max()) + 1) + second)[0]


def _settles(key: np.ndarray, mix_at: np.ndarray) -> bool:
    """Whether states with the same key all have the same mix."""
    one = np.zeros(key.max() + 1, int)
    one[key] = mix_at
    return bool((one[key] == mix_at).all())


def _cases(key: np.ndarray, mix_at: np.ndarray) -> np.ndarray:
    """Numbers the mixes of states whose variables are all equal, as where a state is kept in a dict."""
    if _settles(key, mix_at):
        return np.zeros(len(key), int)
    return pd.Series(mix_at).groupby(key).rank("dense").to_numpy(int) - 1


def _ranks(column: pd.Series) -> np.ndarray:
    return pd.factorize(column, sort=True, use_na_sentinel=False)[0]
