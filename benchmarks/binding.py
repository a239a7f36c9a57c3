"""Compares our method IDs and call targets with Roslyn's, and ranks the disagreements by kind.

python -m benchmarks.binding FOLDER [--oracle FILE] [--framework TFM]
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.roslyn.oracle import FORMAT, Answers, Method, ask_roslyn
from benchmarks.scanning import Scanned, scan_statically
from purity._base.errors import InputError
from purity._uses.testing.sdk import ToolError, find_sdk


class Disagreement(Struct, frozen=True):
    kind: str
    file: str
    line: int
    roslyn: str = ""
    ours: str = ""


class Comparison(Struct):
    """A call target counts once for each method that calls it."""

    roslyn_methods: int = 0
    shared_methods: int = 0
    roslyn_calls: int = 0
    our_calls: int = 0
    shared_calls: int = 0
    disagreements: list[Disagreement] = []


def compare(roslyn: Iterable[Method], ours: Iterable[Scanned]) -> Comparison:
    expected = {(method.file, method.id): method for method in roslyn}
    found = {(method.file, method.id): method for method in ours}
    spare = {key: method for key, method in found.items() if key not in expected}
    spare_by_line = {(method.file, method.line): key for key, method in spare.items()}
    result = Comparison(len(expected), len(expected.keys() & found.keys()))

    for key, theirs in expected.items():
        # A method whose ID we misspell is still paired, so that its calls are judged on their own.
        mine = found.get(key) or spare.pop(spare_by_line.get((theirs.file, theirs.line), key), None)
        calls = set(mine.calls if mine else ())
        # The contract leaves initialisers out without saying whether their arguments go too.
        calls -= set(theirs.initializer_calls).difference(theirs.calls)
        result.roslyn_calls += len(theirs.calls)
        result.our_calls += len(calls)
        result.shared_calls += len(calls.intersection(theirs.calls))
        result.disagreements += _about_method(theirs, mine)
        if mine:
            result.disagreements += _about_calls(theirs, calls)
    for mine in spare.values():
        result.our_calls += len(mine.calls)
        result.disagreements.append(Disagreement("extra method", mine.file, mine.line, "", mine.id))
    return result


def _about_method(theirs: Method, mine: Scanned | None) -> Iterator[Disagreement]:
    if mine is None:
        yield Disagreement("method not listed", theirs.file, theirs.line, theirs.id)
    elif mine.id != theirs.id:
        yield Disagreement("method ID differs", theirs.file, theirs.line, theirs.id, mine.id)
    elif mine.line != theirs.line:
        yield Disagreement("line differs", theirs.file, theirs.line, theirs.id, f"line {mine.line}")


def _about_calls(theirs: Method, calls: set[str]) -> Iterator[Disagreement]:
    where = theirs.file, theirs.line
    extra = sorted(calls.difference(theirs.calls))
    for target in sorted(set(theirs.calls) - calls):
        namesakes = [call for call in extra if _name(call) == _name(target)]
        overloads = [call for call in namesakes if _owner(call) == _owner(target)]
        if namesakes:
            extra.remove(chosen := (overloads or namesakes)[0])
            kind = "wrong overload" if overloads else "same name in another type"
            yield Disagreement(kind, *where, target, chosen)
        else:
            yield Disagreement(f"missed {_category(target)}", *where, target)
    for call in extra:
        if any(_name(call) == _name(target) for target in theirs.calls):
            kind = "extra candidate beside the right one"
        else:
            kind = "extra call where Roslyn failed to bind" if theirs.unbound else "extra call"
        yield Disagreement(kind, *where, "", call)


def _owner(method_id: str) -> str:
    return method_id.partition("(")[0].rpartition(".")[0]


def _name(method_id: str) -> str:
    return method_id.partition("(")[0].rpartition(".")[2].partition("`")[0]


def _category(method_id: str) -> str:
    origin = "framework" if method_id.startswith(("M:System.", "M:Microsoft.")) else "source"
    if _name(method_id) == "#ctor":
        return f"{origin} constructor"
    return f"{origin} generic method" if "``" in method_id else f"{origin} method"


def describe(result: Comparison, examples: int) -> Iterator[str]:
    for measure, part, whole in (
        ("Roslyn's method IDs that we list exactly", result.shared_methods, result.roslyn_methods),
        ("Roslyn's call targets that we bind", result.shared_calls, result.roslyn_calls),
        ("Our call targets that Roslyn also has", result.shared_calls, result.our_calls),
    ):
        share = f"{part / whole:.2%}" if whole else "-"
        yield f"{measure:42}{share:>8}  ({part} of {whole})"

    kinds = defaultdict(list)
    for disagreement in result.disagreements:
        kinds[disagreement.kind].append(disagreement)
    for kind, cases in sorted(kinds.items(), key=lambda entry: (-len(entry[1]), entry[0])):
        yield f"\n{len(cases)} {kind}"
        sample = {(case.roslyn, case.ours): case for case in reversed(cases)}
        for pair, count in Counter((c.roslyn, c.ours) for c in cases).most_common(examples):
            case = sample[pair]
            yield f"  {case.file}:{case.line}" + (f" and {count - 1} more" if count > 1 else "")
            sides = zip(("Roslyn", "ours"), pair, strict=True)
            yield from (f"    {side:7}{text}" for side, text in sides if text)


def _answers(folder: Path, framework: str | None, saved: Path | None) -> Answers:
    if saved is None or not saved.exists():
        answers = ask_roslyn(find_sdk(), folder, framework)
        if saved:
            saved.write_bytes(msgspec.json.format(msgspec.json.encode(answers), indent=1))
        return answers
    try:
        answers = msgspec.json.decode(saved.read_bytes(), type=Answers)
    except msgspec.DecodeError as error:
        raise InputError(f"{saved}: not a file of Roslyn's answers: {error}") from error
    if answers.format != FORMAT or framework not in (None, answers.framework):
        raise InputError(f"{saved}: saved in another format or for another framework; delete it")
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare our binding with Roslyn's.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--framework", help="default: the newest that the folder targets")
    parser.add_argument("--oracle", type=Path, help="read Roslyn's answers here, or save them")
    parser.add_argument("--examples", type=int, default=5, help="how many to show of each kind")
    options = parser.parse_args()
    try:
        answers = _answers(options.folder, options.framework, options.oracle)
        choice = ("--framework", answers.framework) if answers.framework else ()
        ours = scan_statically(options.folder, "--calls", *choice)
    except (InputError, ToolError, OSError) as error:
        sys.exit(str(error))
    print(*describe(compare(answers.methods, ours), options.examples), sep="\n")


if __name__ == "__main__":
    main()
