"""Games unlike the bundled ones, written as a designer would, and the ways in which one could mislead."""

import itertools
import sys
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from math import comb

import pytest
from support import exact, within_noise

import balance

DECK = [1] * 4 + [0] * 48


def agrees(rule, chances, games=20_000):
    """Exact odds, sampled shares and replays all tell the same story."""
    assert exact(rule) == chances
    result = balance.run(rule, games=games, seed=1)
    assert set(result.summary["outcome"]) <= set(chances)
    for outcome, share in zip(result.summary["outcome"], result.summary["probability"]):
        assert within_noise(share, float(chances[outcome]), games)
    assert [result.replay(game).row["outcome"] for game in range(20)] == result.games["outcome"][:20].tolist()
    return result


def test_cards_are_drawn_without_replacement(capsys):
    @balance.rule
    def aces(dice) -> int:
        deck, held = list(DECK), 0
        for _ in range(5):
            dice.checkpoint()
            held += dice.draw(deck)
        return held

    result = agrees(aces, {n: Fraction(comb(4, n) * comb(48, 5 - n), comb(52, 5)) for n in range(5)})
    assert "[card: " in str(result.replay(0))
    assert "Python" not in capsys.readouterr().err


def test_every_order_of_a_shuffled_deck_is_as_likely(capsys):
    @balance.rule
    def order(dice) -> int:
        dice.checkpoint()
        deck = [max(card, 1) for card in range(4)]
        dice.shuffle(deck)
        return deck[0] * 100 + deck[1] * 10 + deck[2]

    ways = Counter(a * 100 + b * 10 + c for a, b, c, _ in itertools.permutations([1, 1, 2, 3]))
    agrees(order, {key: Fraction(count, 24) for key, count in ways.items()})
    assert "Python" not in capsys.readouterr().err


def test_a_pick_may_have_more_options_than_a_die_has_sides():
    assert exact(lambda dice: dice.pick(1500) < 500)[True] == Fraction(1, 3)


class Face(Enum):
    BRAIN = "brain"
    SHOT = "shot"


FACES = [Face.BRAIN, Face.BRAIN, Face.SHOT]


def test_f_strings_in_notes_compile_and_still_roll_their_dice(capsys):
    @balance.rule
    def greedy(dice):
        brains = 0
        while brains < 2:
            dice.checkpoint()
            dice.note(f"A groan of {dice.roll(6)}")
            face = dice.face(FACES)
            dice.note(f"{face.name}, or {face.value!r}, at {brains / 2:.0%}")
            if face is Face.SHOT:
                return 0
            brains += 1
        return brains

    result = agrees(greedy, {0: Fraction(5, 9), 2: Fraction(4, 9)})
    assert "', at 0%" in str(result.replay(0))
    assert "Python" not in capsys.readouterr().err


@pytest.mark.parametrize(
    "walk", [enumerate, lambda line: zip(range(3), line), lambda line: zip((2, 1, 0), reversed(line))]
)
def test_a_loop_sees_changes_to_the_list_that_it_walks(walk):
    def spill(dice) -> int:
        line, total = [0, 0, 0], 0
        for place, wounds in walk(line):
            dice.checkpoint()
            total += wounds
            line[(place + 1) % 3] += dice.roll(2)
        return total

    class Scripted:
        def __init__(self, faces):
            self.roll, self.checkpoint = lambda sides, rest=iter(faces): next(rest), lambda: None  # noqa: B008

    ways = Counter(spill(Scripted(faces)) for faces in itertools.product((1, 2), repeat=3))
    assert exact(spill) == {total: Fraction(count, 8) for total, count in ways.items()}


@pytest.mark.parametrize("walk", [dict.values, lambda army: filter(army.get, army)])
def test_a_loop_that_cannot_be_taken_up_again_is_refused(walk):
    def spill(dice) -> int:
        army, total = {1: 1, 2: 1}, 0
        for each in walk(army):
            dice.checkpoint()
            total += each
            army[2] = dice.roll(2) - 1
        return total

    with pytest.raises(ValueError, match="a checkpoint lies in a loop over"):
        balance.odds(spill)


