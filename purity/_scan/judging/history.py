"""Keeps a build set's last solution in the cache, for a later process to start from."""

import zlib
from typing import Final

from msgspec import msgpack

from purity._analysis.effects.solution import Solution
from purity._analysis.solver.encoding import Memo
from purity._base.cache.keys import Digest, key_of
from purity._scan.compiling.codebase import Codebase

_MOST_OVERTAKEN: Final = 0.2
"""The share of units that may be evaluated again before the stored solution is replaced."""


def history_key(codebase: Codebase, build_set: int) -> Digest:
    """The key of a build set's last solution. Edits keep it, so each replaces the entry.

    It names no folder, so a copy of the code, such as the base of a diff, starts from it too.
    """
    options = codebase.options
    targets = ((one.project.path.name, one.target) for one in codebase.build_sets[build_set].builds)
    builds = [(name, one.framework, one.variation, one.symbols) for name, one in targets]
    policies = codebase.build_sets[build_set].policy, options.policy, options.regions
    rules = policies, options.calls, codebase.packs.digest
    return key_of("solution", builds, codebase.references.digest, rules)


def memo_in(entry: bytes) -> Memo:
    return msgpack.decode(zlib.decompress(entry), type=Memo)


def is_overtaken(solution: Solution) -> bool:
    """Whether the stored solution that it started from has ceased to cover most of it."""
    return solution.solved.evaluated > _MOST_OVERTAKEN * len(solution.solved.units)


def history_entry(solution: Solution) -> bytes:
    return zlib.compress(msgpack.encode(solution.solved.memo()), level=1)
