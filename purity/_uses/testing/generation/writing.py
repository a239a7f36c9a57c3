"""Writes the tests as C#, a file for each type."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct

from purity._uses.testing.generation.bodies import INDENT, body_of
from purity._uses.testing.generation.cases import Assertion, Case
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.titles import titles
from purity._uses.testing.operations import Type
from purity._uses.testing.sequences import Steps
from purity._uses.testing.spelling import Speller, qualified

NAMESPACE: Final = "RegressionTests"
_TASK: Final = "System.Threading.Tasks::Task"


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
            if body_of(case, self.style, self.types, draft).is_async:
                draft.type(_TASK)
        reserved = {*self.style.reserved, *self.homes.values(), NAMESPACE}
        speller = Speller(draft.mentioned, self.exists, reserved)
        bodies = [body_of(case, self.style, self.types, speller) for case in cases]
        task = speller.type(_TASK) if any(body.is_async for body in bodies) else ""
        methods = dict(zip(cases, titles(cases, [body.names for body in bodies]), strict=True))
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
            result = f"async {task}" if body.is_async else "void"
            heading = (self.style.test, f"public {result} {methods[case]}()", "{")
            lines += (INDENT + each for each in heading)
            for line, assertion in body.lines:
                lines.append(f"{INDENT * 2}{line}".rstrip())
                places[len(lines)] = Place(case, assertion)
            lines += (INDENT + "}", "")
        return TestClass(name, (*lines[:-1], "}"), methods, places)

    def _aliases(self, imported: set[str]) -> Iterator[str]:
        """Inside the namespace, these win over the user's types of the same names."""
        for name in self.style.uses:
            if any(self.exists(f"{each}.{name}".lstrip(".")) for each in {"", *imported}):
                yield f"using {name} = {self.style.namespace}.{name};"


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
