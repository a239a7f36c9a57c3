"""Names tests as `Member_Circumstance_Outcome`, with only as much as tells them apart."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from purity._uses.testing.generation.cases import Case
from purity._uses.testing.operations import Form, Parameter, Shape
from purity._uses.testing.sequences import Collection, Constant, Input, Null
from purity._uses.testing.spelling import simple_name

_LONGEST_CIRCUMSTANCE: Final = 40
_EDGES: Final = {"0": "Zero", "": "Empty", "NaN": "NaN", "Infinity": "Infinite"}


def titles(cases: Sequence[Case], variables: Sequence[Mapping[int, str]]) -> list[str]:
    """For the tests of one class, given the names of each one's variables."""
    members = [_member(each) for each in cases]
    outcomes = list(map(_outcome, cases, variables))
    names = list(map(_title, members, map(_edge, cases), outcomes))
    for circumstance in (_arguments, _origin, _parameters, _constants):
        counts = Counter(names)
        offered = list(map(_title, members, map(circumstance, cases), outcomes))
        taken = Counter(offered) + counts
        for index, case in enumerate(cases):
            is_better = taken[offered[index]] < counts[names[index]]
            if is_better and 0 < len(circumstance(case)) <= _LONGEST_CIRCUMSTANCE:
                names[index] = offered[index]
    seen = Counter[str]()
    for index, name in enumerate(names):
        seen[name] += 1
        names[index] = f"{name}_{seen[name]}" if seen[name] > 1 else name
    return names


def _title(*parts: str) -> str:
    return "_".join(filter(None, parts))


def _member(case: Case) -> str:
    operation = case.operation
    bare = operation.name.partition("_")[2]
    match operation.form:
        case Form.CONSTRUCTOR:
            return "Constructor"
        case Form.GETTER:
            return "Indexer" if operation.parameters else bare
        case Form.SETTER:
            return f"Set{bare}"
        case Form.OPERATOR:
            return f"{bare}{'Conversion' if bare.endswith('plicit') else 'Operator'}"
    return operation.name


def _outcome(case: Case, variables: Mapping[int, str]) -> str:
    if case.throws:
        return f"Throws{simple_name(case.throws)}"
    first, last = case.assertions[0], len(case.steps) - 1
    changed = next((each.variable for each in case.assertions if each.variable != last), None)
    if changed is not None:
        return f"Updates{_capital(variables[changed].rstrip('0123456789_'))}"
    if case.operation.form is Form.CONSTRUCTOR:
        return "SetsState"
    if not first.observers:
        match first.expected:
            case Null():
                return "ReturnsNull"
            case Collection(_, items):
                return f"Returns{len(items) or 'No'}Item{'s' * (len(items) != 1)}"
            case Constant(type_, text) if text and type_.name == "System::String":
                pass
            case Constant() if 0 < len(words := _words(first.expected)) <= 16:
                return f"Returns{words}"
    return f"Returns{simple_name(case.operation.result or '')}"


def _given(case: Case) -> Iterator[tuple[Parameter, Input]]:
    inputs = case.steps[-1].inputs[bool(case.operation.receiver) :]
    pairs = zip(case.operation.parameters, inputs, strict=True)
    return (pair for pair in pairs if not pair[0].is_out)


def _edge(case: Case) -> str:
    """The one argument that is out of the ordinary, if there is just one."""
    edges = []
    for parameter, given in _given(case):
        match given:
            case Null():
                edge = "Null"
            case Collection(_, ()):
                edge = "Empty"
            case Constant(type_, text) if text in _EDGES or text.startswith("-"):
                is_text = type_.name in ("System::String", "System::Char")
                edge = "" if is_text and text else _EDGES.get(text, "Negative")
            case _:
                edge = ""
        edges += [f"With{edge}{_capital(parameter.name)}"] if edge else []
    return edges[0] if len(edges) == 1 else ""


def _arguments(case: Case) -> str:
    words = [_words(given) for _, given in _given(case) if isinstance(given, Constant)]
    return f"With{'And'.join(words)}" if 0 < len(words) <= 3 and all(words) else ""


def _origin(case: Case) -> str:
    """What last changed the receiver or the first object among the arguments, or else made it."""
    uses = case.steps[-1].uses
    if not uses or case.steps[uses[0]].operation is None:
        return ""
    earlier = reversed(range(len(case.steps) - 1))
    changes = (n for n in earlier if uses[0] in case.steps[n].uses and not case.steps[n].type)
    index = next(changes, uses[0])
    maker = Case(case.steps[: index + 1])
    arguments = _arguments(maker).removeprefix("With")
    if maker.operation.form is Form.CONSTRUCTOR:
        return f"Of{arguments}" if arguments else f"OfNew{simple_name(maker.operation.owner)}"
    member = _member(maker)
    link = "After" if index != uses[0] else "" if member.startswith("From") else "Of"
    return f"{link}{member}{arguments}"


def _constants(case: Case) -> str:
    """The first few of the whole sequence."""
    inputs = [each for step in case.steps for each in step.inputs]
    inputs += (item for each in inputs if isinstance(each, Collection) for item in each.items)
    words = [_words(each) for each in inputs if isinstance(each, Constant)]
    return f"Given{'And'.join([*filter(None, words)][:2])}" if any(words) else ""


def _parameters(case: Case) -> str:
    names = [_capital(parameter.name) for parameter, _ in _given(case)]
    return f"With{'And'.join(names)}" if names else ""


def _words(constant: Constant) -> str:
    text = constant.text
    if constant.type.shape is Shape.PRIMITIVE and re.fullmatch(r"-?[\d.]+|-Infinity", text):
        return text.replace("-", "Minus").replace(".", "Point")
    if constant.type.name == "System::String" and not text:
        return "Empty"
    return "".join(map(_capital, text.split())) if re.fullmatch(r"[A-Za-z][\w ]*", text) else ""


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]
