"""What a subject does with a number, which decides what `D8` or a dash means in that number's column."""

from enum import Flag, auto


class Use(Flag):
    NONE = 0
    SIDES = auto()  # a die has this many sides
    STEPPED_SIDES = auto()  # a die has this many, and a few more or fewer
    COUNT = auto()  # so many dice are rolled, or so many times
    TARGET = auto()  # a roll is compared with it
    IN_TARGET = auto()  # it is added to what a roll is compared with: a modifier, or a target that is written second
    UNSEEN = auto()  # the code that has it cannot be read


class Trace(Flag):
    """What a value has to do with the one setting that is being followed."""

    NONE = 0
    SETTING = auto()
    LEADING = auto()  # the setting, plus or minus something
    ADDED = auto()  # something, plus the setting
    DERIVED = auto()  # any other function of it
    ROLLED = auto()  # it depends on the dice
    FOLLOWED = SETTING | LEADING | ADDED | DERIVED

    def plus(self, other: "Trace") -> "Trace":
        added = other & (Trace.SETTING | Trace.LEADING | Trace.ADDED)
        return self.minus(other & ~added) | (Trace.ADDED if added else Trace.NONE)

    def minus(self, other: "Trace") -> "Trace":
        return self & ~Trace.SETTING | (Trace.LEADING if self & Trace.SETTING else Trace.NONE) | other.changed()

    def changed(self) -> "Trace":
        return self & Trace.ROLLED | (Trace.DERIVED if self & Trace.FOLLOWED else Trace.NONE)

    def as_sides(self) -> Use:
        return Use.SIDES if self & Trace.SETTING else Use.STEPPED_SIDES if self & Trace.LEADING else Use.NONE

    def as_count(self) -> Use:
        return Use.COUNT if self & Trace.FOLLOWED else Use.NONE

    def as_target(self) -> Use:
        if self & (Trace.SETTING | Trace.LEADING):
            return Use.TARGET
        return Use.IN_TARGET if self & Trace.ADDED else Use.NONE

    def compared(self, other: "Trace") -> Use:
        """What is added to a roll is a modifier. So a target stands on the side with no dice, or before its dice."""
        if self & other & Trace.ROLLED:
            return Use.IN_TARGET if (self | other) & (Trace.SETTING | Trace.LEADING) else Use.NONE
        return (other if self & Trace.ROLLED else self).as_target() if (self | other) & Trace.ROLLED else Use.NONE
