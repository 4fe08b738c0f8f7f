"""Small wargames, written as text and played in Python or compiled."""

from pathlib import Path

import balance
from balance.dice.narrator import ScriptedDice
from balance.subjects import open_grid

GUN = "[weapons.gun]\nrange = 100\n"


def unit(side, name="men", **fields):
    """Unless it says otherwise, it stands still with a gun."""
    fields = {"move": 0, "weapons": ["gun"]} | fields
    return f"[sides.{side}.{name}]\n" + "".join(f"{key} = {value!r}\n" for key, value in fields.items())


def written(rules, *blocks):
    """The file, in the test's own folder. `rules` are lines, parted by semicolons."""
    lines = "\n".join(each.strip() for each in rules.split(";"))
    Path("game.toml").write_text(f"format = 1\nruleset = 'wargame'\n[rules]\n{lines}\n" + "".join(blocks))
    return "game.toml"


def set_up(path, settings=None, **options):
    grid = open_grid(path, settings, options)
    return grid.play(grid.only_point("run"))


def scripted(path, faces=(), **settings):
    """Plays one game on exactly these faces, and gives its row and its story."""
    play, dice = set_up(path, settings), ScriptedDice(faces)
    words = play.in_python(dice, play.fresh_arguments())
    assert not dice.unused
    row = {field.name: field.label(word) for field, word in zip([*play.shape.fields, *play.measures], words)}
    return row, [line.text for line in dice.lines]


def shares(subject, settings=None, games=20_000, **options):
    table = balance.sweep(subject, settings, games=games, seed=1, threads=1, quiet=True, **options)
    return {"red": 0.0, "blue": 0.0, "draw": 0.0} | dict(zip(table["outcome"], table["probability"]))


def near(share, chance, games=20_000):
    return abs(share - chance) <= 4 * (chance * (1 - chance) / games) ** 0.5
