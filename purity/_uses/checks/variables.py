"""Finds the variables that some expressions share with the rest of their method."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk
from purity._csharp.symbols.members import RefKind

_FRESH: Final = (bound.New, bound.NewArray)


def nodes_in(code: bound.Node) -> Iterator[bound.Node]:
    return walk(bound.Function((), code, None))


def shared_variables(
    function: bound.Function, expressions: Iterable[bound.Node]
) -> dict[bound.Local, RefKind]:
    """Those through which the rest could see a change. It would see a `REF` one assigned, too.

    A variable that the rest never reads may be assigned freely. If it holds nothing but new
    objects, as a set that serves to assert uniqueness does, those may be changed as well.
    """
    inside = {node for each in expressions for node in nodes_in(each)}
    rest = [each for each in walk(function) if each not in inside]
    uses = Counter(each.local for each in rest if type(each) is bound.Variable)
    values: dict[bound.Local, list[bound.Node]] = {}
    for node in rest:
        match node:
            case bound.Assign(place=bound.Variable(local=local), rebinds=False):
                values.setdefault(local, []).append(node.value)
    parameters = dict.fromkeys((*function.parameters, *lambda_parameters(rest)))
    shared = {}
    for local in (*parameters, *uses):
        assigned = values.get(local, ())
        if uses[local] > len(assigned) or local.ref_kind in (RefKind.REF, RefKind.OUT):
            shared[local] = RefKind.REF
        elif local in parameters or not all(isinstance(each, _FRESH) for each in assigned):
            shared[local] = RefKind.VALUE
    return shared


def lasting_variables(function: bound.Function, code: bound.Node) -> dict[bound.Local, RefKind]:
    """Those through which one run of the code could tell that there was another.

    They are the variables that are declared outside it. One is `REF` if the code counts in it.
    """
    inside = list(nodes_in(code))
    outside = set(walk(function)).difference(inside)
    used = (node.local for node in outside if type(node) is bound.Variable)
    lasting = dict.fromkeys(
        (*function.parameters, *lambda_parameters(outside), *used), RefKind.VALUE
    )
    for node in inside:
        match node:
            case bound.Assign(place=bound.Variable(local=local)) if local in lasting:
                read = (one.local for one in nodes_in(node.value) if type(one) is bound.Variable)
                lasting |= {local: RefKind.REF} if local in read else {}
    return lasting


def lambda_parameters(nodes: Iterable[bound.Node]) -> Iterator[bound.Local]:
    for node in nodes:
        if type(node) is bound.Lambda:
            yield from node.function.parameters
