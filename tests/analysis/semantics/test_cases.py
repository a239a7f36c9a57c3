"""Checks the `// expect` comments of C# files, which double as the specification of the verdicts.

Each file is scanned alone. A comment stands on the line of the members that it judges:

    // expect VERDICT [CLAIM ...]

VERDICT is the static verdict under the default definition, or `not-pure` where `impure` and
`unknown` are both right. A claim is one of:

    EFFECT                  the effect, or the kind such as `io:file`, is reported
    no-EFFECT               it is not
    level=LEVEL
    conditions=a,b          exactly these parameters
    deterministic=VERDICT   the verdict under that definition; likewise `strict=`

Files in `cases/invalid` do not compile, on purpose. To check other files, run this module with
their paths as arguments.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import pytest

import purity
from purity import Cause, Definition, Effect, Kind, Level, Method, Verdict

CASES = Path(__file__).parent / "cases"
FILES = sorted([*CASES.rglob("*.cs"), *(CASES.parent.parent / "conformance").glob("*.cs")])
EXPECTATION = re.compile(r"//\s*expect\s+(.+)$")

Judged = Callable[[Definition], Method]
"""One member's record under a definition."""


def has_verdict(method: Method, expected: str) -> bool:
    if expected == "not-pure":
        return method.verdict in (Verdict.IMPURE, Verdict.UNKNOWN)
    return method.verdict is Verdict(expected)


def is_reported(word: str, method: Method) -> bool:
    return Kind(word) in method.kinds if ":" in word else Effect(word) in method.effects


def holds(claim: str, judged: Judged) -> bool:
    """Whether a claim is true. A misspelt one raises `ValueError`, so it cannot pass unnoticed."""
    method = judged(Definition.SIDE_EFFECT_FREE)
    match claim.split("="):
        case ["level", level]:
            return method.level is Level(level)
        case ["conditions", names]:
            return sorted(method.conditions) == sorted(names.split(","))
        case [definition, verdict]:
            return has_verdict(judged(Definition(definition)), verdict)
        case _ if claim.startswith("no-"):
            return not is_reported(claim.removeprefix("no-"), method)
        case _:
            return is_reported(claim, method)


def describe(method: Method) -> str:
    facts = [method.verdict, *method.effects, *method.kinds, f"level={method.level}"]
    if method.conditions:
        facts.append(f"conditions={','.join(method.conditions)}")
    facts += [f"({blocker.cause}: {blocker.subject})" for blocker in method.blockers]
    return " ".join(facts)


def faults(path: Path) -> Iterator[str]:
    """Each internal error in scanning the file, and each expectation that it does not meet."""

    @cache
    def scan(definition: Definition) -> dict[str, Method]:
        report = purity.scan(path, definition=definition, static_only=True, jobs=1)
        return {method.id: method for method in report.methods}

    methods = scan(Definition.SIDE_EFFECT_FREE).values()
    for method in methods:
        for blocker in (method.failure, *method.blockers):
            if blocker is not None and blocker.cause is Cause.INTERNAL_ERROR:
                yield f"{path.name}:{method.line}: internal error: {blocker.subject}"

    lines = enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
    expectations = {
        number: found[1] for number, line in lines if (found := EXPECTATION.search(line))
    }
    if not expectations:
        yield f"{path.name}: expects nothing"
    for number, expected in expectations.items():
        verdict, *claims = expected.split()
        members = [method for method in methods if method.line == number]
        if not members:
            yield f"{path.name}:{number}: expected {expected}; got no member on this line"
        for method in members:

            def judged(definition: Definition, member: str = method.id) -> Method:
                return scan(definition)[member]

            if not (has_verdict(method, verdict) and all(holds(each, judged) for each in claims)):
                yield f"{path.name}:{number}: expected {expected}; got {describe(method)}"


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_expectations_hold(path: Path) -> None:
    assert list(faults(path)) == []


@pytest.mark.parametrize(
    "expected",
    [
        "impure",
        "not-pure",
        "pure io",
        "pure io:file",
        "pure no-throws",
        "pure level=pure",
        "pure conditions=x",
        "pure strict=pure",
        "pure deterministic=impure",
    ],
)
def test_a_wrong_expectation_is_reported(tmp_path: Path, expected: str) -> None:
    path = tmp_path / "wrong.cs"
    source = f"class C {{ static int M() => throw null; }} // expect {expected}"
    path.write_text(source, encoding="utf-8")
    assert list(faults(path)) == [f"wrong.cs:1: expected {expected}; got pure throws level=impure"]


def test_cases_are_valid_csharp(dotnet: Path, tmp_path: Path) -> None:
    """Each file has a namespace of its own, so one run of the compiler checks them all."""

    def newest(pattern: str) -> Path:
        return max(
            dotnet.parent.glob(pattern), key=lambda p: [*map(int, re.findall(r"\d+", str(p)))]
        )

    references = newest("packs/Microsoft.NETCore.App.Ref/*/ref/net*").glob("*.dll")
    arguments = ["-nologo", "-target:library", "-unsafe", "-warn:0", "-out:cases.dll"]
    arguments += [f'-reference:"{each}"' for each in references]
    arguments += [f'"{each}"' for each in CASES.glob("*.cs")]
    (tmp_path / "cases.rsp").write_text("\n".join(arguments), encoding="utf-8")
    command = [dotnet, newest("sdk/*/Roslyn/bincore/csc.dll"), "@cases.rsp"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


if __name__ == "__main__":
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    sys.exit("\n".join(found) or 0)
