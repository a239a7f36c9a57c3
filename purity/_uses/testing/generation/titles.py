"""Names tests as `Member_Circumstance_Outcome`, such as `Add_With7_SetsTotalTo21`."""

import re
from collections import Counter
from collections.abc import Collection as Several
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Final

from purity._uses.testing.generation.cases import Assertion, Case, Raises
from purity._uses.testing.operations import Form, Operation, Parameter
from purity._uses.testing.sequences import Collection, Constant, Input, Null
from purity._uses.testing.spelling import Speller, simple_name

_LONGEST_CIRCUMSTANCE: Final = 40
_LONGEST_VALUE: Final = 24
_EDGES: Final = {"0": "Zero", "": "Empty", "NaN": "NaN", "Infinity": "Infinite"}
_NUMBER: Final = re.compile(r"(?:\(\w+\))?\(?(-?\d+(?:\.\d+)?)[A-Za-z]{0,2}\)?")
_EXTREMES: Final = {
    **dict.fromkeys(("2147483647", "9223372036854775807"), "MaxValue"),
    **dict.fromkeys(("-2147483648", "-9223372036854775808"), "MinValue"),
}


def titles(
    cases: Sequence[Case], variables: Sequence[Mapping[int, str]], taken: Several[str] = ()
) -> list[str]:
    """For the new tests of one class, given the names of each one's variables."""
    members = [_member(case.operation) for case in cases]
    outcomes = list(map(_outcome, cases, variables))
    choices = [
        [_title(member, circumstance, outcome) for circumstance in _circumstances(case)]
        for member, case, outcome in zip(members, cases, outcomes, strict=True)
    ]
    # A name that would fit another test as well is a last resort.
    fits = Counter(name for names in choices for name in set(names)) + Counter(taken)
    used, chosen = set(taken), []
    for names in choices:
        name = min(names, key=lambda name: (name in used, fits[name] > 1))
        used.add(name := unique(name, used))
        chosen.append(name)
    return chosen


