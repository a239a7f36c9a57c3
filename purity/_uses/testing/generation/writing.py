"""Writes the tests as C#, a file for each type."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from purity._uses.testing.generation.cases import Assertion, Case, Source
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.titles import titles
from purity._uses.testing.operations import Type
from purity._uses.testing.rendering import Script
from purity._uses.testing.sequences import Collection, Constant, Null, Steps
from purity._uses.testing.spelling import Speller, qualified

NAMESPACE: Final = "RegressionTests"
_WIDEST_LINE: Final = 110
_INDENT: Final = "    "


class Place(NamedTuple):
    """What a line of a file belongs to."""

    case: Case
    assertion: Assertion | None = None


class TestClass(Struct, frozen=True):
    name: str
    lines: tuple[str, ...]
    methods: Mapping[Case, str]
    places: Mapping[int, Place]
    """By line number."""

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)


class Writer(Struct, frozen=True):
    style: Style
    types: Mapping[str, Type]
    exists: Callable[[str], bool]
    """Whether a type has this full name."""
    references: Sequence[Path]
    """The assemblies whose types the tests may name."""
    homes: Mapping[Steps, str]
    """The name of each test's class, by its steps, since replay may drop some of its assertions."""

    def write(self, cases: Sequence[Case]) -> list[TestClass]:
        by_class: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
            by_class[self.homes[case.steps]].append(case)
        return [self._class(name, by_class[name]) for name in sorted(by_class)]

    def _class(self, name: str, cases: list[Case]) -> TestClass:
        # Whether a simple name is ambiguous depends on every import, so a draft finds them first.
        draft = Speller()
        for case in cases:
            list(self._body(case, self._script(case, draft), draft))
        reserved = {*self.style.reserved, *self.homes.values(), NAMESPACE}
        speller = Speller(draft.mentioned, self.exists, reserved)
        scripts = [self._script(case, speller) for case in cases]
        bodies = [list(self._body(*pair, speller)) for pair in zip(cases, scripts, strict=True)]
        methods = dict(zip(cases, titles(cases, [each.names for each in scripts]), strict=True))
        imports = sorted(
            {*speller.imported, self.style.namespace} - {""},
            key=lambda each: (each.partition(".")[0] != "System", each),
        )
        lines = [
            *(f"using {qualified(each)};" for each in imports),
            "",
            f"namespace {NAMESPACE};",
            "",
        ]
        if aliases := list(self._aliases(speller.imported)):
            lines += (*aliases, "")
        lines += (self.style.fixture, f"public class {name}", "{")
        places = {}
        for case, body in zip(cases, bodies, strict=True):
            heading = (self.style.test, f"public void {methods[case]}()", "{")
            lines += (_INDENT + each for each in heading)
            for line, assertion in body:
                lines.append(f"{_INDENT * 2}{line}".rstrip())
                places[len(lines)] = Place(case, assertion)
            lines += (_INDENT + "}", "")
        return TestClass(name, (*lines[:-1], "}"), methods, places)

    def _aliases(self, imported: set[str]) -> Iterator[str]:
        """Inside the namespace, these win over the user's types of the same names."""
        for name in self.style.uses:
            if any(self.exists(f"{each}.{name}".lstrip(".")) for each in {"", *imported}):
                yield f"using {name} = {self.style.namespace}.{name};"

    def _script(self, case: Case, speller: Speller) -> Script:
        kept = [each.variable for each in case.assertions]
        script = Script(case.steps, self.types, speller, kept)
        last = len(case.steps) - 1
        is_simple = [(each.variable, each.observers) for each in case.assertions] == [(last, ())]
        if is_simple and len(call := script.expression(case.steps[last])) <= _WIDEST_LINE // 2:
            script.names[last] = call
        return script

    def _body(
        self, case: Case, script: Script, speller: Speller
    ) -> Iterator[tuple[str, Assertion | None]]:
        """Arrange, act and assert, with a blank line before the assertions."""
        last = len(case.steps) - 1
        is_inlined = case.throws or not script.names.get(last, "_").isidentifier()
        statements = [script.statement(index) for index in range(last + (not is_inlined))]
        yield from ((each, None) for each in (*statements, *[""][: len(statements)]))
        if case.throws:
            exception, action = speller.type(case.throws), script.action(case.steps[last])
            line = f"{self.style.throws.format(exception=exception, action=action)};"
            if len(_INDENT * 2 + line) > _WIDEST_LINE:
                line = line.replace("(() => ", f"(\n{_INDENT}() => ", 1)
            yield from ((each, None) for each in line.split("\n"))
        for assertion in case.assertions:
            if assertion.grounds.source is Source.FOREST:
                yield f"// Predicted pure ({assertion.grounds.confidence:.2f}), not proven.", None
            yield f"{self._assertion(case, assertion, script, speller)};", assertion

    def _assertion(self, case: Case, assertion: Assertion, script: Script, speller: Speller) -> str:
        actual, type_ = script.names[assertion.variable], case.steps[assertion.variable].type
        for observer in assertion.observers:
            actual, type_ = script.member(actual, observer), observer.result
        style, expected = self.style, assertion.expected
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


def class_names(types: set[str]) -> dict[str, str]:
    """`CartTests`, for its nested types too. Namesakes get enough of their namespaces to differ."""
    parts = {each: _outermost(each) for each in types}
    depths = dict.fromkeys(sorted(types), 1)
    while True:
        names = {each: "".join(parts[each][-depth:]) + "Tests" for each, depth in depths.items()}
        # Some file systems ignore case. Types whose full names agree share a class.
        counts = Counter(name for name, _ in {(names[t].lower(), parts[t]) for t in types})
        clashing = [t for t in types if counts[names[t].lower()] > 1 and depths[t] < len(parts[t])]
        if not clashing:
            first = {name.lower(): name for name in reversed(names.values())}
            return {each: first[name.lower()] for each, name in names.items()}
        for each in clashing:
            depths[each] += 1


def _outermost(type_name: str) -> tuple[str, ...]:
    namespace, _, name = type_name.partition("::")
    return (*namespace.split("."), re.split(r"\W", name)[0])
