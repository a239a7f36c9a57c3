"""Finds the methods that may run code which the scan did not read: a proof says nothing of that."""

from collections import defaultdict
from collections.abc import Iterator

from purity._base.recipes import is_razor
from purity._csharp.syntax.declarations import Declaration
from purity._scan.scanning import Scan
from purity._uses.claims.branches import (
    Variation,
    conditional_symbols,
    overriding_names,
    overriding_names_in_markup,
    variation_of,
)
from purity._uses.claims.calls import callers_of


def variations_in(scan: Scan) -> Iterator[tuple[str, str, Variation]]:
    """Each file's name and text, with the lines on which other builds would differ."""
    builds: dict[str, set[frozenset[str]]] = defaultdict(set)
    for program in scan.analysis.programs:
        for file in program.target.sources:
            builds[file.name].add(program.target.symbols)
    for name, symbols in builds.items():
        text = "\n".join(scan.analysis.lines_of(name))
        yield name, text, variation_of(text, symbols)


def varying(scan: Scan, calls: dict[str, set[str]]) -> set[str]:
    """Their keys. The code is behind an `#if`, or is an override in a damaged file."""
    programs = scan.analysis.programs
    damaged = {notice.file for notice in scan.report.notices}
    variations, overridden = {}, set[str]()
    for name, text, variation in variations_in(scan):
        variations[name] = variation
        if name in damaged or variation.unread:
            overridden |= overriding_names(text, None if name in damaged else variation.unread)
    for name in filter(is_razor, damaged):
        overridden |= overriding_names_in_markup("\n".join(scan.analysis.lines_of(name)))

    altered, touched = set[str](), set[str]()
    for method in (each for program in programs for each in program.compilation.methods):
        source = method.source
        if method.is_overridable and (method.associated or method).name in overridden:
            altered.add(method.key)
        # A `[Conditional]` method is an assertion, and its `#if` only repeats its attribute.
        elif source and source.is_listed and not conditional_symbols(method):
            syntax, variation = source.syntax, variations[source.file]
            if isinstance(syntax, Declaration) and variation.touches(syntax.extent):
                (altered if variation.alters(syntax) else touched).add(method.key)
    return altered | callers_of(altered | touched, calls)
