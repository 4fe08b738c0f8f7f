"""Helpers that tests of several areas share."""

import math
from fractions import Fraction

from click.testing import CliRunner

import balance
from balance.cli import commands


def shell(*words):
    """Run the `balance` command in this process."""
    return CliRunner().invoke(commands, [str(word) for word in words], catch_exceptions=False)


def exact(subject, **settings):
    frame = balance.odds(subject, settings)
    return dict(zip(frame["outcome"], map(Fraction, frame["fraction"])))


def within_noise(share, chance, games, errors=4.5):
    """One count of slack keeps the normal bound valid for very rare outcomes."""
    return abs(share - chance) <= errors * math.sqrt(chance * (1 - chance) / games) + (
        1 / games if 0 < chance < 1 else 0
    )
