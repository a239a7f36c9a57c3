"""Lowers the building and the running of an `IQueryable`, as `ir/queries.py` represents one.

A library's member that returns a query builds on those that it is given, and any other runs them.
A query that becomes a plain sequence is charged there, as a deferred one in memory is.
"""

from collections.abc import Sequence
from functools import cache
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import queries
from purity._analysis.ir.instructions import NOTHING, Protocol, Variable
from purity._analysis.ir.program import name_of
from purity._base.vocabulary import Cause, Kind
from purity._csharp.binding import bound
from purity._csharp.binding.shapes import lineage
from purity._csharp.library import layout
from purity._csharp.library.entries import Entry
from purity._csharp.library.pack_members.advice import PackAdviser
from purity._csharp.lowering import by_name
from purity._csharp.lowering.context import Context
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.scopes import scope_of
from purity._csharp.symbols.types import MissingType, NamedType, Type, TypeParameter

_EXPRESSION: Final = "System.Linq.Expressions.Expression`1"


def is_query(context: Context, type_: Type | None) -> bool:
    """A scanned class that is a query is enumerated by its own code, like any other."""
    return layout.is_query_interface(type_) or is_database(context, type_)


def is_database(context: Context, type_: Type | None) -> bool:
    """Whether a pack says that every query of this type comes from a database."""
    adviser = _adviser(context) if layout.is_queryable(type_) else None
    if adviser is None or type_ is None:
        return False
    return any(
        adviser.packs.catalogue.has_trait(base.definition.full_name, "database")
        for base in lineage(type_)
    )


def knows_databases(context: Context) -> bool:
    """Whether `is_database` can be true of any type."""
    adviser = _adviser(context)
    return adviser is not None and adviser.packs.catalogue.has_databases


def _adviser(context: Context) -> PackAdviser | None:
    source = context.member.method.source
    adviser = scope_of(source).compilation.adviser if source else None
    return adviser if isinstance(adviser, PackAdviser) else None


def as_query(context: Context, value: Variable, type_: Type | None) -> Variable:
    is_known = is_database(context, type_)
    return queries.new_query(context.builder, queries.DATABASE) if is_known else value


def run(context: Context, query: Variable) -> Variable:
    """Gives the elements."""
    context.builder.call_by_type(Protocol.QUERY.value, query)
    return context.builder.load(query)


def converted(
    context: Context, value: Variable, source: Type | None, target: Type | None
) -> Variable:
    builder = context.builder
    if is_database(context, target):
        if is_database(context, source):
            return value
        # As a plain query it kept only its origin, so nobody can tell whose table this is.
        return builder.union(value, builder.foreign(Cause.UNSUPPORTED, "a table cast from a query"))
    if not is_query(context, source):
        _convert_elements(context, value, source, target)
        return value
    query = as_query(context, value, source)
    if layout.is_queryable(target):
        return query
    if layout.is_sequence_interface(target):
        return builder.new(holding=run(context, query))
    return builder.union(value, query)


def _convert_elements(
    context: Context, collection: Variable, source: Type | None, target: Type | None
) -> None:
    """Variance can turn a collection of queries into one of plain sequences."""
    if not (isinstance(source, NamedType) and source.arguments and target):
        return
    for (field, element), (_, seen_as) in zip(
        layout.slots(source), layout.slots(target), strict=False
    ):
        if element != seen_as and is_query(context, element):
            converted(context, context.builder.load(collection, field), element, seen_as)


def as_generic(
    context: Context, value: Variable, type_: Type | None, parameter: TypeParameter
) -> Variable:
    """Generic code knows a query only by the constraints of its type parameter."""
    if not is_query(context, type_):
        return value
    query = as_query(context, value, type_)
    if not layout.is_queryable(parameter) and any(
        map(layout.is_sequence_interface, parameter.bounds)
    ):
        run(context, query)
    return context.builder.union(value, query)


