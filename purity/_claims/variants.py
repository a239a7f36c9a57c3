"""Finds the methods that may run code which the scan did not read: a proof says nothing of that."""

from collections import defaultdict

from purity._claims.branches import conditional_symbols, overriding_names, variation_of
from purity._claims.calls import callers_of
from purity._scanning import Scan
from purity._syntax.declarations import Declaration
from purity._workspace.lines import read_lines


def varying(scan: Scan, calls: dict[str, set[str]]) -> set[str]:
    """Their keys. The code is behind an `#if`, or in an override that a syntax error may hide."""
    programs = scan.analysis.programs
    builds: dict[str, set[frozenset[str]]] = defaultdict(set)
    for program in programs:
        for file in program.target.sources:
            builds[file.name].add(program.target.symbols)
    damaged = {each.file for each in scan.report.notices}
    variations, overridden = {}, set[str]()
    for name, symbols in builds.items():
        text = "\n".join(read_lines(scan.analysis.path_of(name)))
        variations[name] = variation = variation_of(text, symbols)
        if name in damaged or variation.unread:
            overridden |= overriding_names(text, None if name in damaged else variation.unread)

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
