"""The static analysis, from a workspace to a judgement of each method."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Final, NamedTuple, TypeAlias

from purity._analysis.effects.solution import Solution
from purity._analysis.unseen.records import Outlook, Survey
from purity._analysis.unseen.survey import Notes, survey
from purity._analysis.verdicts import evidence
from purity._analysis.verdicts.records import BlindSpot, Explanation, Judgement
from purity._base.cache.keys import Digest
from purity._base.deep_stack import run_deep
from purity._base.errors import Notice
from purity._base.vocabulary import Verdict
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.members import Method
from purity._project.workspace.lines import lines_in, read_lines
from purity._project.workspace.model import Project, Target, Workspace
from purity._project.workspace.notices import relative_to
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.reuse import Pieces
from purity._scan.compiling.stand_ins import readable_members
from purity._scan.judging.endpoints import UNLISTED_KINDS, Address
from purity._scan.judging.findings import Place, View
from purity._scan.judging.joining import Solutions
from purity._scan.reading.build_sets import Build
from purity._scan.reading.inputs import Inputs, read_inputs
from purity._scan.reading.parsing import Parser
from purity._scan.reading.planning import Plan
from purity._scan.running.interrupts import stopped_on_interrupt
from purity._scan.running.options import Options, Policy, Progress
from purity._scan.running.run import Run, cache_for, unreported
from purity._scan.running.workers import collector_paused

Rows: TypeAlias = dict[str, tuple[tuple[BlindSpot, ...], tuple[float, ...]]]
"""By ID, the metrics of some methods, each with the blind spots that it had."""
_IN_REPORT: Final = attrgetter(*(f"judgement.{name}" for name in ("file", "line", "id", "project")))


class Program(NamedTuple):
    """One build of a listed project, solved. It has the members that reports leave out too."""

    project: Project
    target: Target
    compilation: Compilation
    solution: Solution
    files: frozenset[str]
    """The listed files that this solution judges. A build has one for each of its policies."""


class Analysis:
    """The judgements, with the evidence that is only worked out when it is asked for."""

    def __init__(
        self,
        inputs: Inputs,
        codebase: Codebase,
        solutions: Solutions,
        notices: Iterable[Notice],
        rows: Mapping[Build, Mapping[str, Rows]],
        notes: Notes,
    ) -> None:
        self.workspace = inputs.workspace
        self.options = codebase.options
        self.packs = codebase.packs
        self.plan = codebase.plan
        self._ordered = sorted(solutions.judged.values(), key=_IN_REPORT)
        self.judgements = tuple([judged.judgement for judged in self._ordered])
        endpoints = map(solutions.endpoints.__getitem__, sorted(solutions.endpoints))
        self.endpoints = {found.address: found.judgement for found in endpoints}
        self.files = len({each.source.name for each in codebase.parsed if each.source.listed})
        self.notices = tuple(sorted(set(notices)))
        self._sources = inputs.sources
        self._rows, self._notes = rows, notes
        self._codebase = codebase
        self._solutions = solutions
        self._judged = solutions.judged
        self._methods: dict[tuple[int, str], dict[str, Method]] = {}

    def path_of(self, file: str) -> Path:
        """Where a file of the report is. A name that is not valid text was spelled out there."""
        return self._paths.get(file) or self.workspace.root / file

    def text_of(self, file: str) -> str | None:
        """A source file as it was analysed, which may not be as the disk has it."""
        content = self._sources.get(self.path_of(file))
        return content.data.decode() if content else None

    def lines_of(self, file: str) -> list[str]:
        """Of any file that a report names. One that is no source is read from the disk."""
        text = self.text_of(file)
        return read_lines(self.path_of(file)) if text is None else lines_in(text)

    def policy_for(self, judgement: Judgement) -> Policy:
        return self.options.policy_for(judgement.project, judgement.file)

    def explain(self, judgement: Judgement) -> Explanation:
        return self._explain(self._judged[Place.of(judgement)].views)

    def explain_endpoint(self, address: Address) -> Explanation:
        found = self._solutions.endpoints[address.identity]
        if not found.views:
            return Explanation((), tuple((blocker, ()) for blocker in found.judgement.blockers), ())
        return self._explain(found.views)

    def code_of(self, judgement: Judgement) -> list[tuple[Solution, str]]:
        """Each solution that has judged a member, with the member's key there."""
        return self._code_in(self._judged[Place.of(judgement)].views)

    def code_of_endpoint(self, address: Address) -> list[tuple[Solution, str]]:
        """The same for an endpoint. It has none if its delegate was not found."""
        return self._code_in(self._solutions.endpoints[address.identity].views)

    def _code_in(self, views: Iterable[View]) -> list[tuple[Solution, str]]:
        return [(self._solutions[view.build_set], view.key) for view in views]

    def listed_handler(self, address: Address) -> Judgement | None:
        """That of the endpoint's code, if it is one of the listed members."""
        judgement = self.endpoints[address]
        judged = self._judged.get(Place.of(judgement))
        return judged.judgement if judged and judgement.kind not in UNLISTED_KINDS else None

    def _explain(self, views: Iterable[View]) -> Explanation:
        return evidence.explain(
            [self._solutions[each.build_set].behaviour(each.key) for each in views]
        )

    def subject(self, judgement: Judgement) -> Method:
        view = self._judged[Place.of(judgement)].telling.view
        file = view.build, judgement.file
        if file not in self._methods:
            self._methods[file] = run_deep(self._methods_in, *file)
        return self._methods[file][view.key]

    def remembered_of(self, judgement: Judgement) -> Rows:
        """Those of its file. A later analysis has them for as long as the file binds alike."""
        build = self._codebase.builds[self._judged[Place.of(judgement)].telling.view.build]
        return self._rows[build].get(judgement.file, {})

    def callees(self, judgement: Judgement) -> tuple[Judgement, ...]:
        """The listed methods that it calls directly, after dispatch."""
        finding = self._judged[Place.of(judgement)].telling
        view, known = finding.view, finding.callees
        keys = self._solutions[view.build_set].callees(view.key) if known is None else known
        return tuple(filter(None, map(self._by_key.get, keys)))

    def blind_spots(self, judgement: Judgement) -> tuple[BlindSpot, ...]:
        return self._judged[Place.of(judgement)].telling.blind_spots

    @property
    def solutions(self) -> list[Solution]:
        """That of each build set. Unlike `programs`, it needs no symbols."""
        return [self._solutions[number] for number in range(len(self._codebase.build_sets))]

    def outlooks(self, judgement: Judgement) -> list[Outlook]:
        """What an unknown method's verdict turns on, in each build set that is blocked in it."""
        views = self._judged[Place.of(judgement)].views
        found = (self.surveys[view.build_set].outlooks.get(view.key) for view in views)
        return [outlook for outlook in found if outlook and outlook.stakes]

    @cached_property
    def surveys(self) -> list[Survey]:
        """What each build set says of the code that it cannot see."""
        unknown: list[list[str]] = [[] for _ in self._codebase.build_sets]
        for judged in self._judged.values():
            for view in judged.views if judged.judgement.verdict is Verdict.UNKNOWN else ():
                unknown[view.build_set].append(view.key)
        return [
            self._solutions.surveys.get(number)
            or survey(self._solutions[number], keys, self._notes)
            for number, keys in enumerate(unknown)
        ]

    @cached_property
    def programs(self) -> tuple[Program, ...]:
        codebase = self._codebase
        return tuple(
            Program(
                each.project,
                each.target,
                codebase.compilation(each),
                self._solutions[number],
                build_set.files_of(each, self.options),
            )
            for number, build_set in enumerate(codebase.build_sets)
            for each in build_set.judged
        )

    def _methods_in(self, build: int, file: str) -> dict[str, Method]:
        types = self._codebase.types_in(self._codebase.builds[build], file)
        members = (member for each in types for member in readable_members(each))
        return {each.key: each for each in members if isinstance(each, Method)}

    @cached_property
    def _paths(self) -> dict[str, Path]:
        projects = self.workspace.projects
        return {source.name: source.path for project in projects for source in project.sources}

    @cached_property
    def _by_key(self) -> dict[str, Judgement]:
        return {judged.views[0].key: judged.judgement for judged in self._ordered}


