"""Chooses the answers, to the questions that builds depend on, under which code is analysed.

Each scenario costs a solve. So answers that give the same code are one scenario, and past a bound
a question keeps its first answer, and what the others would change is left in doubt.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._project.workspace.model import Alternative, Project, Source, Target, Variation
from purity._project.workspace.questions import agree
from purity._scan.reading.directives import Condition
from purity._scan.reading.inputs import Inputs
from purity._scan.reading.parsing import Readings

_BUDGETS: Final = ((32, 16_000_000), (4, 64_000_000))
"""Up to so many scenarios are allowed, if together they hold no more bytes of source than this."""
_MOST_ANSWER_SETS: Final = 2048

_FAMILY_SYMBOLS: Final = frozenset(("NETCOREAPP", "NETFRAMEWORK", "NETSTANDARD"))
_FRAMEWORK_SYMBOL: Final = re.compile(r"NET(?:COREAPP|FRAMEWORK|STANDARD)?[\d_]*(?:OR_GREATER)?")

_Answers = Mapping[str, int]


class Doubt(NamedTuple):
    """What the answers that are not analysed would change in a build."""

    conditions: frozenset[str] = frozenset()
    sources: frozenset[Source] = frozenset()

    def joined(self, other: "Doubt") -> "Doubt":
        return Doubt(self.conditions | other.conditions, self.sources | other.sources)


class Variant(NamedTuple):
    """One project in one scenario."""

    target: Target
    """It has the scenario's symbols, and every source that is in doubt."""
    doubt: Doubt


class _Code(NamedTuple):
    """What a target's sources test."""

    conditions: tuple[Condition, ...]
    symbols: Counter[str]
    """The symbols, with the number of files that test each."""


