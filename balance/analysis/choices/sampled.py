"""The options of a point that can only be played."""

import itertools
from collections import Counter
from collections.abc import Callable

from balance.analysis.choices.options import OptionUse, banning, by_choice, check_bans, own_score
from balance.analysis.evaluation import Evaluator
from balance.analysis.evaluation.paired import paired_differences
from balance.analysis.evaluation.scores import Scored
from balance.engine.play import Play
from balance.engine.players.menus import with_counts
from balance.engine.players.seating import Ban
from balance.engine.sampling.choice_counts import counted
from balance.engine.sampling.intervals import Estimate
from balance.engine.score import Score

# Options are counted in Python, so that stops early: after this many choices, or at the most games.
_ENOUGH_CHOICES, _MOST_COUNTED = 100_000, 20_000
_COUNTING = 0.3  # its rough share of the work
_NO_BAN = Ban(-1, -1, 0)


def sampled_options(play: Play, evaluator: Evaluator, advance: Callable[[float], None]) -> list[OptionUse]:
    """Those that came up. `advance` is told of progress, which comes to 1 in all."""
    own_score(play, 0)  # which refuses a rule that has none, before any game is played
    options = _counted(play, evaluator.seed, evaluator.sampling.games, lambda part: advance(_COUNTING * part))
    free = play if play.players.think else banning(play, _NO_BAN)  # so that one compiled rule plays both
    _find_losses(free, [each for each in options if each.has_rivals], evaluator, advance)
    return options


def options_at_table(play: Play, evaluator: Evaluator, advance: Callable[[float], None]) -> list[OptionUse]:
    """Of a whole game, whose menus count for themselves. In a mirror the first side stands for both."""
    counting, names = with_counts(play)
    tally = evaluator.sampler.tally(counting, min(evaluator.sampling.games, _MOST_COUNTED))
    lines = 1 + len(counting.measures)
    means = [Scored(counting, Score("", line)).estimate(tally) for line in range(lines - 2 * len(names), lines)]
    uses = [each.within(0, float("inf")) for each in means]
    options = [OptionUse(*each) for each in zip(names, names.values(), uses[::2], uses[1::2])]
    subject, values = play.source
    if subject.is_mirror(values):
        options = [each for each in options if each.ban.player == 0]
    for option in options:
        rivals = (each for each in options if each.ban[:2] == option.ban[:2] and each is not option)
        option.loss = Estimate.cautious(0, 0, tally.games, 1)  # of one that is never taken
        option.has_rivals = option.offered.value > 0 and any(each.offered.value for each in rivals)
    advance(_COUNTING)
    _find_losses(play, [each for each in options if each.has_rivals and each.taken.value], evaluator, advance)
    return options


def _find_losses(play: Play, to_ban: list[OptionUse], evaluator: Evaluator, advance: Callable[[float], None]) -> None:
    check_bans(play, to_ban)
    for player in sorted({each.ban.player for each in to_ban}):
        base, own = own_score(play, player), [each for each in to_ban if each.ban.player == player]
        bans = (base._replace(play=banning(play, each.ban)) for each in own)
        for option, found in zip(own, paired_differences(base, bans, evaluator.sampling, evaluator.sampler)):
            option.loss = found.change.negated
            advance((1 - _COUNTING) / len(to_ban))
    advance((1 - _COUNTING) * (not to_ban))


def _counted(play: Play, seed: int, most: int, advance: Callable[[float], None]) -> list[OptionUse]:
    labels, sums, squares = dict[Ban, int | str](), (Counter[Ban](), Counter[Ban]()), (Counter[Ban](), Counter[Ban]())
    most, games, choices, done = min(most, _MOST_COUNTED), 0, 0, 0.0
    for counts in counted(play, seed, itertools.count()):
        labels |= counts.labels
        for times, total, squared in zip((counts.offered, counts.taken), sums, squares):
            total.update(times)
            squared.update({ban: each * each for ban, each in times.items()})
        games, choices = games + 1, choices + counts.taken.total()
        before, done = done, min(1, max(games / most, choices / _ENOUGH_CHOICES))
        advance(done - before)
        if done == 1:
            break

    options = []
    for ban, label in labels.items():
        offered, taken = (Estimate.mean(a[ban], b[ban], games).within(0, float("inf")) for a, b in zip(sums, squares))
        options.append(OptionUse(ban, label, offered, taken))
    # A choice is made as often as its options are taken. It had rivals if they were offered more often than that.
    for rivals in by_choice(options).values():
        offers, made = (sum(total[each.ban] for each in rivals) for total in sums)
        for option in rivals:
            option.has_rivals = offers > made
            option.is_always_right = option.has_rivals and sums[1][option.ban] == made
    return options
