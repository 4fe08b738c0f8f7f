"""The section on what a new draft changed."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes

from balance import messages, wording
from balance.analysis.drafts import Drafts, draft_words, joint_effects, paired
from balance.analysis.drafts.edits import Edit
from balance.analysis.drafts.effects import COUNT, DRAWS, FIRST_MOVE, LENGTH, OUTCOME, SCORE, DraftEffect
from balance.publish.charts import rankings, titled
from balance.publish.reading import FrameFacts, Reading
from balance.publish.reading.measure import Measure
from balance.publish.report.parts import ANSWER, NOTABLE, ROUTINE, STRIKING, PageTable, Section, Statement
from balance.publish.report.request import Request
from balance.publish.report.saved import as_draft
from balance.subjects import Grid

_MOST_BARS, _MOST_NAMED, _MOST_LETTERS = 10, 4, 24
_TITLE = "What this draft changed"
_SLIGHT = 0.01  # of a share, or of the old amount
_VAGUE = 0.1  # a change of a share that is this unsure settles nothing
_COLUMNS = ("case", "measure", "was", "now", "difference", "ci_low", "ci_high", "games")


def sections(request: Request, grids: Sequence[Grid]) -> Iterator[Section]:
    if not request.against:
        return
    with messages.recorded(request.notes):
        found = paired(grids, [part for each in request.against for part in as_draft(each)])
    found = found._replace(old=" ".join(draft_words(request.against)))
    intro = f"The old draft is {found.old}."
    if not found.edits:
        said = f"Every setting, stat and rule is as in {found.old}."
        advice = "See that this is the draft you meant."
        yield Section(_TITLE, intro, [Statement("Nothing has changed.", said, ANSWER, advice=advice)])
        return
    ranked = sorted(
        joint_effects(found, request.sampling),
        key=lambda each: (not each.change.sign, not each.on_table, each.rank, -_size(each)),
    )
    clear = [each for each in ranked if each.change.sign]
    shared = f"Both drafts are given the same {wording.shortlist(found.shared)}." if found.shared else ""
    intro = wording.sentences(intro, shared, _method(ranked))
    made = Section(_TITLE, intro, list(_findings(found, ranked)), data=_frame(ranked))
    made.tables = [_edits(found.edits), *_effects("Each clear effect", clear, False)]
    made.tables += _effects("No clear effect", ranked[len(clear) :], True)
    if shares := [each for each in ranked if each.is_share and (each.was or each.now)][:_MOST_BARS]:
        seed = request.sampling.seed if any(each.change.games for each in shares) else None
        reading = Reading(_frame(shares), FrameFacts("against", f"Against {found.old}", seed))
        made.charts = [partial(titled, partial(_chart, shares), reading)]
    yield made


def _size(effect: DraftEffect) -> float:
    return abs(effect.change.value) / (1 if effect.is_share else max(abs(effect.was), abs(effect.now), 1))


def _method(effects: Sequence[DraftEffect]) -> str:
    if not (sampled := sum(each.change.games > 0 for each in effects)):
        return "Both were solved exactly."
    return (
        f"Both played the same dice. Of so many measures some would move by luck, so the {sampled:,} intervals are "
        "widened until they hold all at once, 95 times in 100."
    )


def _findings(found: Drafts, ranked: Sequence[DraftEffect]) -> Iterator[Statement]:
    """Whatever moved comes first, with the edits behind it. Then the largest effect of each other kind."""
    clear, lead = [each for each in ranked if each.change.sign], ranked[0]
    edited = wording.shortlist(dict.fromkeys(map(_told, found.edits)), _MOST_NAMED)
    edited = f"Changed: {edited}."
    if not clear:
        widest = max((each for each in ranked if each.rank == lead.rank), key=lambda each: each.change.margin)
        if widest.change.games:
            most = _gap(widest, abs(widest.change.value) + widest.change.margin)
            said = f"Any change in the {widest.measure} is probably under {most}. {edited}"
            advice = "Choose between the drafts on other grounds, or play more games to find a smaller effect."
            claim = "This draft makes no clear difference."
            if widest.is_share and widest.change.margin > _VAGUE:
                claim, advice = "It takes more games to tell the drafts apart.", "Give more --games."
            yield Statement(claim, said, ANSWER, advice=advice)
        else:
            advice = "Keep whichever draft is simpler."
            yield Statement("This draft changes none of these odds.", edited, ANSWER, advice=advice)
        return
    steady = next((each for each in ranked if each.rank == SCORE != lead.rank and not each.change.sign), None)
    evidence = [_evidence(lead, ranked)]
    if steady:
        evidence.append(f"The {steady.measure} {'shows no clear change' if steady.change.games else 'is the same'}.")
    advise = partial(_advice, clear=clear, edits=len(found.edits))
    yield Statement(_claim(lead, ranked), wording.sentences(*evidence, edited), ANSWER, advice=advise(lead))
    for rank in range(lead.rank + 1, COUNT + 1):
        if effect := next((each for each in clear if (each.rank, each.on_table) == (rank, lead.on_table)), None):
            # A roll's outcomes are its score over again, and a game's counts are mostly its length.
            is_detail = rank == COUNT or (rank == OUTCOME and not effect.measure.startswith("share"))
            weight = ROUTINE if is_detail else NOTABLE if _size(effect) < 3 * _SLIGHT else STRIKING + 10
            yield Statement(_claim(effect, ranked), _evidence(effect, ranked), weight, advice=advise(effect))


def _told(edit: Edit) -> str:
    if edit.kind == "variant":
        return f"the part {edit.name}"
    is_brief = edit.kind != "terrain" and edit.now != "edited" and len(edit.was + edit.now) <= _MOST_LETTERS
    is_ours = edit.kind in ("rule", "setting") or edit.name.startswith(("Name of ", "Order of ", "The rules' "))
    name = edit.name[0].lower() + edit.name[1:] if is_ours else edit.name
    return name + f" ({edit.was} → {edit.now})" * is_brief


def _signs(effect: DraftEffect, ranked: Sequence[DraftEffect]) -> list[int]:
    """Of the same measure in every case."""
    return [each.change.sign for each in ranked if each.measure == effect.measure]


def _claim(effect: DraftEffect, ranked: Sequence[DraftEffect]) -> str:
    if -effect.change.sign in _signs(effect, ranked):
        return f"This draft moves the {effect.measure} both ways."
    rises, slightly = effect.change.sign > 0, "slightly " * (_size(effect) < _SLIGHT)
    if effect.rank == LENGTH:
        return f"Games are {slightly}{'longer' if rises else 'shorter'} in this draft."
    measure = effect.measure if effect.rank == COUNT else f"the {effect.measure}"
    return f"This draft {slightly}{'raises' if rises else 'lowers'} {measure}."


def _evidence(effect: DraftEffect, ranked: Sequence[DraftEffect]) -> str:
    was, now = _ends(effect)
    unit = " turns" * (effect.rank == LENGTH)
    moved = f"from {was} to {now}{unit}, a {'rise' if effect.change.sign > 0 else 'fall'} of "
    moved += wording.shift(effect.change, effect.is_share)
    signs = _signs(effect, ranked)
    if len(signs) == 1:
        case = f"for {effect.case}, " if effect.case else ""
        return wording.capital(f"{case}{'they go' if unit else 'it goes'} {moved}.")
    counts = [f"{verb} in {signs.count(sign):,}" for sign, verb in ((1, "rises"), (-1, "falls")) if sign in signs]
    return f"It {wording.listed(counts)} of {wording.counted(len(signs), 'case')}, most at {effect.case}: {moved}."


def _advice(effect: DraftEffect, clear: Sequence[DraftEffect], edits: int) -> str:
    if effect.is_contest:
        ways = {_way(each) for each in clear if each.measure == effect.measure}
        way, is_first = ways.pop(), effect.rank == FIRST_MOVE
        if ways:
            return "That does not make every case more even, or less. Judge it by the cases that come up most in play."
        if not way:
            return "The edge passes to the other side. For an even game, make a smaller change."
        said = f"Who moves first matters {way}" if is_first else f"The game is {way} one-sided"
        if is_first and way == "less" and any(map(_hides_first_move, clear)):
            return f"{said} than before, as it must when games are this one-sided or this often drawn."
        return f"{said} than before. For an even game, {'keep it' if way == 'less' else 'undo it or make up for it'}."
    if effect.rank == LENGTH:
        return "See that the turn limit and your playing time still suit it."
    return f"Keep it if you meant that. If not, {'try the edits one at a time' if edits > 1 else 'undo the edit'}."


def _hides_first_move(effect: DraftEffect) -> bool:
    if effect.rank == SCORE:
        return abs(effect.now - 0.5) > max(abs(effect.was - 0.5), 0.25)
    return effect.measure == DRAWS and effect.now > max(effect.was, 0.5)


def _way(effect: DraftEffect) -> str:
    """Whether a contest is more or less one-sided. Neither, if one side now has much the edge that the other had."""
    was, now = effect.was - 0.5, effect.now - 0.5
    if was * now < 0 and 0.5 < abs(was / now) < 2:
        return ""
    return "less" if abs(now) < abs(was) else "more"


def _ends(effect: DraftEffect) -> list[str]:
    return wording.ends(effect.was, effect.now, effect.change, effect.is_share)


def _gap(effect: DraftEffect, size: float) -> str:
    return wording.gap(size, effect.is_share, wording.decimals(effect.change, effect.is_share))


def _signed(effect: DraftEffect, size: float) -> str:
    said = _gap(effect, size).removesuffix(" points")
    return ("+" if size > 0 else "−") * bool(said.strip("0.")) + said


def _name(effect: DraftEffect) -> str:
    return wording.capital(effect.measure) + f", {effect.case}" * bool(effect.case)


def _edits(edits: Sequence[Edit]) -> PageTable:
    rows = [[each.name, each.kind, each.was, each.now] for each in edits]
    return PageTable("What differs", ["What", "Kind", "Old draft", "This draft"], rows, 4).shortened()


def _effects(title: str, effects: Sequence[DraftEffect], folded: bool) -> Iterator[PageTable]:
    def change(effect: DraftEffect) -> str:
        value, low, high = (_signed(effect, each) for each in effect.change[:3])
        return value + " points" * effect.is_share + f" ({low} to {high})" * bool(effect.change.games)

    if rows := [[_name(each), *_ends(each), change(each)] for each in effects]:
        yield PageTable(title, ["Measure", "Old draft", "This draft", "Change"], rows, folded=folded).shortened()


def _frame(effects: Sequence[DraftEffect]) -> pd.DataFrame:
    frame = pd.DataFrame([(*each[:2], each.was, each.now, *each.change) for each in effects], columns=_COLUMNS)
    return frame if frame["games"].any() else frame.drop(columns=["ci_low", "ci_high", "games"])


def _chart(effects: Sequence[DraftEffect], ax: Axes, reading: Reading) -> str:
    changes = Measure.of("change from the old draft", (each.change for each in effects)).in_points()
    texts = [_signed(each, each.change.value) for each in effects]
    rankings.bars(ax, reading, [_name(each) for each in effects], changes, texts)
    if any(each.change.games and not each.change.sign for each in effects):
        reading.remarks.append("Grey may be luck")
    largest = max(effects, key=lambda each: abs(each.change.value) * abs(each.change.sign))
    return f"Of the chances, the {largest.measure} moves most" if largest.change.sign else "No chance clearly moves"
