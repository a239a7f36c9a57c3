"""Measures the HTML report on a made-up scan: its size, and how long loading and filtering take.

python -m benchmarks.page [--methods N] [--keep FILE]
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from selenium.webdriver.chrome.webdriver import WebDriver

from benchmarks.browser import chromium, load
from purity._analysis.verdicts import records
from purity._base.spans import Span
from purity._base.vocabulary import Basis, Cause, Definition, Effect, Kind, Level, Verdict
from purity._scan.records import Blocker, Method, Report
from purity._uses.page.contents import Contents, Entry
from purity._uses.page.dataset import dataset
from purity._uses.page.document import as_page

_WORDS = (
    "Account Address Batch Buffer Cache Channel Client Column Context Entry Event Field Filter "
    "Format Index Invoice Item Key Layout Message Node Order Parser Path Query Range Reader Record "
    "Route Schema Session Source Stream Table Token Value"
)
_ALLOWED = (Effect.USES_THIS, Effect.THROWS)
_METHODS_A_TYPE = 12
_TYPES_A_NAMESPACE = 14
_RUNS = 5

_CLICK = "document.querySelector('{}').click()"
_TYPE = "search.value = '{}'; search.dispatchEvent(new Event('input'))"
_ACTIONS = {
    "Search, one letter": _TYPE.format("e"),
    "Search, two words": _TYPE.format("order token"),
    "Filter by verdict": _CLICK.format("#verdicts button"),
    "Zoom the map": _CLICK.format("#map button"),
    "Sort by name": _CLICK.format("#columns [data-key=name]"),
    "Jump to the last row": "list.dispatchEvent(new KeyboardEvent('keydown', {key: 'End'}))",
}


class _Codebase:
    """Seeded. Nearly every name and line differs, and a chain has three steps on average."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._words = _WORDS.split()
        self._chains: list[tuple[records.Step, ...]] = [()]

    def entries(self, count: int) -> Iterator[Entry]:
        for number in range(count):
            if number % (_METHODS_A_TYPE * _TYPES_A_NAMESPACE) == 0:
                depth = self._random.randint(1, 3)
                namespace = ".".join(("Acme", *self._random.choices(self._words[:12], k=depth)))
            if number % _METHODS_A_TYPE == 0:
                owner = f"{namespace}.{self._name(3)}"
            member = f"M:{owner}.{self._name(2)}(System.Int32,{namespace}.{self._name(2)})"
            file, line = f"src/{owner.replace('.', '/')}.cs", 20 * (number % _METHODS_A_TYPE) + 9
            yield self._entry(namespace, member, file, line)

    def source(self, _file: str, _line: int) -> str:
        return f"var {self._name(1).lower()} = {self._name(2)}.{self._name(2)}({self._name(3)}, 0);"

    def _entry(self, namespace: str, member: str, file: str, line: int) -> Entry:
        [verdict] = self._random.choices(list(Verdict), (45, 2, 38, 15))
        is_unknown = verdict is Verdict.UNKNOWN
        effects = (*_ALLOWED, Effect.IO) if verdict is Verdict.IMPURE else _ALLOWED
        blockers = [(Cause.UNRESOLVED, f"Vendor.{self._name(2)}") for _ in range(2 * is_unknown)]
        probability = round(self._random.betavariate(0.6, 0.5), 4) if is_unknown else None
        basis, confidence = Basis.STATIC, None if is_unknown else 1.0
        if probability and probability > 0.9:
            verdict, basis, confidence = Verdict.PURE, Basis.PREDICTED, probability
        method = Method(
            id=member,
            project=".".join(namespace.split(".")[:2]),
            file=file,
            line=line,
            kind="method",
            verdict=verdict,
            basis=basis,
            confidence=confidence,
            pure_probability=probability,
            level=Level.IMPURE,
            effects=effects,
            kinds=(Kind.FILE,) if verdict is Verdict.IMPURE else (),
            conditions=("selector",) if verdict is Verdict.CONDITIONAL else (),
            blockers=tuple(Blocker(*each) for each in blockers),
        )
        explanation = records.Explanation(
            tuple((each, self._chain(method)) for each in effects),
            tuple((records.Blocker(*each), self._chain(method)) for each in blockers),
            (),
        )
        return Entry(method, namespace, explanation)

    def _chain(self, method: Method) -> tuple[records.Step, ...]:
        rest = self._random.choice(self._chains) if self._random.random() < 2 / 3 else ()
        action = (
            f"calls {'.'.join(rest[0].member.partition('(')[0].split('.')[-2:])}"
            if rest
            else "throws"
        )
        line = method.line + self._random.randint(1, 6)
        self._chains.append(
            (records.Step(method.id, method.file, Span.of_line(line), action), *rest)
        )
        return self._chains[-1]

    def _name(self, words: int) -> str:
        return "".join(self._random.choices(self._words, k=words))


def write_page(count: int, file: Path) -> float:
    """Returns the CPU seconds that packing took."""
    codebase = _Codebase()
    entries = list(codebase.entries(count))
    report = Report(
        definition=Definition.SIDE_EFFECT_FREE,
        allowed=_ALLOWED,
        files=len({each.method.file for each in entries}),
        methods=tuple(each.method for each in entries),
        notices=(),
    )
    start = time.process_time()
    file.write_bytes(as_page(dataset("Acme", report, Contents(entries), codebase.source)).encode())
    return time.process_time() - start


def _busy_seconds(browser: WebDriver) -> float:
    """The CPU time of the page's thread so far: its scripts, layout and painting."""
    browser.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))


def _cost(browser: WebDriver, action: str) -> float:
    browser.execute_script("location.hash = ''")
    start = _busy_seconds(browser)
    browser.execute_script(action)
    return _busy_seconds(browser) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="leave the page here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = (options.keep or Path(scratch, "page.html")).resolve()
        print(f"Writing: {write_page(options.methods, page):.1f} s")
        print(f"Size: {page.stat().st_size / 1e6:.1f} MB")
        browser.execute_cdp_cmd("Performance.enable", {})
        load(browser, page)
        print(f"Loading: {_busy_seconds(browser):.2f} s")
        for name, action in _ACTIONS.items():
            costs = [1000 * _cost(browser, action) for _ in range(_RUNS)]
            print(f"{name}: median {statistics.median(costs):.0f} ms, worst {max(costs):.0f} ms")


if __name__ == "__main__":
    main()
