"""Finds the variables that some expressions share with the rest of their method."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children, walk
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


def unread_after(function: bound.Function, point: bound.Node) -> set[bound.Local]:
    """The variables of the function around a node whose values no other code reads after it."""
    lambdas = (node.function for node in walk(function) if type(node) is bound.Lambda)
    scopes = (own_nodes(inner.body) for inner in (function, *lambdas))
    scope = next(nodes for nodes in scopes if point in nodes)
    repeated = (own_nodes(node) for node in scope if type(node) is bound.Loop)
    start = next((loop[0] for loop in repeated if point in loop), point)
    has_jumps = any(type(node) is bound.Label for node in scope)
    earlier = set(() if has_jumps else scope[: scope.index(start)]).union(own_nodes(point))
    uses = [node for node in walk(function) if type(node) is bound.Variable]
    by_value = {use.local for use in uses if use.local.ref_kind is RefKind.VALUE}
    return by_value - {use.local for use in uses if use not in earlier}


def own_nodes(code: bound.Node) -> list[bound.Node]:
    """In the order of the code, parents first, and without those of its lambdas."""
    nodes, pending = [], [code]
    while pending:
        nodes.append(pending.pop())
        pending += reversed(children(nodes[-1]))
    return nodes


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
