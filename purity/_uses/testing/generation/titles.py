"""Names tests as `Member_Circumstance_Outcome`, such as `Add_With7_SetsTotalTo21`."""

import re
from collections import Counter
from collections.abc import Collection as Several
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Final

from purity._uses.testing.generation.cases import Assertion, Case, Raises
from purity._uses.testing.operations import Form, Operation, Parameter
from purity._uses.testing.sequences import Call, Collection, Constant, Formula, Input, Null
from purity._uses.testing.spelling import Speller, simple_name

_LONGEST_CIRCUMSTANCE: Final = 48
_LONGEST_VALUE: Final = 24
_EDGES: Final = {"0": "Zero", "NaN": "NaN", "Infinity": "Infinite"}
_NOTHING: Final = " "
"""A circumstance that is best left unsaid."""
_ARTICLES: Final = frozenset(("a", "an", "the", "A", "An", "The"))
_PLUMBING: Final = frozenset(("ToArray", "Take", "ElementAt", "Cast", "OrderBy", "Order"))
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
    outcome = rf"(_(?:Returns|Throws|Sets|Leaves)[^_]*?){re.escape(old)}"
    ending = re.compile(outcome + r"(WhenEnumerated)?(_\d+)?$")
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
    value, observed = _expected(first), _observed(first.actual)
    is_result = first.variable == len(case.steps) - 1
    if is_result and case.operation.form is not Form.CONSTRUCTOR:
        result = re.sub(r"^I(?=[A-Z][a-z])", "", simple_name(case.operation.result or ""))
        if not observed:
            return f"Returns{value or result}"
        return f"Returns{result}With{observed}{value}" if value else f"Returns{result}"
    variable = _capital(variables.get(first.variable, "").rstrip("0123456789_"))
    if first.is_unchanged:
        return f"Leaves{variable or observed}Unchanged"
    if observed == "Calls":
        return f"Calls{variable}"
    state = observed or variable or "State"
    return f"Sets{state}To{value}" if value else f"Sets{state}"


def _observed(actual: Input) -> str:
    """`cart.GetTotal().Amount` observes `TotalAmount`, and `cart.Items.Count()` `ItemsCount`."""
    match actual:
        case Call(operation, (receiver, *_)):
            return _observed(receiver) + re.sub(r"^(Get|To)(?=[A-Z])", "", _member(operation))
        case Formula(_, text, (receiver, *_)):
            names = re.findall(r"\.(?:\[[\w.]+\])?(\w+)", text)
            return _observed(receiver) + "".join(name for name in names if name not in _PLUMBING)
    return ""


def _expected(assertion: Assertion) -> str:
    expected = assertion.expected
    if isinstance(expected, Collection):
        return count_words(len(expected.items))
    return _words(expected)


def _words(given: object) -> str:
    if isinstance(given, Constant):
        return value_words(Speller().constant(given))
    return "Null" if isinstance(given, Null) else ""


def _circumstances(case: Case) -> list[str]:
    """From the most telling to the least."""
    culture = f"In{''.join(map(_capital, case.culture.split('-')))}" if case.culture else ""
    if 0 < len(cause := _cause(case)) <= _LONGEST_CIRCUMSTANCE:
        return [cause + culture]
    origin, arguments, edge = _origin(case), _arguments(case), _edge(case)
    history = origin if origin.startswith("After") else ""
    found = [edge, history, arguments, origin, origin + arguments, origin + edge]
    # An object with many parts is not told by the first few of them.
    is_many = case.operation.form is Form.CONSTRUCTOR and len(case.operation.parameters) > 3
    found = [edge, _NOTHING, *found[1:]] if is_many and not case.throws else found
    candidates = (*found, _constants(case), _NOTHING, _parameters(case))
    short = [words for words in candidates if 0 < len(words) <= _LONGEST_CIRCUMSTANCE]
    return [words.strip(_NOTHING) + culture for words in short]


def _cause(case: Case) -> str:
    """The argument that the exception blames, or else its own first words."""
    blamed = re.search(r"\(Parameter '(\w+)'\)$|^(\w+)$", case.complaint)
    for parameter, given in _given(case) if blamed else ():
        if blamed and parameter.name in blamed.groups():
            return f"With{_oddity(given) or 'Invalid'}{_capital(parameter.name)}"
    if blamed or case.complaint.startswith(("Exception of type", "Specified", "Operation is not")):
        return ""
    clause = re.split(r"[.:;,(]", re.sub(r"\\u\w{4}|\\.|'", "", case.complaint))[0]
    words = [_capital(word) for word in re.findall(r"[A-Za-z]+", clause) if word not in _ARTICLES]
    return "".join(words) if words[1:] else ""


def _given(case: Case) -> Iterator[tuple[Parameter, Input]]:
    return (pair for pair in case.steps[-1].arguments if not pair[0].is_out)


def _edge(case: Case) -> str:
    """The arguments that are out of the ordinary, if there are just one or two."""
    edges = [
        oddity + _capital(parameter.name)
        for parameter, given in _given(case)
        if (oddity := _oddity(given)) and not (parameter.is_optional and isinstance(given, Null))
    ]
    return f"With{'And'.join(edges)}" if 0 < len(edges) <= 2 else ""


def _oddity(given: Input) -> str:
    match given:
        case Null():
            return "Null"
        case Collection(_, ()):
            return "Empty"
        case Constant(type_, _) if type_.name in ("System::String", "System::Char"):
            return words if (words := _words(given)) in ("Empty", "Blank") else ""
        case Constant(_, text):
            return _EDGES.get(text, "Negative" if text.startswith("-") else "")
    return ""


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
    users = (index for index, step in earlier if step.operation and uses[0] in step.uses)
    changes = (index for index in users if index not in case.pure)
    index = next(changes, uses[0])
    maker = Case(case.steps[: index + 1])
    values = [words for _, given in _given(maker) if (words := _words(given))]
    arguments = "And".join(values) if len("".join(values)) <= _LONGEST_VALUE // 2 else ""
    if maker.operation.form is Form.CONSTRUCTOR:
        if maker.operation.owner != case.operation.owner:
            return f"Of{'' if arguments else 'New'}{simple_name(maker.operation.owner)}{arguments}"
        return f"Of{arguments}" if arguments else "" if maker.operation.parameters else "WhenNew"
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