def rivals_of(context: Context, node: bound.Ambiguous) -> Sequence[bound.Node]:
    """If some candidates build on a query and others would run it, that run is no traced effect."""
    building = [candidate for candidate in node.candidates if _builds(candidate)]
    if not building or len(building) == len(node.candidates):
        return node.candidates
    subject = "overloads that build a query or run it"
    context.builder.emit(ir.Opaque(NOTHING, Cause.AMBIGUOUS, subject, context.builder.span))
    return building


def _builds(call: bound.Node) -> bool:
    return type(call) is bound.Call and layout.is_query_interface(
        call.method.definition.return_type
    )


class QueryCall:
    """A call of a library's member that takes a query or returns one."""

    def __init__(self, context: Context, method: Method, entry: Entry) -> None:
        self._context, self._method, self._entry = context, method, entry
        self._builds = layout.is_query_interface(method.definition.return_type)
        self._step = queries.new_step(context.builder)
        self._query = context.builder.variable()
        self._sequences: list[Variable] = []
        self._has_source = False
        context.builder.copy(self._query, self._step)

    def take_receiver(self, value: Variable, type_: Type | None) -> None:
        if self._builds and layout.is_queryable(type_):
            self._add_source(as_query(self._context, value, type_))

    def take(self, position: int, argument: bound.Node) -> Variable | None:
        """What the member's model is given, or `None` to pass the argument as usual."""
        context, builder = self._context, self._context.builder
        declared = self._method.definition.parameters[position].type
        if type(argument) is bound.AddressOf:
            return None
        if layout.is_sequence_interface(declared):
            return self._take_sequence(argument, declared)
        if layout.is_named(declared, _EXPRESSION):
            builder.link(self._step, queries.EXPRESSIONS, context.value(argument))
            return NOTHING
        if type(declared) is TypeParameter:
            builder.link(self._step, ir.CONTENT, value := context.value(argument))
            return value
        if self._builds and not layout.is_delegate(declared):
            # A comparer or a mapper's configuration has code that a query in memory would run.
            if (value := context.value(argument)) != NOTHING:
                unseen = builder.foreign(Cause.UNCATALOGUED, name_of(self._method.key))
                builder.link(self._step, queries.EXPRESSIONS, unseen)
            return NOTHING if layout.is_library_interface(declared) else value
        return None

    def _take_sequence(self, argument: bound.Node, declared: Type) -> Variable | None:
        context, builder = self._context, self._context.builder
        operand = argument.operand if type(argument) is bound.Convert else argument
        if is_query(context, operand.type):
            self._add_source(as_query(context, context.value(operand), operand.type))
        elif layout.is_queryable(declared):
            self._add_source(context.value(argument))
        elif self._builds:
            self._sequences.append(context.value(argument))
        else:
            return None
        if self._builds:
            return NOTHING
        return builder.new(holding=builder.load(self._query) if self._runs else NOTHING)

    def _add_source(self, query: Variable) -> None:
        self._has_source = True
        self._context.builder.copy(self._query, query)

    @property
    def _runs(self) -> bool:
        """A member that says `io:database` works with no other provider."""
        return not (self._builds or self._entry.keeps or Kind.DATABASE in self._entry.kinds)

    def result(self, returned: Variable) -> Variable:
        """The call's result, given that of the member's model."""
        context, builder, entry = self._context, self._context.builder, self._entry
        if _regroups(self._method.definition):
            builder.link(self._step, queries.REGROUPS, self._step)
        if self._runs:
            elements = run(context, self._query)
            is_element = type(self._method.definition.return_type) is TypeParameter
            is_wanted = is_element and returned != NOTHING
            return builder.union(returned, elements) if is_wanted else returned
        if not self._builds:
            return returned
        builder.link(self._step, queries.SEQUENCES, builder.union(*self._sequences))
        for field, names in zip(queries.COMPARISONS, (entry.equates, entry.compares), strict=True):
            builder.link(self._step, field, self._tokens(names))
        return builder.union(returned, self._query, self._origin())

    def _origin(self) -> Variable:
        builder, returns = self._context.builder, self._entry.returns
        if self._has_source or "database" in returns:
            return NOTHING
        if self._sequences and returns:
            return builder.type_token(queries.MEMORY)
        return builder.foreign(Cause.UNCATALOGUED, name_of(self._method.key))

    def _tokens(self, names: Sequence[str]) -> Variable:
        method, builder = self._method, self._context.builder
        generic = zip(method.definition.type_parameters, method.type_arguments, strict=False)
        types = [argument for parameter, argument in generic if parameter.name in names]
        return builder.union(*(builder.type_token(layout.type_ref(type_)) for type_ in types))