def analyse(workspace: Workspace, options: Options, progress: Progress | None = None) -> Analysis:
    with cache_for(options) as cache:
        return analyse_inputs(
            read_inputs(workspace, cache), Run(options, cache, progress or unreported)
        )


def analyse_inputs(inputs: Inputs, run: Run) -> Analysis:
    return Analyser().analyse(inputs, run)


class Analyser:
    """Runs the stages and holds what they make, so that a later run redoes only what differs.

    A run that is abandoned, by any exception, does the next no harm.
    """

    def __init__(self) -> None:
        self._parser = Parser()
        self._pieces = Pieces(self._parser.shelf)
        self._planned: tuple[Inputs, Plan] | None = None
        self._codebase: Codebase | None = None
        self._solutions: Solutions | None = None
        self._rows: dict[Digest, Rows] = {}
        self._notes = Notes({}, {})

    def analyse(self, inputs: Inputs, run: Run) -> Analysis:
        with collector_paused(), stopped_on_interrupt(run.progress) as progress:
            return run_deep(self._analyse, inputs, run._replace(progress=progress))

    def prepare_for_edits(self, run: Run) -> None:
        """Does now, after a run, the work that the first edit of a declaration would wait for."""
        assert self._codebase is not None
        with collector_paused(), stopped_on_interrupt(run.progress) as progress:
            run = run._replace(progress=progress)
            run_deep(self._pieces.prepare_for_edits, self._codebase, run)

    def _analyse(self, inputs: Inputs, run: Run) -> Analysis:
        plan = self._plan(inputs, run)
        parsed = self._parser.parse(plan.readings, inputs, run)
        self._codebase = codebase = Codebase(plan, parsed, self._codebase)
        pieces = self._pieces.of(codebase, run)
        self._parser.keep_only(parsed)
        self._solutions = solutions = Solutions(codebase, pieces, run, self._solutions)
        notices = _notices(inputs, codebase, solutions)
        return Analysis(inputs, codebase, solutions, notices, self._rows_by_portion(), self._notes)

    def _rows_by_portion(self) -> dict[Build, dict[str, Rows]]:
        bindings = self._pieces.bindings
        origins = (binding.origin for own in bindings.values() for binding in own.values())
        self._rows = rows = {origin: self._rows.get(origin, {}) for origin in origins}
        return {
            build: {portion: rows[binding.origin] for portion, binding in own.items()}
            for build, own in bindings.items()
        }

    def _plan(self, inputs: Inputs, run: Run) -> Plan:
        before, plan = self._planned or (inputs, None)
        if not (plan and plan.options == run.options and plan.survives(before, inputs)):
            plan = Plan(inputs, run)
        self._planned = inputs, plan
        return plan


def _notices(inputs: Inputs, codebase: Codebase, solutions: Solutions) -> Iterator[Notice]:
    yield from inputs.workspace.notices
    root = str(inputs.workspace.root)
    yield from (relative_to(root, notice) for notice in (*inputs.notices, *codebase.plan.notices))
    listed = {reading.source.name for reading in codebase.parsed if reading.source.listed}
    for reading, parsed in codebase.parsed.items():
        for problem in parsed.problems:
            message = f"line {problem.line}: {problem.message}"
            if inputs.sources[reading.source.path].is_guessed:
                message += (
                    "; the file was read as Windows-1252, so if it is in another encoding,"
                    " such as Shift-JIS, save it as UTF-8"
                )
            yield Notice(reading.source.name, message, unread=reading.source.name in listed)
    policies = (build_set.policy for build_set in codebase.build_sets)
    for pattern, _, file in {d for one in policies for d in one.declarations} - solutions.matched:
        yield Notice(file, f"the declaration of {pattern} matches nothing")
