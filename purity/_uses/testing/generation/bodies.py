"""Writes the statements of one test. Each assertion has a line of its own."""

from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from purity._uses.testing.generation.cases import Assertion, Case, Source
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.operations import Type
from purity._uses.testing.rendering import Script
from purity._uses.testing.sequences import Collection, Constant, Null
from purity._uses.testing.spelling import Speller

INDENT: Final = "    "
_WIDEST_LINE: Final = 110


class Body(NamedTuple):
    lines: list[tuple[str, Assertion | None]]
    """Not indented. Each has the assertion that it makes."""
    names: Mapping[int, str]
    """Those of the variables."""
    is_async: bool = False


def body_of(case: Case, style: Style, types: Mapping[str, Type], speller: Speller) -> Body:
    script = _script(case, types, speller)
    return Body(list(_lines(case, style, script, speller)), script.names)


def _script(case: Case, types: Mapping[str, Type], speller: Speller) -> Script:
    kept = [assertion.variable for assertion in case.assertions]
    script = Script(case.steps, types, speller, kept)
    last = len(case.steps) - 1
    is_simple = [(said.variable, said.observers) for said in case.assertions] == [(last, ())]
    if is_simple and len(call := script.expression(case.steps[last])) <= _WIDEST_LINE // 2:
        script.names[last] = call
    return script


def _lines(
    case: Case, style: Style, script: Script, speller: Speller
) -> Iterator[tuple[str, Assertion | None]]:
    """Arrange, act and assert, with a blank line before the assertions."""
    last = len(case.steps) - 1
    is_inlined = case.throws or not script.names.get(last, "_").isidentifier()
    statements = [script.statement(index) for index in range(last + (not is_inlined))]
    yield from ((statement, None) for statement in (*statements, *[""][: len(statements)]))
    if case.throws:
        exception, action = speller.type(case.throws), script.action(case.steps[last])
        line = f"{style.throws.format(exception=exception, action=action)};"
        if len(INDENT * 2 + line) > _WIDEST_LINE:
            line = line.replace("(() => ", f"(\n{INDENT}() => ", 1)
        yield from ((part, None) for part in line.split("\n"))
    for assertion in case.assertions:
        if assertion.grounds.source is Source.FOREST:
            yield f"// Predicted pure ({assertion.grounds.confidence:.2f}), not proven.", None
        yield f"{_assertion(case, assertion, style, script, speller)};", assertion


def _assertion(
    case: Case, assertion: Assertion, style: Style, script: Script, speller: Speller
) -> str:
    actual, type_ = script.names[assertion.variable], case.steps[assertion.variable].type
    for observer in assertion.observers:
        actual, type_ = script.member(actual, observer), observer.result
    expected = assertion.expected
    match expected:
        case Null():
            form = style.null
        case Constant(constant_type, text) if constant_type.name == "System::Boolean":
            form = style.true if text == "true" else style.false
        case Constant():
            form = style.equal
        case Collection(collection_type, items):
            form = style.same_items if items else style.empty
            if items and style.needs_collections and type_ != collection_type.name:
                actual = f"{speller.type('System.Linq::Enumerable')}.ToArray({actual})"
    return form.format(
        actual=actual, expected=script.input(expected) if "{expected}" in form else ""
    )
