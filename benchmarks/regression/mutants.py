"""Counts the seeded mutants that each of several nested suites kills."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from benchmarks.regression.nunit import Suite
from benchmarks.roslyn.oracle import LIBRARIES
from purity._project.workspace.model import Target
from purity._uses.testing.sdk import Sdk

SITES = 1500
"""How many are compiled in. The mutants are drawn from those that some test reaches."""


def mutate(
    sdk: Sdk, target: Target, original: Path, folder: Path, seed: int, *, checks_overflow: bool
) -> Path:
    output, request = folder / original.name, folder / "request.json"
    fields = {
        "sources": [str(each.path) for each in target.sources],
        "symbols": sorted(target.symbols),
        "preamble": "\n".join(target.usings),
        "references": [*map(str, (*sdk.base_library, *target.assemblies))],
        "original": str(original),
        "output": str(output),
        "checksOverflow": checks_overflow,
        "sites": SITES,
        "seed": seed,
    }
    request.write_bytes(msgspec.json.encode(fields))
    libraries = [sdk.roslyn / name for name in LIBRARIES]
    sdk.run(sdk.build_tool(Path(__file__).parent / "mutator", libraries), request)
    return output


def count_kills(suites: Sequence[Suite], count: int) -> tuple[int, int, list[int]]:
    """Each suite has only assertions that the one before it has.

    Returns how many sites were reached, how many were mutated, and each suite's kills.
    """
    environment = {**os.environ, "MUTANT_SITES": str(SITES), "DOTNET_GCHeapHardLimit": "20000000"}
    reachers = defaultdict(list)
    for test, sites in suites[0].run(0, environment).items():
        if sites is None:
            raise ValueError(f"{test} fails with no mutant active")
        for site in sites:
            reachers[site].append(test)
    mutants = sorted(reachers)[:count]
    kills = [0] * len(suites)
    for site in mutants:
        for number, suite in enumerate(suites):
            if not suite.any_fails(reachers[site], {**environment, "MUTANT": str(site)}):
                break
            kills[number] += 1
    return len(reachers), len(mutants), kills