@pytest.mark.parametrize("ask", [balance.odds, balance.run, balance.replay])
@pytest.mark.parametrize(
    "text",
    [
        "PILE = [1, 2] * 50\ndef game(dice) -> int: return PILE.pop()",
        "PILE = 0\ndef game(dice):\n global PILE\n PILE += 1\n return dice.roll(6) > PILE",
        "def seen(face, PILE=[]): PILE.append(face); return len(PILE)\ndef game(dice): return seen(dice.roll(2))",
        "class Deck: top = 0\nPILE = Deck()\ndef game(dice): PILE.top += 1; return PILE.top",
        "class PILE: top = 0\ndef game(dice): PILE.top += 1; return PILE.top",
    ],
    ids=["list", "number", "default", "object", "class"],
)
def test_a_rule_that_remembers_earlier_games_is_refused(tmp_path, ask, text):
    (tmp_path / "game.py").write_text(text)
    with pytest.raises(ValueError, match=r"game.py, line \d: playing changes `PILE`"):
        ask(f"{tmp_path / 'game.py'}:game")


def test_a_rule_inside_a_rule_is_not_solved_with_the_variables_of_its_first_call():
    def outer(dice):
        bonus = 0
        inner = balance.rule(lambda dice: dice.roll(1) + bonus)
        first, bonus = inner(dice), 10
        return first + inner(dice)

    with pytest.raises(ValueError, match="defined inside another"):
        balance.odds(outer)


def test_a_result_does_not_play_its_games_again_by_other_rules():
    cells = {"__name__": "notebook"}
    helper = "def bonus(): return {}"
    exec(helper.format(1) + "\ndef game(dice): return dice.roll(2) + bonus()", cells)
    result = balance.run(cells["game"], games=10, seed=1)
    exec(helper.format(1), cells)
    assert result.replay(0).row["outcome"] in (2, 3)
    exec(helper.format(5), cells)
    for ask in (lambda: result.games, lambda: result.replay(0)):
        with pytest.raises(ValueError, match="`bonus` has changed since this result was made"):
            ask()


def test_an_edit_to_a_helper_that_was_already_imported_takes_effect(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text("import my_chart\ndef game(dice): return my_chart.BONUS")
    (tmp_path / "my_chart.py").write_text("BONUS = 1")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("my_chart")
    (tmp_path / "my_chart.py").write_text("BONUS = 20")
    assert exact(f"{tmp_path / 'game.py'}:game") == {20: 1}
    del sys.modules["my_chart"]


def test_a_variable_that_is_seldom_left_unset_is_an_error_when_compiled():
    @balance.rule
    def forgetful(dice) -> int:
        dice.checkpoint()
        if dice.pick(10_000) > 0:
            damage = 2
        return damage

    with pytest.raises(ValueError, match=r"in forgetful: UnboundLocalError.*--game \d{3}"):
        balance.run(forgetful, games=200_000, seed=2)


def test_a_rule_that_compiles_to_other_numbers_runs_in_python(capsys):
    @balance.rule
    def huge(dice) -> int:
        dice.checkpoint()
        return 10 ** (dice.roll(2) + 20) // 10**18

    agrees(huge, {1000: Fraction(1, 2), 10_000: Fraction(1, 2)}, games=200)
    assert "outgrows 64 bits" in capsys.readouterr().err


def test_objects_made_in_play_are_not_mistaken_for_each_other():
    @dataclass(frozen=True)
    class Weapon:
        bonus: int

    @balance.rule
    def strike(dice, weapon) -> int:
        return dice.roll(2) // 3 + weapon.bonus

    @balance.rule
    def volley(dice) -> int:
        total = 0
        for bonus in (1, 1, 1, 1, 10, 10, 10, 10, 100, 100):
            dice.checkpoint()
            total += strike(dice, Weapon(bonus))
        return total

    agrees(volley, {244: 1}, games=200)


def test_a_variable_that_a_loop_sets_still_compiles(capsys):
    @balance.rule
    def last(dice) -> int:
        dice.checkpoint()
        for _ in range(dice.roll(2)):
            faces = [dice.roll(2)]
        return faces[0]

    agrees(last, {1: Fraction(1, 2), 2: Fraction(1, 2)}, games=2000)
    assert "Python" not in capsys.readouterr().err