def _regroups(operator: Method) -> bool:
    """Whether its expressions or its result have elements inside groups, tuples or sequences."""
    result = operator.return_type
    types = [*result.arguments] if isinstance(result, NamedType) else []
    for parameter in operator.parameters:
        if isinstance(parameter.type, NamedType) and layout.is_named(parameter.type, _EXPRESSION):
            types += getattr(parameter.type.arguments[0], "arguments", ())
    return any(type_.is_open and type(type_) is not TypeParameter for type_ in types)


def follow_unresolved(
    context: Context,
    node: bound.Unresolved,
    given: Sequence[tuple[bound.Node, Variable]],
    result: Variable,
) -> None:
    """An unknown operator passes its query's origin on. One that is known by name runs it."""
    builder = context.builder
    sources = [(operand, value) for operand, value in given if _is_chain(context, operand)]
    if not (sources and node.is_call):
        return
    query = builder.union(*(as_query(context, value, operand.type) for operand, value in sources))
    name, is_on_query = _name(node), sources[0][0] is node.receiver
    adviser = _adviser(context) if is_on_query and not node.advice else None
    if adviser and (advice := adviser.on_name(layout.QUERYABLE + "`1", name, (), ())):
        by_name.follow_advice(context, advice, NOTHING, (), NOTHING)
    is_vouched = bool(node.advice and node.advice.is_vouched)
    if (is_on_query and _is_executor(name)) or (is_vouched and not layout.is_queryable(node.type)):
        run(context, query)
    elif _may_be_query(node.type):
        builder.copy(result, query)


def note_assignment(context: Context, local: bound.Local, value: bound.Node) -> None:
    if _may_be_query(local.type) and _is_chain(context, value):
        context.member.untyped_queries.add(local)


def _is_chain(context: Context, node: bound.Node) -> bool:
    """Whether it is a query, or what unknown operators made of one."""
    if is_query(context, node.type):
        return True
    match node:
        case bound.Variable():
            return node.local in context.member.untyped_queries
        case bound.Sequence(value=bound.Node() as last):
            return _is_chain(context, last)
        case bound.Branch():
            return any(_is_chain(context, arm) for arm in node.arms)
        case bound.Ambiguous():
            return any(map(_builds, node.candidates))
        case bound.Unresolved(is_call=True) if _may_be_query(node.type):
            operands = (node.receiver, *node.operands) if node.receiver else node.operands
            return not _is_executor(_name(node)) and any(
                _is_chain(context, operand) for operand in operands
            )
    return False


def _may_be_query(type_: Type | None) -> bool:
    return type_ is None or type(type_) is MissingType or layout.is_queryable(type_)


def _name(node: bound.Unresolved) -> str:
    return node.subject.rpartition(".")[2]


@cache
def _is_executor(name: str) -> bool:
    """Whether it starts a loop, or LINQ has operators of this name and none builds a query."""
    if name in ("GetEnumerator", "GetAsyncEnumerator"):
        return True
    owners = (core.well_known(f"System.Linq.{owner}") for owner in ("Queryable", "Enumerable"))
    members = (member for owner in owners for member in owner.definition.members(name))
    operators = [member for member in members if isinstance(member, Method)]
    return bool(operators) and not any(
        layout.is_queryable(operator.return_type) for operator in operators
    )
