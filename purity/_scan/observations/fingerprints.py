"""Tells whether the code behind a witness is still the same.

A fingerprint digests a member's tokens, so moving it, reformatting it and editing its comments
change nothing. It is stored, so it owes nothing to the parser, which may change.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Final

from xxhash import xxh3_64_hexdigest

from purity._analysis.verdicts.records import Judgement
from purity._csharp.syntax.declarations import Declaration, TopLevelStatements
from purity._project.workspace.paths import readable
from purity._scan.analysis import Analysis
from purity._scan.observations.records import WRITES, Observation

_LINE_END: Final = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")
_TOKEN: Final = re.compile(
    r"""//[^\n]* | /\*.*?\*/
    | (?P<token> (?P<quotes>"{3,}).*?(?P=quotes) | @\$?"(?:[^"]|"")*+"
        | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' | \w+ | => | \+\+ | -- | \S )""",
    re.DOTALL | re.VERBOSE,
)
_NESTING: Final = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


class Texts(dict[str, str]):
    """The source files of an analysis, each as it was analysed."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def __missing__(self, file: str) -> str:
        return self.setdefault(file, self._analysis.text_of(file) or "")


class Fingerprints:
    """The fingerprints of one analysis's methods, each worked out when it is first needed."""

    def __init__(self, analysis: Analysis, texts: Texts) -> None:
        self._analysis, self._texts = analysis, texts
        self._libraries: dict[str, dict[str, tuple[str, ...]]] = {}
        self._known: dict[Judgement, str] = {}
        self._namesakes: defaultdict[str, list[Judgement]] = defaultdict(list)
        for judgement in analysis.judgements:
            self._namesakes[judgement.id].append(judgement)

    def behind(self, judgement: Judgement) -> dict[str, str]:
        """The fingerprints of a method and of its suspects, by ID."""
        return {each.id: self._of(each) for each in reversed(self._suspects(judgement))}

    def unchanged(self, method_id: str, fingerprints: Mapping[str, str]) -> list[Judgement]:
        """The methods with this ID that `behind` would still describe so."""
        if not all(map(self.matching, fingerprints, fingerprints.values())):
            return []
        return self.matching(method_id, fingerprints[method_id])

    def libraries(self, project: str) -> dict[str, tuple[str, ...]]:
        """The digests of the DLLs that a project may run, by file name."""
        if project not in self._libraries:
            self._libraries[project] = _digests(self._dlls_of(project))
        return self._libraries[project]

    def has_other_library(self, observation: Observation) -> bool:
        """Whether a DLL has changed since. One that is absent, as before a restore, has not."""
        now = self.libraries(observation.project) if observation.libraries else {}
        return any(
            name in now and set(digests).isdisjoint(now[name])
            for name, digests in observation.libraries.items()
        )

    def _dlls_of(self, name: str) -> set[Path]:
        """The DLLs of a project, and of the projects that it references."""
        reached = {name}
        found: set[Path] = set()
        for project in reversed(self._analysis.workspace.projects):
            if project.name in reached:
                reached.update(project.references)
                found.update(project.assemblies, *(t.runtime_assemblies for t in project.targets))
        return found

    def namesakes(self, method_id: str) -> list[Judgement]:
        return self._namesakes[method_id]

    def of_file(self, file: str) -> set[str]:
        return {self._of(each) for each in self._analysis.judgements if each.file == file}

    def matching(self, method_id: str, fingerprint: str) -> list[Judgement]:
        return [each for each in self._namesakes[method_id] if self._of(each) == fingerprint]

    def _suspects(self, judgement: Judgement) -> list[Judgement]:
        """A method, then the callees that may have made a change for it, at any depth.

        Where the analysis cleared the method itself it was wrong, and cannot clear any callee.
        """
        trusts_analysis = _may_write(judgement)
        found, seen = [judgement], {judgement}
        for caller in found:
            for callee in self._analysis.callees(caller):
                if callee not in seen and (_may_write(callee) or not trusts_analysis):
                    seen.add(callee)
                    found.append(callee)
        return found

    def _of(self, judgement: Judgement) -> str:
        if judgement not in self._known:
            source = self._analysis.subject(judgement).source
            assert source is not None
            assert isinstance(source.syntax, Declaration | TopLevelStatements)
            extent = source.syntax.extent
            count = extent.last_line - extent.first_line + 1
            lines = _LINE_END.split(self._texts[judgement.file][extent.offset :], count)[:count]
            tokens = _tokens("\n".join(lines))
            if isinstance(source.syntax, Declaration):
                tokens = _first_member(tokens)
            text = " ".join(tokens).encode(errors="surrogatepass")
            self._known[judgement] = xxh3_64_hexdigest(text)
        return self._known[judgement]


def _digests(files: Iterable[Path]) -> dict[str, tuple[str, ...]]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for file in files:
        with suppress(OSError):  # The scan has warned of it.
            digest = xxh3_64_hexdigest(file.read_bytes())
            found[readable(file.name)].add(digest)
    return {name: tuple(sorted(found[name])) for name in sorted(found)}


def _may_write(judgement: Judgement) -> bool:
    return bool(judgement.blockers) or any(each in judgement.effects for each in WRITES)


def _tokens(text: str) -> Iterator[str]:
    return (each["token"] for each in _TOKEN.finditer(text) if each["token"])


def _first_member(tokens: Iterable[str]) -> Iterator[str]:
    """The first member's tokens, less its attributes, which `purity annotate` adds."""
    depth, has_begun, last = 0, False, "}"
    for token in tokens:
        has_begun |= not depth and token != "["
        if has_begun:
            yield token
        depth += _NESTING.get(token, 0)
        if not depth and token == "=>":
            last = ";"
        elif not depth and token == last:
            return
