"""Other processors and systems, a compiler that fails, and threads that must stop."""

import signal
import sys
import threading
import time

import llvmlite.binding as llvm
import pytest
from pandas.testing import assert_frame_equal

import balance
from balance.engine.compiler import drivers, kernel, loading
from balance.engine.graph import keeping, running
from balance.engine.sampling import runners, sampler
from balance.engine.sampling.sampler import Sampler
from balance.subjects import open_subject

PROGRAM = """
@a_flag = external global i64
declare void @helper(ptr)
declare double @llvm.pow.f64(double, double)
define double @entry(double %x, i64 %n) {
  %room = alloca [9000 x i64]
  call void @helper(ptr %room)
  %wide = zext i64 %n to i128
  %product = mul i128 %wide, %wide
  store i128 %product, ptr @a_flag
  %power = call double @llvm.pow.f64(double %x, double %x)
  ret double %power
}
"""


def object_file(triple, program=PROGRAM):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        machine = llvm.Target.from_triple(triple).create_target_machine(jit=True)
    except RuntimeError:
        pytest.skip("this llvmlite lacks the target")
    module = llvm.parse_assembly(program)
    module.triple = triple
    return machine.emit_object(module)


@pytest.mark.parametrize(
    ("triple", "added"),
    [
        ("x86_64-unknown-linux-gnu", set()),
        ("aarch64-unknown-linux-gnu", set()),
        ("x86_64-pc-windows-msvc-elf", {"__chkstk"}),
        ("x86_64-apple-darwin23", set()),
        ("arm64-apple-darwin23", set()),
    ],
)
def test_all_that_machine_code_needs_is_found_in_each_systems_object_file(triple, added):
    assert loading.outside_symbols([object_file(triple)]) == {"a_flag", "helper", "pow"} | added
    other = object_file(triple, "@a_flag = internal global i64 1\ndefine void @helper(ptr %room) { ret void }")
    assert loading.outside_symbols([object_file(triple), other]) == {"a_flag", "pow"} | added


def test_a_name_that_cannot_be_linked_is_an_error_and_no_crash():
    with pytest.raises(OSError, match="cannot be linked to a_flag, helper"):
        loading.load([object_file(llvm.get_process_triple())])


@balance.rule
def race(dice, goal: int = 6) -> int:
    turns = total = 0
    while total < goal and turns < 4:
        dice.checkpoint()
        total, turns = total + (2 if dice.choose(0, (False, True), usual=False) else dice.roll(4)), turns + 1
    return total - 2 * turns


def test_a_broken_compiler_gives_the_same_tables_with_a_note(monkeypatch, tmp_path, capsys):
    def tables():
        options = {"games": 12, "seed": 1, "threads": 1, "quiet": True}
        yield balance.sweep("duel.shot", **options)
        yield balance.sweep("starship.fight", **options)
        yield balance.sweep(race, players=["usual", "best", "lookahead"], effort=8, **options)

    compiled = list(tables())
    assert capsys.readouterr().err == ""
    monkeypatch.setenv("BALANCE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernel, "_loaded", {})
    monkeypatch.setattr(keeping, "_latest", {})
    monkeypatch.setattr(running, "_PYTHON_WORK", 0)
    monkeypatch.delattr(drivers.Build, "function")  # as when numba has moved something that we use
    for ours, expected in zip(tables(), compiled):
        assert_frame_equal(ours, expected)
        (note,) = capsys.readouterr().err.splitlines()
        assert note.startswith("The compiler fails on this installation ('Build' object has no attribute")


def test_on_an_untested_system_a_bundled_rule_is_checked_against_python(monkeypatch, capsys):
    ask = {"subject": "starship.fight", "games": 50, "seed": 1, "quiet": True}
    right = balance.sweep(**ask)
    monkeypatch.setattr(sampler, "_IS_TESTED", False)
    monkeypatch.setattr(runners, "success_masks", lambda masks=runners.success_masks: masks() * 0)
    monkeypatch.setattr(runners.CompiledRunner, "_key_word", lambda self, part: bytes(8))
    assert_frame_equal(balance.sweep(**ask), right)
    assert "The compiler fails on this installation (compiled code gets other" in capsys.readouterr().err


def churned(laps: int) -> int:
    word = 1
    for _ in range(laps):
        word = word * 7 % 1_000_003
    return word


@balance.rule
def churn(dice, laps: int = 1) -> int:
    dice.checkpoint()
    return churned(laps) + dice.roll(1)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one thread")
def test_an_interrupt_stops_a_game_that_would_take_days_and_no_other():
    def interrupt_once_it_runs():
        while not (found := set(threading.enumerate()) - before - {threading.current_thread()}):
            time.sleep(0.01)
        time.sleep(0.3)
        threads.extend(found)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    subject, laps, threads = open_subject(churn), 10**8, []
    with (
        Sampler(1, 1, tables=False) as other,
        pytest.raises(KeyboardInterrupt),
        Sampler(1, 1, tables=False) as interrupted,
    ):
        for each in (other, interrupted):
            each.runner(subject.play())
        runner, results = other.runner(subject.play({"laps": laps})), []
        control = runners.np.zeros(runners.CONTROL_WORDS, "int64")
        bystander = threading.Thread(target=lambda: results.append(runner.batch(1, 0, 1, control)), daemon=True)
        bystander.start()
        before = set(threading.enumerate())
        threading.Thread(target=interrupt_once_it_runs).start()
        interrupted.tally(subject.play({"laps": 10**14}), 1)
    for thread in (*threads, bystander):
        thread.join(60)
        assert not thread.is_alive()
    assert results[0].columns.tolist() == [[pow(7, laps, 1_000_003) + 1]]
    assert runner.games_in_python == 0
