"""Names a sequence's variables after their types, or after the parts that they play."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from purity._uses.testing.operations import Form, Type
from purity._uses.testing.sequences import Steps, Variable
from purity._uses.testing.spelling import is_keyword, simple_name


def variable_names(steps: Steps, types: Mapping[str, Type], named: Sequence[int]) -> dict[int, str]:
    stems = {index: _after_type(types[steps[index].type or ""]) for index in named}
    for step in steps:
        for parameter, given in step.arguments:
            is_assigned = parameter.is_out or parameter.is_ref
            if is_assigned and isinstance(given, Variable) and given.index in stems:
                name = parameter.name[:1].lower() + parameter.name[1:]
                stems[given.index] = name if _is_plain(name) else "value"
    if last := steps[-1].operation:
        if last.form is not Form.CONSTRUCTOR and stems.pop(len(steps) - 1, ""):
            stems[len(steps) - 1] = "returned" if "result" in stems.values() else "result"
        totals = Counter(stems.values())
        inputs = steps[-1].inputs
        for parameter, given in steps[-1].arguments:
            if isinstance(given, Variable) and given.index in stems and inputs.count(given) == 1:
                stem = stems[given.index]
                if (totals[stem] > 1 or stem == "values") and _is_plain(parameter.name):
                    stems[given.index] = parameter.name
    totals, counts = Counter(stems.values()), Counter[str]()
    names = {}
    for index, stem in stems.items():
        counts[stem] += 1
        name = f"{stem}{'_' * stem[-1].isdigit()}{counts[stem]}" if totals[stem] > 1 else stem
        while name != stem and name in totals:
            name += "_"
        names[index] = name
    return names


def _after_type(type_: Type) -> str:
    if type_.parts and type_.parts[-1].endswith("]"):
        return "values"
    name = simple_name(type_.name)
    stem = re.sub(r"^I(?=[A-Z][a-z])", "", name)
    stem = re.sub(r"^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)", lambda start: start[0].lower(), stem)
    return stem if _is_plain(stem) and stem != name else f"{stem}Value"


def _is_plain(name: str) -> bool:
    return name.isidentifier() and name[0].islower() and not is_keyword(name)
