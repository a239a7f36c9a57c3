"""Writes the statements of one test. Each assertion has a line of its own."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from purity._uses.testing.generation.cases import Assertion, Case, Raises, Source
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.operations import Form, Type
from purity._uses.testing.rendering import Script
from purity._uses.testing.sequences import (
    TO_ARRAY,
    Collection,
    Constant,
    Formula,
    Function,
    Null,
    Stub,
    Variable,
    parts_of,
)
from purity._uses.testing.spelling import Speller

INDENT: Final = "    "
_WIDEST_LINE: Final = 110
_FEW_STEPS: Final = 4
"""A test with no more reads best with a name for each object."""
_BOOLEANS: Final = ("System::Boolean", "System::Nullable`1<System::Boolean>")


class Body(NamedTuple):
    lines: list[tuple[str, Assertion | None]]
    """Not indented. Each has the assertion that it makes."""
    names: Mapping[int, str]
    """Those of the variables."""
    is_async: bool = False


def body_of(case: Case, style: Style, types: Mapping[str, Type], speller: Speller) -> Body:
    actuals = parts_of(assertion.actual for assertion in case.assertions)
    kept = [part.index for part in actuals if isinstance(part, Variable)]
    inlined = _inlined(case, types, kept)
    script = Script(case.steps, types, speller, kept, inlined)
    return Body(list(_lines(case, style, script, speller)), script.names, _is_async(case, style))


def _is_async(case: Case, style: Style) -> bool:
    """NUnit itself waits for a task that should throw."""
    waits = not case.throws or style.throws_async.startswith("await")
    steps = case.steps if waits else case.steps[:-1]
    return any(step.operation and step.operation.awaited for step in steps)


def _inlined(case: Case, types: Mapping[str, Type], kept: list[int]) -> set[int]:
    """The steps to write where they are used: as many as may be, while the lines stay short."""
    steps, last = case.steps, len(case.steps) - 1
    uses = Counter([*kept, *(index for step in steps for index in step.uses)])
    inlined: set[int] = set()
    # Lines are measured as if every namespace were imported.
    Script(steps, types, draft := Speller(), kept).statements(len(steps))

    def width(index: int, *others: int) -> int:
        script = Script(steps, types, Speller(draft.mentioned), kept, {*inlined, *others})
        return len(script.expression(steps[index]))

    for index in (index for index in range(last) if uses[index] == 1 and index not in kept):
        user = next(later for later, step in enumerate(steps) if index in step.uses)
        is_value = steps[index].operation is None
        if _may_move(case, index, user) and (is_value or len(steps) - len(inlined) > _FEW_STEPS):
            inlined |= {index} if is_value or width(user, index) <= _WIDEST_LINE - 25 else set()
    is_simple = kept == [last] and not isinstance(case.assertions[0].expected, Raises)
    is_plain = is_simple and not case.assertions[0].observers
    return inlined | {last} if is_plain and width(last) <= _WIDEST_LINE // 2 else inlined


def _may_move(case: Case, index: int, user: int) -> bool:
    """Whether a step that is used once does the same if it is made where it is used."""
    step, using = case.steps[index], case.steps[user]
    variable = Variable(index)
    lambdas = (part for part in parts_of(using.inputs) if isinstance(part, Function))
    if variable in parts_of(lambdas) or isinstance(step.inputs and step.inputs[0], Stub):
        return False
    if any(given == variable and (p.is_ref or p.is_out) for p, given in using.arguments):
        return False
    if step.operation:
        is_receiver = using.operation and using.operation.receiver and using.inputs[0] == variable
        is_tested = user == len(case.steps) - 1
        # An exception must be seen to come from the call under test.
        if index not in case.pure or step.operation.awaited or (is_tested and case.throws):
            return False
        if is_receiver and (is_tested or user not in case.pure):
            return False
    elif using.operation and using.operation.form is Form.SETTER and using.inputs[0] == variable:
        return False
    return not step.uses or case.pure.issuperset(range(index, user))


def _lines(
    case: Case, style: Style, script: Script, speller: Speller
) -> Iterator[tuple[str, Assertion | None]]:
    """Arrange, act and assert, with a blank line before the assertions."""
    statements = script.statements(len(case.steps) - bool(case.throws))
    yield from ((statement, None) for statement in (*statements, *[""][: len(statements)]))
    if case.throws:
        step = case.steps[-1]
        form = style.throws_async if case.operation.awaited else style.throws
        action = script.call(step) if case.operation.awaited else script.action(step)
        line = f"{form.format(exception=speller.type(case.throws), action=action)};"
        if len(INDENT * 2 + line) > _WIDEST_LINE:
            line = line.replace("(() => ", f"(\n{INDENT}() => ", 1)
        yield from ((part, None) for part in line.split("\n"))
    for assertion in case.assertions:
        if assertion.grounds.source is Source.FOREST:
            yield f"// Predicted pure ({assertion.grounds.confidence:.2f}), not proven.", None
        yield f"{_assertion(assertion, style, script, speller)};", assertion


def _assertion(assertion: Assertion, style: Style, script: Script, speller: Speller) -> str:
    actual, expected = assertion.actual, assertion.expected
    match expected:
        case Raises(exception):
            action = script.input(actual)
            return style.throws.format(exception=speller.type(exception), action=action)
        case Null():
            return style.null.format(actual=script.input(actual))
        case Constant(_, text) if script.type_of(actual) in _BOOLEANS:
            form = style.true if text == "true" else style.false
            return form.format(actual=script.input(actual))
        case Collection(_, ()):
            items = actual.items if isinstance(actual, Formula) and actual.text == TO_ARRAY else ()
            return style.empty.format(actual=script.input(items[0] if items else actual))
    form = style.same_items if isinstance(expected, Collection) else style.equal
    return form.format(actual=script.input(actual), expected=script.input(expected))
