"""What each member's code calls, read from the solved program so that no body need be bound."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, takewhile
from typing import Final

from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, id_of, is_key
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


def procedures_of(solution: Solution, key: str) -> Iterator[Procedure]:
    """A member's own, and those of its lambdas and local functions."""
    scanned = solution.linker.scanned
    keys = chain([key], (f"{key}/{number}" for number in count()))
    return map(scanned.__getitem__, takewhile(scanned.__contains__, keys))


def calls_of(solution: Solution, key: str) -> set[str]:
    """One member's part of `calls_in`."""
    steps = (step for procedure in procedures_of(solution, key) for step in procedure.instructions)
    return {step.callee for step in steps if type(step) is ir.Call and is_key(step.callee)}


def waits(solution: Solution, key: str) -> bool:
    """Whether the member is among those that `waiting` gives. It reads only what that reaches."""
    reached, seen = [key], {key}
    for member in reached:
        if _is_wait(member):
            return True
        fresh = calls_of(solution, member) - seen
        seen |= fresh
        reached += fresh
    return False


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
    blocking = set(filter(_is_wait, callees))
    return blocking | callers_of(blocking, calls)


def _is_wait(key: str) -> bool:
    return _WAITS.fullmatch(full_name(id_of(key))) is not None
