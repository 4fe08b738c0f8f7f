"""What each kind of subject does with one of its settings."""

from balance.contract.settings import Setting
from balance.dice.notation import parse
from balance.dice.notation.terms import Expression, Name, Operator, Term
from balance.dice.program import Op
from balance.errors import fold
from balance.sheets.tracing import traced
from balance.sheets.uses import Trace, Use
from balance.subjects.base import Subject
from balance.subjects.expression import ExpressionSubject


def uses(subject: Subject, setting: Setting) -> Use:
    if isinstance(subject, ExpressionSubject):
        return _in_expression(parse(subject.name), fold(setting.name))
    return traced(setting.name.rpartition(".")[2], getattr(subject, "mechanic", None), subject.ruleset)


def _in_expression(expression: Expression, name: str) -> Use:
    found, stack = Use.NONE, list[Trace]()
    # With no dice in sight, as in `attack >= armour`, the dice are in the other names.
    other = Trace.NONE if any(isinstance(item, Term) for item in expression.items) else Trace.ROLLED
    for item in expression.items:
        if isinstance(item, Term):
            found |= stack.pop().as_target() if item.comparison else Use.NONE
            found |= stack.pop().as_count()
            found |= Use.TARGET if item.explosion and item.explosion[0] == name != item.sides else Use.NONE
            stack.append(Trace.ROLLED)
        elif isinstance(item, Operator):
            right, left = stack.pop(), stack.pop()
            found |= left.compared(right) if item.op >= Op.AT_LEAST else Use.NONE
            stack.append(_operated(item.op, left, right))
        elif isinstance(item, Name):
            stack.append(Trace.SETTING if item.name == name else other)
        else:
            stack.append(Trace.NONE)
    return found


def _operated(op: Op, left: Trace, right: Trace) -> Trace:
    if op in (Op.ADD, Op.SUBTRACT):
        return left.plus(right) if op == Op.ADD else left.minus(right)
    return left | right if op in (Op.HIGHER, Op.LOWER) else (left | right).changed()
