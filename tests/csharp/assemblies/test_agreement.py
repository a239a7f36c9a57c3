"""Compiles the specification's C# files, and judges each method from its IL and from its source."""

from msgspec.structs import replace

import purity
from purity import Cause, Definition, Effect, Verdict
from purity._analysis.effects.solution import Solution
from purity._analysis.linking.declarations import Declarations
from purity._analysis.linking.linker import Linker
from purity._analysis.verdicts.definitions import allowed_effects, verdict_of
from purity._base.deep_stack import run_deep
from purity._csharp.il.assemblies import AssemblyFile, link_assemblies
from purity._csharp.metadata.imaging import read_image
from purity._csharp.symbols.library import base_library
from purity._scan.compiling.libraries import LibraryIndex
from tests.folders import CASES, CONFORMANCE

ALLOWED = allowed_effects(Definition.SIDE_EFFECT_FREE)
SHOWN_ONLY_BY_SOURCE = {
    "M:BlindSpots.Cases.FieldComparer(System.String)",
    *(f"M:Callbacks.Postponed.{name}" for name in ("Later", "Assigned", "Invariant", "Hole")),
}
"""What a field of an assembly holds is not searched for, so `object-methods` covers it."""


def compiled_behaviours(dll, ids):
    data = dll.read_bytes()
    (assembly,) = link_assemblies([AssemblyFile(read_image(dll, data), data)])
    index = LibraryIndex([base_library(), assembly])
    roots = [index.procedure(f"{assembly.assembly}|{each}") for each in ids]
    # A library's overrides of the base library's members count only where it is scanned.
    types = [
        replace(index.outline(each.key), fields=())
        for each in assembly.types()
        if "<" not in each.key
    ]
    linker = Linker(roots, types, index, Declarations(()))
    solution = Solution(linker, list(linker.scanned), frozenset(Effect) - ALLOWED)
    return [solution.behaviour(each.key) for each in roots]


def compare(dll, source):
    """Each method, with its verdict from IL and the behaviour behind that."""
    methods = purity.scan(source, static_only=True, jobs=1).methods
    behaviours = run_deep(compiled_behaviours, dll, [each.id for each in methods])
    for method, seen in zip(methods, behaviours, strict=True):
        blocked, conditional = bool(seen.blockers), bool(seen.conditions)
        verdict = verdict_of(
            seen.effects, seen.kinds, ALLOWED, is_blocked=blocked, has_conditions=conditional
        )
        yield method, verdict, seen


def check(compile_library, folder, sources, *options):
    results = []
    for source in sources:
        dll = compile_library(folder / f"{source.stem}.dll", [source], *options)
        results += compare(dll, source)
    harmless = (Verdict.PURE, Verdict.CONDITIONAL)
    gained = [
        each.id
        for each, verdict, _ in results
        if verdict in harmless and verdict is not each.verdict
    ]
    assert set(gained) <= SHOWN_ONLY_BY_SOURCE
    causes = {each.cause for _, _, seen in results for each in seen.blockers}
    assert Cause.INTERNAL_ERROR not in causes
    assert sum(verdict is each.verdict for each, verdict, _ in results) >= 0.9 * len(results)


def test_optimised_code_is_never_purer_than_its_source(compile_library, tmp_path):
    sources = sorted(CONFORMANCE.glob("*.cs"))
    check(compile_library, tmp_path, sources, "-optimize+", "-define:DEBUG;TRACE")


def test_debug_code_is_never_purer_than_its_source(compile_library, tmp_path):
    names = ("callbacks", "closures", "escapes", "sequences", "values")
    sources = [CASES / f"{name}.cs" for name in names]
    check(compile_library, tmp_path, sources, "-optimize-")


def test_constants_in_compiled_code_choose_the_culture_as_in_source(compile_library, tmp_path):
    source = tmp_path / "Choices.cs"
    source.write_text("""
        using System;
        using System.Text.RegularExpressions;
        public static class Choices {
            public static bool Ordinal(string s) => s.StartsWith("a", StringComparison.Ordinal);
            public static bool Local(string s) => s.Equals("a", StringComparison.CurrentCulture);
            public static bool Inline(string s) => Regex.IsMatch(s, "(?i)i");
            public static bool Fixed(string s) =>
                Regex.IsMatch(s, "(?i)i", RegexOptions.CultureInvariant);
        }
    """)
    results = compare(compile_library(tmp_path / "Choices.dll", [source]), source)
    reads_culture = [Effect.READS_CULTURE in seen.effects for _, _, seen in results]
    assert reads_culture == [False, True, True, False]
