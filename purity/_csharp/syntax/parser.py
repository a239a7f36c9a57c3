"""Parses one C# file. What cannot be read is listed among the unit's problems.

`scanner` reduces the text to a skeleton, `migrations` and `tables` thin it, `grammar` parses that,
and `conversion` builds our tree. If the file has an error or is very large, `recovery` takes the
last two steps for one declaration at a time. Of a file that is too long it reads only the
signatures, so that its members are still listed.
"""

from contextlib import suppress

from msgspec.structs import replace

from purity._base.spans import Lines
from purity._base.vocabulary import Cause
from purity._csharp.syntax import grammar, limits, migrations, scanner, tables
from purity._csharp.syntax.conversion import bodies, units
from purity._csharp.syntax.declarations import CompilationUnit, Problem
from purity._csharp.syntax.limits import OversizeError
from purity._csharp.syntax.tree import Failure


def parse(text: str, symbols: frozenset[str]) -> CompilationUnit:
    """Parses `text` as the compiler would with the preprocessor `symbols` defined.

    Call it through `run_deep`, or deeply nested members fail with `Cause.LIMIT`.
    Raises `OversizeError` if the file's members are too many even to list.
    """
    try:
        code, problems = scanner.skeleton(text, symbols)
        unit = _read(text, code)
    except OversizeError:
        raise
    except Exception as error:
        return CompilationUnit(problems=(Problem(1, bodies.failure(1, error).message),))
    # What the scanner has explained, the grammar meets again as a syntax error.
    explained = {each.line for each in problems}
    problems += (each for each in unit.problems if each.line not in explained)
    return replace(unit, problems=tuple(sorted(set(problems))))


def _read(text: str, code: bytes) -> CompilationUnit:
    if len(text) > limits.LONGEST_FILE:
        message = f"the file is longer than {limits.LONGEST_FILE:,} characters"
        return _recover(text, code, Failure(1, Cause.LIMIT, message))
    if migrations.is_snapshot(text):
        code = migrations.without_repeats(code)
    code = tables.without_repeats(code)
    if grammar.size_of(code) > limits.MOST_CODE_AT_ONCE:
        return _recover(text, code)
    root = grammar.read(code)
    if not root.has_error:
        source = units.whole(text)
        # Recovery meets the same exception again, and pins it on one declaration.
        with suppress(Exception):
            return replace(units.file(source, root), problems=tuple(source.problems))
        return _recover(text, code)
    unit = _recover(text, code)
    if unit.problems:
        return unit
    # Every part is sound, so the fault lies between them, as with a `using` after a type.
    line = Lines(text).at(grammar.first_error(root).start_byte)
    return replace(unit, problems=(Problem(line, "syntax error"),))


def _recover(text: str, code: bytes, excuse: Failure | None = None) -> CompilationUnit:
    from purity._csharp.syntax.recovery.containers import (
        recover,  # Most scans need not wait for it.
    )

    return recover(text, code, excuse)