def unique(name: str, taken: Several[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def retitled(name: str, old: str, new: str) -> str:
    """Both are the words for what the test expects."""
    ending = re.compile(rf"(_(?:Returns|Throws|Sets)[^_]*?){re.escape(old)}(WhenEnumerated)?(_\d+)?$")
    return ending.sub(rf"\g<1>{new or 'AnotherValue'}\g<2>", name) if old else name


def value_words(code: str) -> str:
    """A constant, given in C#, as part of a name. Empty if no few words would do."""
    if code[:1] in "\"'":
        text = re.sub(r"\\[nrt]", " ", code[1:-1])
        found = [] if "\\u" in text else re.findall(r"[A-Za-z]+|(?:^-)?\d+(?:\.\d+)?", text)
        words = "".join(_capital(_spoken(word)) for word in found)
        words = words if text.strip() else "Blank" if text else "Empty"
    elif number := _NUMBER.fullmatch(code):
        digits = re.sub(r"\.0*$|(\.\d*?)0+$", lambda zeros: zeros[1] or "", number[1])
        words = _EXTREMES.get(digits) or _spoken(digits)
        words = words if len(digits) <= 10 or digits in _EXTREMES else ""
    else:
        names = [part.rpartition(".")[2].lstrip("@") for part in code.split(" | ")]
        return "And".join(map(_capital, names)) if all(map(str.isidentifier, names)) else ""
    return words if len(words) <= _LONGEST_VALUE else ""


def _spoken(number: str) -> str:
    return number.replace("-", "Minus").replace(".", "Point")


def count_words(items: int) -> str:
    return f"{items or 'No'}Item{'s' * (items != 1)}"


def _title(*parts: str) -> str:
    return "_".join(filter(None, parts))


def _member(operation: Operation) -> str:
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
    """What its first assertion says."""
    if case.throws:
        return f"Throws{simple_name(case.throws)}"
    first = case.assertions[0]
    if isinstance(first.expected, Raises):
        return f"Throws{simple_name(first.expected.type)}WhenEnumerated"
    value, observed = _expected(first), _observed(first)
    is_result = first.variable == len(case.steps) - 1
    if is_result and case.operation.form is not Form.CONSTRUCTOR:
        result = simple_name(case.operation.result or "")
        if not observed:
            return f"Returns{value or result}"
        return f"Returns{result}With{observed}{value}" if value else f"Returns{result}"
    state = observed or _capital(variables.get(first.variable, "").rstrip("0123456789_"))
    return f"Sets{state}To{value}" if value else f"Sets{state}"


def _observed(assertion: Assertion) -> str:
    """`cart.GetTotal().Amount` observes `TotalAmount`."""
    names = map(_member, assertion.observers)
    return "".join(re.sub(r"^(Get|To)(?=[A-Z])", "", name) for name in names)


def _expected(assertion: Assertion) -> str:
    expected = assertion.expected
    return (
        count_words(len(expected.items)) if isinstance(expected, Collection) else _words(expected)
    )


def _words(given: object) -> str:
    if isinstance(given, Constant):
        return value_words(Speller().constant(given))
    return "Null" if isinstance(given, Null) else ""


def _circumstances(case: Case) -> list[str]:
    """From the most telling to the least."""
    origin, arguments = _origin(case), _arguments(case)
    found = (
        _edge(case),
        arguments,
        origin,
        origin + arguments,
        _constants(case),
        _parameters(case),
    )
    culture = f"In{''.join(map(_capital, case.culture.split('-')))}" if case.culture else ""
    short = [words for words in found if 0 < len(words) <= _LONGEST_CIRCUMSTANCE]
    return [words + culture for words in short or [""]]


def _given(case: Case) -> Iterator[tuple[Parameter, Input]]:
    return (pair for pair in case.steps[-1].arguments if not pair[0].is_out)


def _edge(case: Case) -> str:
    """The one argument that is out of the ordinary, if there is just one."""
    edges = []
    for parameter, given in _given(case):
        match given:
            case Null() if not parameter.is_optional:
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
    """A number or a truth value follows its parameter's name, if there is room."""
    given = [(parameter, _words(value)) for parameter, value in _given(case)]
    known = [(parameter, words) for parameter, words in given if words and words != "Null"]
    if not 0 < len(known) <= 3:
        return ""
    named = "And".join(
        _capital(parameter.name) + words if len(given) > 1 and parameter.name[1:] else words
        for parameter, words in known
    )
    return f"With{named if len(named) <= 28 else 'And'.join(words for _, words in known)}"


def _origin(case: Case) -> str:
    """What last changed the receiver or the first object among the arguments, or else made it."""
    uses = case.steps[-1].uses
    if not uses or case.steps[uses[0]].operation is None:
        return ""
    earlier = ((index, case.steps[index]) for index in reversed(range(len(case.steps) - 1)))
    changes = (
        n for n, step in earlier if step.operation and uses[0] in step.uses and not step.type
    )
    index = next(changes, uses[0])
    maker = Case(case.steps[: index + 1])
    values = [words for _, given in _given(maker) if (words := _words(given))]
    arguments = "And".join(values) if len(values) <= 3 else ""
    if maker.operation.form is Form.CONSTRUCTOR:
        return f"Of{arguments}" if arguments else f"OfNew{simple_name(maker.operation.owner)}"
    member = _member(maker.operation)
    link = "After" if index != uses[0] else "" if member.startswith("From") else "Of"
    return f"{link}{member}{arguments}"


def _constants(case: Case) -> str:
    """The first few of the whole sequence."""
    inputs = [given for step in case.steps for given in step.inputs]
    inputs += (item for given in inputs if isinstance(given, Collection) for item in given.items)
    words = [words for given in inputs if isinstance(given, Constant) and (words := _words(given))]
    return f"Given{'And'.join(words[:3])}" if words else ""


def _parameters(case: Case) -> str:
    names = [_capital(parameter.name) for parameter, _ in _given(case)]
    return f"With{'And'.join(names)}" if names else ""


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]
