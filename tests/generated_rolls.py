"""Random expressions, each built twice: as text that can be spelt in many ways, and as an icepool die."""

import operator
import re
from typing import NamedTuple

import icepool

COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq}
OPERATIONS = {"+": operator.add, "-": operator.sub, ">": operator.gt, "<": operator.lt, "!=": operator.ne} | COMPARISONS


class Generated(NamedTuple):
    marked: str  # a name may take the place of each [number], and of each ⟨pool⟩
    die: icepool.Die

    @property
    def text(self):
        return re.sub(r"[][⟨⟩]", "", self.marked)

    def with_names(self, chance):
        """The same roll with settings in some places, and their values."""
        values = {}

        def spelt(found):
            if chance.random() < 0.5:
                return found[1]
            values[name := f"x{len(values)}"] = re.sub(r"[][]", "", found[1])
            return f"({name})"

        return re.sub(r"\[(\d+)]", spelt, re.sub(r"⟨(.*?)⟩", spelt, self.marked)), values


def run_of_faces(chance, sides):
    face, sign = chance.randint(2, sides - 1), chance.choice(["", "<=", ">="])
    return f"{sign}[{face}]", [each for each in range(1, sides + 1) if COMPARISONS[sign or "=="](each, face)]


def pool(chance):
    """Returns whether it is a count, too."""
    count, sides = chance.randint(1, 4), chance.randint(3, 6)
    face, modifiers = icepool.d(sides), []
    if reroll := chance.choice(["", "", "ro", "rr"]):
        text, faces = run_of_faces(chance, sides)
        face, modifiers = face.reroll(faces, depth=1 if reroll == "ro" else "inf"), [reroll + text]
    depth, on, compounds = chance.choice([0, 0, 1, 2]), chance.randint(sides - 1, sides), chance.random() < 0.3
    floor, ceiling = chance.choice([0, 0, 2, 3]), chance.choice([99, 99, 3]) if not depth else 99
    modifiers += [f"min[{floor}]"] * bool(floor) + [f"max[{ceiling}]"] * (ceiling < 99)
    some, selection = chance.randint(0, count), chance.choice(["", "", "", "kh", "kl", "dh", "dl", "dl1dh"])
    drops = {"": (0, 0), "kh": (count - some, 0), "kl": (0, count - some), "dh": (0, some), "dl": (some, 0)}
    low, high = drops.get(selection, (1, some))
    modifiers += [f"{selection}[{some}]"] * bool(selection)
    keeps_first = bool(depth and selection) and chance.random() < 0.5
    explosion = [f"!{'!' * compounds}[{on}]max[{depth}]"] * bool(depth)
    sign, target = chance.choice(["", "", *COMPARISONS]), chance.randint(1, sides - 1)
    if count == 1 and low + high:  # one die is compared and not counted, which shows only if it is dropped
        sign = ""
    failure, failing = run_of_faces(chance, sides) if sign and chance.random() < 0.3 else ("", [])

    def scored(value):
        return int(COMPARISONS[sign](value, target)) - (value in failing or (">" in failure and value > sides))

    each_roll = sign and not (compounds or selection)

    def whole(first, left=depth):
        worth = min(max(first, floor), ceiling)
        worth = scored(worth) if each_roll else worth
        return worth + face.map(lambda each: whole(each, left - 1)) if left and first >= on else icepool.Die([worth])

    def total(rolled):
        kept = [whole(each) if keeps_first else icepool.Die([each]) for each in rolled[low : max(count - high, 0)]]
        return sum((each.map(scored) if sign and not each_roll else each for each in kept), icepool.Die([0]))

    die = (face if keeps_first else face.map(lambda each: whole(each))).pool(count).expand().map(total, star=False)
    dice = f"{'' if count == 1 and chance.random() < 0.5 else f'[{count}]'}{chance.choice('dD')}[{sides}]"
    if keeps_first:
        dice, modifiers = f"(⟨{dice}{''.join(modifiers)}⟩)", explosion
    else:
        modifiers = chance.sample(modifiers + explosion, len(modifiers + explosion))
    if not sign:
        text = dice + "".join(modifiers)
        return Generated(text if keeps_first else f"⟨{text}⟩", die), False
    modifiers += [f"f{failure}"] * bool(failure)
    before = 1 if keeps_first else chance.randint(0, len(modifiers))
    return Generated(f"{dice}{''.join(modifiers[:before])}{sign}[{target}]{''.join(modifiers[before:])}", die), True


def counts(chance):
    """A sum of counts, with no brackets round each."""
    parts = []
    while len(parts) < 2:
        part, is_count = pool(chance)
        parts += [part] * is_count
    sign = chance.choice("+-")
    return Generated(f"({parts[0].marked} {sign} {parts[1].marked})", OPERATIONS[sign](parts[0].die, parts[1].die))


def expression(chance, depth=2):
    kind = chance.choice(
        ["pool"] * 3 + ["number", "counts"] + ["repeat", "repeat", "operation", "operation", "other"] * depth
    )
    if kind == "pool":
        part, is_count = pool(chance)
        return part._replace(marked=f"({part.marked})") if is_count else part
    if kind == "number":
        return Generated(f"[{(number := chance.randint(0, 6))}]", icepool.Die([number]))
    if kind == "counts":
        return counts(chance)
    (text, die), (other_text, other) = expression(chance, depth - 1), expression(chance, depth - 1)
    if kind == "repeat":
        if not 0 <= die.max_outcome() <= 4:
            text, die = f"max(min({text}, 3), 0)", die.clip(0, 3)
        return Generated(f"repeat({text}, {other_text})", die.clip(0, None) @ other)
    if kind == "operation":
        sign = chance.choice([*OPERATIONS, "+", "-"])
        return Generated(
            f"({text} {sign} {other_text})", icepool.map(lambda a, b: int(OPERATIONS[sign](a, b)), die, other)
        )
    number = chance.randint(1, 4)
    return chance.choice(
        [
            Generated(f"([{number}]*{text})", die * number),
            Generated(f"({text}/d[{number}])", die // icepool.d(number)),
            Generated(f"max({text}, {other_text})", icepool.highest(die, other)),
            Generated(f"min({text},{other_text})", icepool.lowest(die, other)),
            Generated(f"((d{number})d4 - {text})", icepool.d(number) @ icepool.d4 - die),
        ]
    )
