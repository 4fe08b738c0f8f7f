"""The dice of a game with `best` or `lookahead` in it. They run in Python and compiled alike.

`best` follows the game through its solved graph. At a choice of `lookahead` the game is stopped, played again from its
script with each option and other dice, and then played on. So it cannot see a roll to come.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from balance.dice.choices import MOST_OPTIONS, NO_USUAL, Player, option_at, place_of_usual
from balance.dice.inlining import inline
from balance.dice.stream import ONE, R
from balance.engine.compiler.layout import Floats, Ints, Stream, word_of
from balance.engine.compiler.protocol import AT_GAME, SCRIPT_LENGTH, STOP
from balance.engine.graph.arrays import Policy
from balance.engine.players.aims import Payoff, worth_to
from balance.engine.players.script import ENDLESS, FINISHED, STOPPED, ScriptDice

MOST_THOUGHTS = 1000  # in one game, after which `lookahead` takes the usual option
SCRIPT_ROOM = 1_000_000
ROLLED = -1  # in place of the player who chose
_MOST_ENDLESS = 16  # trial games, after which a player stops looking
_CLEAR = 2.5  # standard errors that settle a matter before all the effort is spent
_LOOKAHEAD, _BEST = Player.LOOKAHEAD.value, Player.BEST.value


@dataclass(frozen=True)
class Scepticism:
    """What `lookahead` asks of an option before it leaves the usual one, in standard errors of the gain."""

    first_look: int  # after this many trial games, or a sixteenth of the effort if that is more
    promise: float  # to be tried further
    proof: float  # to be taken, if it is the only rival


IN_A_RULE = Scepticism(32, -_CLEAR, 0.7)
# A whole game has a hundred choices, of which few matter, and its tactic has been tuned.
AT_A_TABLE = Scepticism(16, 0.5, 1.5)


@dataclass(eq=False, kw_only=True)
class ThinkingDice(ScriptDice):
    kinds: tuple[int, ...]  # each seat's `Player`
    effort: int
    scepticism: Scepticism
    aim: Payoff
    ban: tuple[int, ...]  # a `Ban`, or nothing
    policy: Policy
    real: Stream  # the game's own dice; trial games are played on `spare`
    budget: int
    choosers: Ints  # for each entry of the script
    node: int = 0  # where the game stands in the policy's graph; -1 if it is not followed
    allowed: int = 0  # how many options the ban leaves in the latest choice; 0 if it does not apply
    allowed_at: Ints = field(default_factory=lambda: np.empty(MOST_OPTIONS, np.int64))  # their places
    round_began: int = 0  # where in the script the choices begin that are made at the same time as the latest
    whims_began: int = 0  # the latest run of whims in the script
    whims_ended: int = -1
    trying: bool = False
    # For compiled code, a whole game's words, those that reset them, and the places of its measures:
    state: Ints
    fresh: Ints
    state_words: int = 0
    watched: tuple[int, ...] = ()
    # The choice that `lookahead` is thinking about.
    thoughts: int = 0
    thinker: int = 0
    options: int = 0
    habit: int = 0  # what `usual` would take
    has_usual: bool = False
    plan: Ints  # its own choices in this round, ending with the option on trial
    planned: int = 0
    followed: int = 0
    gains: Floats  # by option, over `habit`
    squares: Floats
    is_open: Ints

    @inline
    def choose(self, player: int, options: Sequence[R], usual: Any = None, secret: bool = False) -> R:
        place = place_of_usual(player, options, usual)
        self._find_site()
        self.allowed = 0
        if len(self.ban) and self.site == self.ban[0] and player == self.ban[1]:
            for at in range(len(options)):
                if word_of(options[at]) != self.ban[2]:
                    self.allowed_at[self.allowed] = at
                    self.allowed += 1
        return option_at(options, self._decide(player, len(options), place, secret))

    @inline
    def whim(self) -> float:
        if self.at != self.whims_ended:
            self.whims_began = self.at
        self.whims_ended = self.at + 1
        return (self._again() if self.at < self.length else self._rolled(int(self.stream.whim() * ONE))) / ONE

    @inline
    def _decide(self, player: int, count: int, usual: int, secret: bool) -> int:
        if not self._joins(player, secret):
            # The whims behind a secret choice are as secret as it is.
            self.round_began = self.whims_began if secret and self.at == self.whims_ended else self.at
            self.planned = 0 if self.round_began > self.length else self.planned
        if self.at < self.length:
            return self._again()
        taken = self._by_habit(player, count, usual)
        if not self.trying:
            return self._in_earnest(player, count, usual, taken)
        self.at += 1
        if player == self.thinker and self.followed < self.planned:
            self.followed += 1
            return min(self.plan[self.followed - 1], count - 1)
        return taken

    @inline
    def _by_habit(self, player: int, count: int, usual: int) -> int:
        if not self.allowed:
            return self.stream._decide(player, count, usual, False)
        habit = NO_USUAL
        for at in range(self.allowed):
            if self.allowed_at[at] == usual:
                habit = at
        return int(self.allowed_at[self.stream._decide(player, self.allowed, habit, False)])

    def _in_earnest(self, player: int, count: int, usual: int, taken: int) -> int:
        if self.kinds[player] == _BEST and self.node >= 0:
            taken = self._by_policy()
        elif self.kinds[player] == _LOOKAHEAD and (self.allowed or count) > 1 and self.thoughts < MOST_THOUGHTS:
            if player > 1 and self.aim.winners <= player:
                raise ValueError("trial games missed this player, so its aim is unknown. Declare `-> balance.Winner`")
            self.thinker, self.options, self.habit, self.has_usual = player, count, taken, usual == taken
            self._stop()
        self._record(taken, player)
        return taken

    def _by_policy(self) -> int:
        policy, node = self.policy, self.node
        left, taken = self.real._own_draw() / ONE, 0
        for option in range(policy.first[node + 1] - policy.first[node]):
            share = policy.shares[policy.shares_at[node] + option]
            if share > 0 and left >= 0:
                left, taken = left - share, option
        return taken

    @inline
    def _rolled(self, result: int) -> int:
        if self.trying:
            self.at += 1
        else:
            self._record(result, ROLLED)
        return result

    def _sorted(self, count: int, sides: int) -> tuple[int, ...]:
        if self._repeats(()):
            return self._face_by_face(count, sides)
        faces, read, face = self.stream._sorted(count, sides), 0, 1
        while read < len(faces):
            read, face = read + self._rolled(faces.count(face)), face + 1
        return faces

    def _record(self, result: int, chooser: int) -> None:
        if self.length == SCRIPT_ROOM:
            self.real._run_out()
        self.script[self.length], self.choosers[self.length] = result, chooser
        self.at = self.length = self.length + 1
        if self.node >= 0:
            self.node = _onward(self.policy, self.node, result)

    def _play_game(self, key: int, game: int) -> int:
        """Leaves the game in the script, and says how it ended."""
        self.real._restart(key, game, self.budget)
        self.length = self.thoughts = 0
        self.node = self.policy.start
        while True:
            self.stream, self.trying = self.real, False
            ending = self._from_the_start(0, 0)
            if ending != STOPPED:
                return ending
            self.thoughts += 1
            # Any key will do that is not the game's own.
            self._record(self._think((key % ONE + game) % ONE + self.thoughts * ONE), self.thinker)

    def _from_the_start(self, key: int, trial: int) -> int:
        self.spare._restart(key, trial, self.budget)
        self.at = self.chosen = self.followed = 0
        self.stopped, self.whims_ended = False, -1
        return self._attempt()

    def _think(self, key: int) -> int:
        """Trial games start where the round of choices did, so that others' secret choices are made afresh."""
        length, began, own = self.length, self.round_began, 0
        for at in range(began, length):
            if self.choosers[at] == self.thinker:
                self.plan[own], own = self.script[at], own + 1
        for option in range(self.options):
            self.gains[option] = self.squares[option] = 0.0
            self.is_open[option] = not self.allowed
        for at in range(self.allowed):
            self.is_open[self.allowed_at[at]] = 1
        self.is_open[self.habit] = 0
        self.length, self.stream, self.trying = began, self.spare, True
        trials, endless, next_look = 0, 0, max(self.scepticism.first_look, self.effort // 16)
        while trials < self.effort and endless < _MOST_ENDLESS:
            usual = 0.0
            for turn in range(-1, self.options):
                if turn < 0 or self.is_open[turn]:
                    self.plan[own], self.planned = self.habit if turn < 0 else turn, own + 1
                    ending = self._from_the_start(key, trials)
                    endless += ending == ENDLESS
                    worth = worth_to(self.thinker, self.aim, self.outcome[self.aim.line], ending == FINISHED)
                    if turn < 0:
                        usual = worth
                    elif not math.isnan(worth - usual):
                        self.gains[turn] += worth - usual
                        self.squares[turn] += (worth - usual) * (worth - usual)
            trials += 1
            if trials == next_look:
                next_look += next_look // 2
                if self._is_settled(trials):
                    break
        self.length = length
        return self._best_option(trials)

    def _is_settled(self, trials: int) -> bool:
        """Closes the options that are clearly worse than another."""
        floor = 0.0
        for option in range(self.options):
            if self.is_open[option]:
                floor = max(floor, self.gains[option] - _CLEAR * self._noise(option, trials))
        still_open = 0
        for option in range(self.options):
            gain, noise = self.gains[option], self._noise(option, trials)
            if gain + _CLEAR * noise < floor or gain <= self.scepticism.promise * noise:
                self.is_open[option] = 0
            still_open += self.is_open[option]
        return still_open <= (floor > 0)

    def _best_option(self, trials: int) -> int:
        """A few noisy games play worse than a rule of thumb, so that is left only for a gain beyond noise."""
        proof = self.scepticism.proof
        errors = math.sqrt(proof * proof + 2 * math.log(self.options - 1)) if self.has_usual else 0.0
        best, most = self.habit, 0.0
        for option in range(self.options):
            gain = self.gains[option]
            if self.is_open[option] and gain > most and gain > errors * self._noise(option, trials):
                best, most = option, gain
        return best

    def _noise(self, option: int, trials: int) -> float:
        """The standard error of an option's summed gain."""
        if trials < self.scepticism.first_look:  # so few may agree by luck, and then show no spread
            return math.sqrt(self.squares[option])
        return math.sqrt(max(self.squares[option] - self.gains[option] * self.gains[option] / trials, 0.0))


def _onward(policy: Policy, node: int, result: int) -> int:
    """The node that a result leads to; -1 if a die has exploded past where the graph cuts it off."""
    first, results_at = policy.first[node], policy.results_at[policy.calls[node]]
    branch = min(result - policy.results[results_at], policy.first[node + 1] - first - 1)
    while branch >= 0 and policy.results[results_at + branch] > result:
        branch -= 1
    return policy.targets[first + branch] if branch >= 0 and policy.results[results_at + branch] == result else -1


@dataclass(frozen=True)
class Games:
    """Rows `start` to `height` of a batch whose first game is `first`."""

    key: int
    first: int
    start: int
    height: int
    width: int
    columns: Ints
    control: Ints


def play_games(dice: ThinkingDice, games: Games) -> int:
    """The row of the first game that never ends, or -1."""
    for row in range(games.start, games.height):
        if games.control[STOP]:
            break
        games.control[AT_GAME] = row
        ending = dice._play_game(games.key, games.first + row)
        games.control[SCRIPT_LENGTH] = dice.length
        if ending == ENDLESS:
            return row
        for column in range(games.width):
            games.columns[column * games.height + row] = dice.outcome[column]
    return -1
