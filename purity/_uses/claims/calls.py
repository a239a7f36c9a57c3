"""What each member's code calls, read from the solved program so that no body need be bound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import id_of, is_key
from purity._csharp.symbols.hierarchy import virtual_table
from purity._csharp.symbols.members import Method
from purity._scan.analysis import Program
from purity._uses.reports.names import full_name

_WAITS: Final = re.compile(r"System\.Threading\..*(?:Wait\w*|Join|Yield)|.*Awaiter\.GetResult")


def calls_in(program: Program) -> dict[str, set[str]]:
    """The keys that each member's code and lambdas call, before dispatch.

    A member that failed to bind has none.
    """
    calls: dict[str, set[str]] = {}
    for procedure in program.solution.linker.scanned.values():
        named = (each.callee for each in procedure.instructions if type(each) is ir.Call)
        calls.setdefault(procedure.member, set()).update(filter(is_key, named))
    return calls


def calls_through(
    programs: Sequence[Program], overrides: dict[str, list[Method]]
) -> dict[str, set[str]]:
    """The calls of all builds, with a virtual method taken to call its overrides."""
    calls = {key: {method.key for method in methods} for key, methods in overrides.items()}
    for program in {program.solution: program for program in programs}.values():
        for caller, callees in calls_in(program).items():
            calls.setdefault(caller, set()).update(callees)
    return calls


def overrides_in(programs: Sequence[Program]) -> dict[str, list[Method]]:
    """By a method's key, the other methods that a call of it can reach."""
    found: dict[str, dict[Method, None]] = defaultdict(dict)
    for program in programs:
        for definition in program.compilation.source_types:
            for declared, targets in virtual_table(definition).items():
                if declared.source:
                    others = (target for target in targets if target is not declared)
                    found[declared.key].update(dict.fromkeys(others))
    return {key: list(methods) for key, methods in found.items()}


def callers_of(keys: Iterable[str], calls: dict[str, set[str]]) -> set[str]:
    """At any distance."""
    callers: dict[str, set[str]] = {}
    for caller, callees in calls.items():
        for callee in callees:
            callers.setdefault(callee, set()).add(caller)
    found: set[str] = set()
    pending = list(keys)
    while pending:
        fresh = callers.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


def waiting(calls: dict[str, set[str]]) -> set[str]:
    """The keys of the members that block a thread, which is reason enough to call them."""
    callees = set[str]().union(*calls.values())
    waits = {each for each in callees if _WAITS.fullmatch(full_name(id_of(each)))}
    return waits | callers_of(waits, calls)