class Scenarios:
    def __init__(self, inputs: Inputs, readings: Readings, frameworks: int) -> None:
        self._projects = inputs.workspace.projects
        self._readings = readings
        self._most = most_scenarios(inputs, frameworks)
        self._varying = [project for project in self._projects if _varies(project)]
        # Hashing a target would hash all of its sources, so each goes by its place.
        self._places = {
            id(target): (project.name, number)
            for project in self._varying
            for number, target in enumerate(project.targets)
        }
        self._targets = {
            self._places[id(target)]: target
            for project in self._varying
            for target in project.targets
        }
        self._code = cache(self._code_at)
        self._alternatives = cache(self._alternatives_at)
        self._shape = cache(self._shape_at)
        self._shapes: dict[object, int] = {}
        self._codes: dict[object, int] = {}
        self._signatures: dict[object, int] = {}
        self._asked: dict[str, set[str]] = {project.name: set() for project in self._varying}
        for place, target in self._targets.items():
            self._asked[place[0]].update(
                dict(target.variation.answers), (one.question for one in self._alternatives(place))
            )

    def under(self, framework: str | None) -> Iterator[dict[str, Variant]]:
        """Each scenario's variants, by project. The first scenario has every default."""
        for group in self._groups(framework):
            variants = {
                project.name: Variant(project.target_for(framework, {}), Doubt())
                for project in self._projects
            }
            for project in self._varying:
                variants[project.name] = self._variant(project, framework, group)
            yield variants

    def _groups(self, framework: str | None) -> list[list[_Answers]]:
        """The sets of answers that are analysed, grouped by the code that they give."""
        groups: list[list[_Answers]] = [[{}]]
        for question, options in self._questions().items():
            earlier = [answers for group in groups for answers in group]
            if len(earlier) * len(options) > _MOST_ANSWER_SETS:
                continue
            grown: dict[object, list[_Answers]] = {}
            for answers in ({**old, question: option} for option in options for old in earlier):
                code = tuple(self._signature(one, framework, answers) for one in self._varying)
                grown.setdefault(code, []).append(answers)
                if len(grown) > self._most:
                    break
            else:
                groups = list(grown.values())
        return groups

    def _questions(self) -> dict[str, list[int]]:
        """The answers that may differ, for each question. Those that reach most code come first."""
        reach: Counter[str] = Counter()
        effects: dict[str, list[Sequence[object]]] = {}
        for place, target in self._targets.items():
            for question, answer in target.variation.answers:
                reach[question] += len(target.sources)
                effects.setdefault(question, []).append(range(answer + 1))
            tested = self._code(place).symbols
            for alternative in self._alternatives(place):
                reach[alternative.question] += sum(tested[one] for one in _varying_in(alternative))
                effects.setdefault(alternative.question, []).append(alternative.answers)
        questions = {}
        for question, _ in reach.most_common():
            options: dict[object, int] = {}
            for option in range(max(map(len, effects[question]))):
                effect = tuple(one[option if option < len(one) else 0] for one in effects[question])
                options.setdefault(effect, option)
            questions[question] = list(options.values())
        return questions

    def _signature(self, project: Project, framework: str | None, answers: _Answers) -> int:
        """A number that two sets of answers share if they give the project the same code."""
        key = project.name, framework, *map(answers.get, self._asked[project.name])
        if key not in self._signatures:
            code = self._code_under(project.target_for(framework, answers), answers)
            self._signatures[key] = self._codes.setdefault(code, len(self._codes))
        return self._signatures[key]

    def _code_under(self, target: Target, answers: _Answers) -> object:
        place, symbols = self._places[id(target)], self._symbols(target, answers)
        if not target.variation.admits(symbols):
            return None
        outcomes = tuple(condition.outcome(symbols) for condition in self._code(place).conditions)
        return self._shape(place), outcomes

    def _variant(self, project: Project, framework: str | None, group: list[_Answers]) -> Variant:
        target = project.target_for(framework, group[0])
        symbols = self._symbols(target, group[0])
        doubt = Doubt()
        asked = self._asked[project.name]
        for answers in {tuple(map(one.get, asked)): one for one in group}.values():
            doubt = doubt.joined(self._doubt(project, framework, answers))
        sources = {*(target.sources if target.variation.admits(symbols) else ()), *doubt.sources}
        ordered = tuple(sorted(sources, key=lambda source: source.name))
        return Variant(replace(target, symbols=symbols, sources=ordered), doubt)

    def _doubt(self, project: Project, framework: str | None, answers: _Answers) -> Doubt:
        target = project.target_for(framework, answers)
        symbols, unsure, sources = self._symbols(target, answers), set[str](), set[Source]()
        rivals = (rival for rival in project.targets if rival.framework == target.framework)
        for rival in (rival for rival in rivals if agree(rival.variation.answers, answers)):
            unsure |= self._symbols(rival, answers) ^ symbols
            for alternative in self._alternatives(self._places[id(rival)]):
                unsure |= set() if alternative.question in answers else _varying_in(alternative)
            if rival.variation.is_unsettled or _surroundings(rival) != _surroundings(target):
                sources.update(rival.sources, target.sources)
            elif rival is not target:
                sources |= set(rival.sources) ^ set(target.sources)
        if not target.variation.admits(symbols):
            may_be = target.variation.admits(symbols, unsure)
            return Doubt(sources=frozenset(target.sources if may_be else ()))
        conditions = self._code(self._places[id(target)]).conditions if unsure else ()
        varying = (
            condition.text for condition in conditions if condition.may_vary(symbols, unsure)
        )
        return Doubt(frozenset(varying), frozenset(sources))

    def _symbols(self, target: Target, answers: _Answers) -> frozenset[str]:
        alternatives = self._alternatives(self._places[id(target)])
        chosen = []
        for alternative in alternatives:
            answer = answers.get(alternative.question, 0)
            chosen.append(alternative.answers[answer if answer < len(alternative.answers) else 0])
        defaults = (alternative.answers[0] for alternative in alternatives)
        return target.symbols.difference(*defaults).union(*chosen)

    def _code_at(self, place: tuple[str, int]) -> _Code:
        target = self._targets[place]
        files = [self._readings.conditions(source.path) for source in target.sources]
        tested = Counter(
            symbol for file in files for symbol in {s for one in file for s in one.symbols}
        )
        for clause in target.variation.constraints:
            tested.update({term.removeprefix("!"): len(files) for term in clause})
        return _Code(tuple(dict.fromkeys(one for file in files for one in file)), tested)

    def _alternatives_at(self, place: tuple[str, int]) -> list[Alternative]:
        """A target's alternatives, cut down to the symbols that its code tests."""
        target, tested = self._targets[place], frozenset(self._code(place).symbols)
        alternatives = [
            Alternative(alternative.question, tuple(one & tested for one in alternative.answers))
            for alternative in target.variation.alternatives
        ]
        if target.variation.has_unknown_symbols:
            alternatives += (
                Alternative.of_presence(f"{place[0]} defines {symbol}", [symbol])
                for symbol in sorted(tested - target.symbols)
                if _may_be_defined(symbol, target)
            )
        return [alternative for alternative in alternatives if _varying_in(alternative)]

    def _shape_at(self, place: tuple[str, int]) -> int:
        """A number that targets share if only their symbols differ."""
        target = self._targets[place]
        return self._shapes.setdefault((target.sources, _surroundings(target)), len(self._shapes))


def most_scenarios(inputs: Inputs, frameworks: int) -> int:
    size = frameworks * sum(len(content.data) for content in inputs.sources.values())
    return max(1, *(min(count, budget // (size + 1)) for count, budget in _BUDGETS))


def _varies(project: Project) -> bool:
    return any(target.variation != Variation() for target in project.targets)


def _varying_in(alternative: Alternative) -> frozenset[str]:
    return frozenset.union(*alternative.answers) - frozenset.intersection(*alternative.answers)


def _surroundings(target: Target) -> object:
    return target.usings, target.references, target.assemblies, target.language, target.aliases


def _may_be_defined(symbol: str, target: Target) -> bool:
    """The build is a Release build, and the symbols of a stated framework are all known."""
    is_stated = target.framework and not _FAMILY_SYMBOLS.isdisjoint(target.symbols)
    return symbol != "DEBUG" and not (is_stated and _FRAMEWORK_SYMBOL.fullmatch(symbol))
