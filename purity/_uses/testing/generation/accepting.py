"""Makes generated tests agree with changed behaviour. A file that was edited is left alone."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from purity._uses.testing.generation.checking import Change, Check, Checker
from purity._uses.testing.generation.compiling import PartId
from purity._uses.testing.generation.failures import Failure, Shown
from purity._uses.testing.generation.manifest import Standing
from purity._uses.testing.generation.stored import Authorship, TestFile
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.titles import count_words, retitled, unique, value_words
from purity._uses.testing.generation.writing import speller_for
from purity._uses.testing.spelling import unqualified


class Accepted(NamedTuple):
    files: list[TestFile]
    check: Check
    """Of those files."""
    removed: int
    """How many tests could not be given new values."""


def accept(
    checker: Checker, files: Sequence[TestFile], check: Check, exists: Callable[[str], bool]
) -> Accepted:
    """First the expected values are replaced. Whatever fails even so is removed."""
    revised = [_revised(file, _changes_in(file, check), exists) for file in files]
    if revised != list(files):
        check = checker.check(revised)
    kept, removed = [], 0
    for file in revised:
        if changes := _changes_in(file, check):
            removed += sum(map(str.isidentifier, changes))
            subjects = (s for s in file.subjects if checker.standings.of(s) is not Standing.LOST)
            shorter = replace(file.without(changes), subjects=frozenset(subjects))
            kept += [shorter] if shorter.tests else []
        elif file.name not in check.broken_helpers:
            kept.append(file)
    edited = {file.name for file in files if file.authorship is Authorship.EDITED}
    remaining = {part: change for part, change in check.changes.items() if part.file in edited}
    return Accepted(kept, replace(check, changes=remaining), removed)


def _changes_in(file: TestFile, check: Check) -> dict[str, Change]:
    parts = file.parts if file.authorship is Authorship.GENERATED else ()
    found = ((part.name, check.changes.get(PartId(file.name, part.name))) for part in parts)
    return {name: change for name, change in found if change is not None}


def _revised(
    file: TestFile, changes: Mapping[str, Change], exists: Callable[[str], bool]
) -> TestFile:
    if not changes or (style := file.style) is None:
        return file
    spell = speller_for(file.imports, style, exists).type
    lines, names = list(file.lines), {test.name for test in file.tests}
    for test in (test for test in file.tests if test.name in changes):
        name = test.name
        for failure in changes[test.name].failures:
            old, new = failure.expected, failure.actual
            if old and new and new.is_exact and failure.line in test.lines:
                index = failure.line - 1
                lines[index] = _expecting(new, lines[index], failure, style, spell)
                # A name tells only of the test's first assertion.
                if not any("Assert." in line for line in lines[test.lines.start : index]):
                    name = retitled(name, _words(old), _words(new))
        if name != test.name:
            names.add(name := unique(name, names))
            heading = test.lines[1] - 1
            lines[heading] = lines[heading].replace(f" {test.name}(", f" {name}(")
    return replace(file, lines=tuple(lines))


def _words(value: Shown) -> str:
    return (
        value_words(value.spelled(unqualified)) if value.count is None else count_words(value.count)
    )


def _expecting(
    value: Shown, line: str, failure: Failure, style: Style, spell: Callable[[str], str]
) -> str:
    expected = value.spelled(spell)
    if failure.code is None:
        return re.sub(r"<.*?>\(", lambda _: f"<{expected}>(", line, count=1)
    if value.count is None:
        forms = {"null": style.null, "true": style.true, "false": style.false}
        form = forms.get(expected, style.equal)
    else:
        form = style.same_items if value.count else style.empty
    indent = line[: -len(line.lstrip())]
    return f"{indent}{form.format(expected=expected, actual=failure.code)};"
