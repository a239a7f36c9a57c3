"""Writes tests into C# files, one for each type. Nothing that a file has already is changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from purity._uses.testing.generation.bodies import INDENT, Body, body_of
from purity._uses.testing.generation.cases import Assertion, Case
from purity._uses.testing.generation.stored import NAMESPACE, TestFile
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.titles import titles
from purity._uses.testing.operations import Type
from purity._uses.testing.sequences import Steps
from purity._uses.testing.spelling import Speller, qualified

CULTURE_SCOPE: Final = "CultureScope"
_TASK: Final = "System.Threading.Tasks::Task"


class Place(NamedTuple):
    """What a line of a file belongs to."""

    case: Case
    assertion: Assertion | None = None


class TestClass(Struct, frozen=True):
    name: str
    file: TestFile
    methods: Mapping[Case, str]
    """The names of the new tests."""
    places: Mapping[int, Place]
    """By line number."""

    @property
    def text(self) -> str:
        return self.file.code


class Writer(Struct, frozen=True):
    style: Style
    types: Mapping[str, Type]
    exists: Callable[[str], bool]
    """Whether a type has this full name."""
    references: Sequence[Path]
    """The assemblies whose types the tests may name."""
    homes: Mapping[Steps, str]
    """The name of each test's class, by its steps, since replay may drop some of its assertions."""
    helpers: Sequence[TestFile] = ()
    """Stubs, factories and the like."""
    hosts: Mapping[str, TestFile] = {}
    """The generated files to add to, by the name of their class."""

    def write(self, cases: Sequence[Case]) -> list[TestClass]:
        by_class: dict[str, list[Case]] = defaultdict(list)
        for case in cases:
            by_class[self.homes[case.steps]].append(case)
        return [self._class(name, by_class[name]) for name in sorted(by_class)]

    def helpers_of(self, classes: Iterable[TestClass]) -> list[TestFile]:
        """Those that they name, directly or not."""
        found = [written.file for written in classes]
        count = len(found)
        for file in found:
            words = set(re.findall(r"\w+", file.code))
            named = (helper for helper in self.helpers if helper.classes & words)
            found += [helper for helper in named if helper not in found]
        return found[count:]

    def _class(self, name: str, cases: list[Case]) -> TestClass:
        host = self.hosts.get(name)
        # Another import could change the meaning of the tests that a file has.
        namespaces = host.imports if host else self._mentioned(cases)
        own = {*self.homes.values(), *(name for file in self.helpers for name in file.classes)}
        speller = speller_for(namespaces, self.style, self.exists, own)
        bodies = [body_of(case, self.style, self.types, speller) for case in cases]
        task = speller.type(_TASK) if any(body.is_async for body in bodies) else ""
        host = host or self._empty(name, speller.imported)
        names = titles(cases, [body.names for body in bodies], {test.name for test in host.tests})
        # In format 1 the namespace has no braces. The class's own is then the last line.
        is_nested = f"namespace {NAMESPACE}" in host.lines
        end = len(host.lines) - 1 - is_nested
        margin = INDENT * (1 + is_nested)
        lines, places = list(host.lines[:end]), {}
        for case, title, body in zip(cases, names, bodies, strict=True):
            lines += [] if lines[-1].strip() == "{" else [""]
            result = f"async {task}" if body.is_async else "void"
            heading = (self.style.test, f"public {result} {title}()", "{")
            lines += (margin + line for line in heading)
            for line, assertion in _statements(case, body):
                lines.append(f"{margin}{INDENT}{line}".rstrip())
                places[len(lines)] = Place(case, assertion)
            lines.append(margin + "}")
        file = replace(host, lines=(*lines, *host.lines[end:]))
        return TestClass(name, file, dict(zip(cases, names, strict=True)), places)

    def _mentioned(self, cases: list[Case]) -> set[str]:
        """Whether a simple name is ambiguous depends on every import, so a draft finds them."""
        draft = Speller()
        for case in cases:
            if body_of(case, self.style, self.types, draft).is_async:
                draft.type(_TASK)
        return draft.mentioned

    def _empty(self, name: str, imported: set[str]) -> TestFile:
        """In C# 8, since a project of the user's may allow no later."""
        imports = sorted(
            {*imported, self.style.namespace} - {""},
            key=lambda namespace: (namespace.partition(".")[0] != "System", namespace),
        )
        aliases = list(self._aliases(imported))
        inner = (
            *aliases,
            *[""][: len(aliases)],
            self.style.fixture,
            f"public class {name}",
            "{",
            "}",
        )
        lines = (
            *("", *(f"using {qualified(namespace)};" for namespace in imports)),
            *("", f"namespace {NAMESPACE}", "{"),
            *((INDENT + line).rstrip() for line in inner),
            "}",
        )
        return TestFile(f"{name}.cs", lines)

    def _aliases(self, imported: set[str]) -> Iterator[str]:
        """Inside the namespace, these win over the user's types of the same names."""
        for name in self.style.uses:
            if any(self.exists(f"{space}.{name}".lstrip(".")) for space in {"", *imported}):
                yield f"using {name} = {self.style.namespace}.{name};"


def speller_for(
    namespaces: Iterable[str],
    style: Style,
    exists: Callable[[str], bool],
    own: Collection[str] = (),
) -> Speller:
    """`own` has the names of the classes in the tests' namespace."""
    reserved = {*style.reserved, *own, NAMESPACE, CULTURE_SCOPE}
    return Speller({*namespaces} - {style.namespace}, exists, reserved)


def _statements(case: Case, body: Body) -> Iterator[tuple[str, Assertion | None]]:
    if case.culture is not None:
        yield f'using var cultureScope = new {CULTURE_SCOPE}("{case.culture}");', None
    yield from body.lines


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
