"""Reads the routes that one method maps, by following builders, texts and delegates through it.

What its parameters hold, and what other methods return, is left to `resolution`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from purity._base.routes import UNKNOWN, VERBS
from purity._base.spans import PackedSpan
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children, walk
from purity._csharp.endpoints import builders, facts, terms
from purity._csharp.endpoints.facts import Call, Convention, Group, Handler, Mapper, Site, Term
from purity._csharp.library import layout
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import MissingType

_TELLING_NAMES: Final = (b"Map", b"WebApplication", b"UseEndpoints", b"AddControllers", b"Mvc")
_MOST_LOCAL_CALLS: Final = 1000

LambdaKeys = Mapping[bound.Function | bound.Node, str]


def may_map_routes(method: Method) -> bool:
    source = method.source
    if source is None or not isinstance(source.body, bytes):
        return False
    return any(map(source.body.__contains__, _TELLING_NAMES)) or builders.takes_builder(method)


def mapper_of(
    method: Method, function: bound.Function, keys: LambdaKeys, handler_keys: LambdaKeys
) -> Mapper | None:
    """`keys` has those of the procedures that lowering made of its lambdas and method groups.

    `handler_keys` has the procedures that replace some of them as endpoints.
    """
    source = method.source
    if source is None:
        return None
    unseen = tuple(builders.unseen(parameter.type) for parameter in method.parameters)
    mapper = Mapper(method.key, method.name if method.is_extension else "", unseen)
    result = _Reader(mapper, source.file, keys, handler_keys).read(function)
    if builders.is_builder(method.return_type):
        mapper.result = result
    parts = mapper.mappings, mapper.conventions, mapper.calls, mapper.result
    return mapper if any(parts) or mapper.uses_controllers else None


class _Reader:
    """Runs through a body once, in order, and notes what it maps in the mapper."""

    def __init__(
        self, mapper: Mapper, file: str, keys: LambdaKeys, handler_keys: LambdaKeys
    ) -> None:
        self._mapper, self._file = mapper, file
        self._keys, self._handler_keys = {**keys, **handler_keys}, handler_keys
        self._locals: dict[bound.Local, Term] = {}
        self._results: dict[bound.Function, list[Term]] = {}
        """What each function that is running has returned, the innermost last."""
        self._entered: list[bound.Function] = []
        self._declarations: dict[bound.Function, int] = {}
        """The span of each local function."""
        self._pipelines: dict[Term, bound.Lambda | bound.MethodReference] = {}
        """The delegates that configure a pipeline. Each is read where it is given its builder."""
        self._applied: set[Term] = set()

    def read(self, function: bound.Function) -> Term:
        blocks = (node for node in walk(function) if isinstance(node, bound.Sequence))
        for step in (step for block in blocks for step in block.steps):
            if isinstance(step, bound.Lambda) and step.is_local_function:
                self._declarations[step.function] = step.span
        result = self._run(function, map(facts.Parameter, range(len(function.parameters))))
        for local_function in self._declarations:
            if local_function not in self._entered:
                self._run(local_function, ())
        while waiting := [term for term in self._pipelines if term not in self._applied]:
            self._apply(waiting[0], terms.UNKNOWN_GROUP)  # Other code may give it any branch.
        return result

    def _apply(self, delegates: Term, builder: Term) -> None:
        """Runs those of the delegates that configure a pipeline."""
        for term in delegates.options if isinstance(delegates, facts.Choice) else (delegates,):
            if delegate := self._pipelines.get(term):
                self._applied.add(term)
                self._give(delegate, builder)

    def _give(self, delegate: bound.Lambda | bound.MethodReference, builder: Term) -> None:
        if isinstance(delegate, bound.Lambda):
            self._run(delegate.function, (builder,))
        else:
            self._mapper.calls.append(Call(delegate.method.key, (builder,)))

    def _run(self, function: bound.Function, arguments: Iterable[Term]) -> Term:
        is_spent = len(self._entered) > _MOST_LOCAL_CALLS and function in self._entered
        if function in self._results or is_spent:
            return builders.unseen(function.returns)
        self._entered.append(function)
        self._results[function] = []
        self._locals.update(zip(function.parameters, arguments, strict=False))
        self._value(function.body)
        return terms.choice(self._results.pop(function))

    def _value(self, node: bound.Node) -> Term:
        match node:
            case bound.Constant(value=str(text)):
                return text
            case bound.Constant(value=int(number)) if node.type is core.keyword_type("int"):
                return str(number)
            case bound.Variable():
                return self._locals.get(node.local, builders.unseen(node.type))
            case bound.FieldAccess(receiver=None):
                return _static_value(node.field)
            case bound.Convert() | bound.Format():
                return self._value(node.operand)
            case bound.Enumerate():
                return self._value(node.collection)
            case bound.Operation(operator="+") if node.type is core.keyword_type("string"):
                operands = [self._value(operand) for operand in node.operands]
                if node.texts:
                    pairs = zip(node.texts, (*operands, ""), strict=True)
                    return terms.concatenation(part for pair in pairs for part in pair)
                return terms.concatenation(operands)
            case bound.NewArray():
                return terms.choice(map(self._value, node.elements))
            case bound.Coalesce():
                return terms.choice(map(self._value, children(node)))
            case bound.Assign(place=bound.Variable(local=local)):
                self._locals[local] = self._value(node.value)
                return self._locals[local]
            case bound.AddressOf(place=bound.Variable(local=local)):
                self._locals.pop(local, None)
            case bound.Sequence():
                values = [self._value(part) for part in children(node)]
                return values[-1] if node.value else UNKNOWN
            case bound.Branch():
                self._value(node.condition)
                return self._either(node.arms, may_skip=len(node.arms) < 2)
            case bound.Try():
                self._value(node.body)
                return self._either(node.handlers, may_skip=True)
            case bound.Loop():
                self._loop(node)
            case bound.Return(value=bound.Node() as value):
                next(reversed(self._results.values())).append(self._value(value))
            case bound.Lambda() | bound.MethodReference():
                return self._delegate(node)
            case bound.Invoke(callee=bound.Lambda(function=function)):
                return self._run(function, [self._value(argument) for argument in node.arguments])
            case bound.Ambiguous(candidates=[bound.MethodReference(), *_]):
                return terms.choice(map(self._value, node.candidates))
            case bound.Ambiguous():
                return self._value(min(node.candidates, key=_misfits))
            case bound.Call():
                return self._call(node)
            case bound.Unresolved(is_call=True, receiver=bound.Node() as receiver):
                return self._unbound_call(node, receiver)
            case _:
                for child in children(node):
                    self._value(child)
        return builders.unseen(node.type)

    def _either(self, arms: Sequence[bound.Node], *, may_skip: bool) -> Term:
        before, values = self._locals, []
        outcomes = [before] if may_skip else []
        for arm in arms:
            self._locals = dict(before)
            value = self._value(arm)
            if not isinstance(arm, bound.Throw):
                values.append(value)
                outcomes.append(self._locals)
        self._locals = {
            local: terms.choice(outcome[local] for outcome in outcomes if local in outcome)
            for local in {local: None for outcome in outcomes for local in outcome}
        }
        return terms.choice(values)

    def _loop(self, loop: bound.Loop) -> None:
        """What it assigns differs from one round to the next."""
        places = [
            node.place
            for node in walk(bound.Function((), loop, None))
            if isinstance(node, bound.Assign)
        ]
        assigned = [place.local for place in places if isinstance(place, bound.Variable)]
        unknown = {local: builders.unseen(local.type) for local in assigned}
        self._locals |= unknown
        for part in loop.parts:
            self._value(part)
        self._locals |= unknown

    def _delegate(self, node: bound.Lambda | bound.MethodReference) -> Handler:
        handler = self._handler(node)
        callee = node.function if isinstance(node, bound.Lambda) else node.method
        is_local_function = isinstance(node, bound.Lambda) and node.is_local_function
        if builders.is_pipeline([parameter.type for parameter in callee.parameters]):
            self._pipelines[handler] = node
            if is_local_function:
                self._applied.add(handler)  # This may be its declaration, which is no use of it.
        elif isinstance(node, bound.Lambda) and not is_local_function:
            self._run(node.function, ())
        return handler

    def _handler(self, node: bound.Lambda | bound.MethodReference) -> Handler:
        if isinstance(node, bound.Lambda):
            span = self._declarations.get(node.function, node.span)
            return Handler(self._keys.get(node.function, ""), None, Site(self._file, span))
        method = node.method
        is_own_code = method.source is not None and not (
            node.is_virtual or node in self._handler_keys
        )
        key = method.key if is_own_code else self._keys.get(node, "")
        return Handler(key, method.id, Site(self._file, node.span))

    def _call(self, node: bound.Call) -> Term:
        method = node.method
        owner = method.owner.definition
        if _configures(method):
            return self._configure(node)
        receiver = self._value(node.receiver) if node.receiver else None
        arguments = tuple(self._value(argument) for argument in node.arguments)
        gives_builder = builders.is_builder(node.type)
        for argument in () if owner.is_source else arguments:
            self._apply(argument, UNKNOWN)  # A host gives it the application itself.
        if owner.is_source:
            if gives_builder or builders.takes_builder(method):
                return self._hand_over(Call(method.key, arguments), node, is_wanted=gives_builder)
        elif owner.namespace.startswith(("Microsoft.AspNetCore.", "Microsoft.Extensions.")):
            names = (parameter.name for parameter in method.parameters)
            given = dict(zip(names, zip(node.arguments, arguments, strict=True), strict=True))
            builder = arguments[0] if method.is_extension else UNKNOWN
            if group := self._route(method.name, builder, given, node.span):
                return group
        # A library's fluent methods return the builder that they are given.
        first = node.receiver or next(iter(node.arguments), None)
        if gives_builder and first and builders.is_builder(first.type):
            return arguments[0] if receiver is None else receiver
        return builders.unseen(node.type)

    def _configure(self, node: bound.Call) -> Term:
        """Runs a delegate on a branch of the pipeline, or on the builder itself."""
        *leading, delegate = node.arguments
        names = (parameter.name for parameter in node.method.parameters)
        given = dict(zip(names, map(self._value, map(_path_text, leading)), strict=False))
        builder = branch = next(iter(given.values()))
        if "pathMatch" in given:
            branch = terms.bounded(Group(builder, given["pathMatch"]), terms.UNKNOWN_GROUP)
        self._mapper.uses_controllers |= node.method.name in builders.ENABLING_CONTROLLERS
        while isinstance(delegate, bound.Convert):
            delegate = delegate.operand
        if isinstance(delegate, bound.Lambda | bound.MethodReference):
            self._give(delegate, branch)
        else:
            self._apply(self._value(delegate), branch)
        return builder

    def _unbound_call(self, node: bound.Unresolved, receiver: bound.Node) -> Term:
        name = node.subject.rpartition(".")[2]
        builder = self._value(receiver)
        arguments = tuple(self._value(operand) for operand in node.operands)
        for argument in arguments:
            self._apply(argument, terms.UNKNOWN_GROUP if name == "Map" else UNKNOWN)
        is_untyped = receiver.type is None or isinstance(receiver.type, MissingType)
        if not (is_untyped or builders.is_builder(receiver.type) or isinstance(builder, Call)):
            return builders.unseen(node.type)
        is_certain = isinstance(builder, Group) or builders.is_builder(receiver.type)
        roles = builders.roles_in(name, node.operands, is_on_builder=is_certain)
        given = dict(zip(roles, zip(node.operands, arguments, strict=True), strict=False))
        if group := self._route(name, builder, given, node.span):
            return group
        if given:
            return UNKNOWN
        return self._hand_over(Call(name, (builder, *arguments)), node, is_wanted=True)

    def _hand_over(self, call: Call, node: bound.Node, *, is_wanted: bool) -> Term:
        self._mapper.calls.append(call)
        return terms.bounded(call, terms.UNKNOWN_GROUP) if is_wanted else builders.unseen(node.type)

    def _route(
        self,
        name: str,
        builder: Term,
        given: Mapping[str, tuple[bound.Node, Term]],
        span: PackedSpan,
    ) -> Term | None:
        """Notes a call of the framework's, and gives the group that it makes, if any."""
        mapper = self._mapper
        values = {parameter: value for parameter, (_, value) in given.items()}
        pattern = values.get("pattern", values.get("template"))
        handler = values.get("handler", values.get("requestDelegate"))
        mapper.uses_controllers |= name in builders.ENABLING_CONTROLLERS
        if name == "MapGroup" and "prefix" in values:
            return terms.bounded(Group(builder, values["prefix"]), terms.UNKNOWN_GROUP)
        if name in builders.MAPPED_VERBS and handler is not None:
            verbs = values.get("httpMethods", builders.MAPPED_VERBS[name])
            group = Group(builder, builders.FALLBACK_PATTERN if pattern is None else pattern)
            mapper.mappings.append(facts.Mapping(verbs, group, handler, Site(self._file, span)))
        elif name in builders.DEFAULT_CONVENTIONS:
            mapper.conventions.append(Convention(Group(builder, builders.DEFAULT_PATTERN), {}))
        elif name in builders.CONVENTIONS and pattern is not None:
            defaults = self._properties(given["defaults"][0]) if "defaults" in given else {}
            if "areaName" in values:
                defaults["area"] = values["areaName"]
            mapper.conventions.append(Convention(Group(builder, pattern), defaults))
        return None

    def _properties(self, node: bound.Node) -> dict[str, Term]:
        """Those of an anonymous object, by their names in lower case."""
        while isinstance(node, bound.Convert):
            node = node.operand
        fields = node.fields if isinstance(node, bound.NewAggregate) else ()
        return {field.name.lower(): self._value(value) for field, value in fields}


def _configures(method: Method) -> bool:
    return (
        method.name in builders.CONFIGURING
        and method.owner.definition.namespace == "Microsoft.AspNetCore.Builder"
        and method.is_extension
        and method.parameters[-1].name in builders.CONFIGURATIONS
    )


def _path_text(node: bound.Node) -> bound.Node:
    """The string of which a `PathString` is made."""
    is_path = layout.is_named(node.type, "Microsoft.AspNetCore.Http.PathString")
    if is_path and isinstance(node, bound.Call | bound.New) and len(node.arguments) == 1:
        is_wrapper = isinstance(node, bound.New) or node.method.name == "op_Implicit"
        return node.arguments[0] if is_wrapper else node
    return node


def _misfits(overload: bound.Node) -> int:
    """How much of its lambdas cannot be bound. The overloads of `Map` differ only in those."""
    lambdas = (part for part in children(overload) if isinstance(part, bound.Lambda))
    return sum(isinstance(node, bound.Unresolved) for one in lambdas for node in walk(one.function))


def _static_value(field: Field) -> Term:
    if field.owner.definition.full_name == "Microsoft.AspNetCore.Http.HttpMethods":
        return field.name.upper() if field.name.upper() in VERBS else UNKNOWN
    if field.is_const and (isinstance(field.value, str) or field.type is core.keyword_type("int")):
        return UNKNOWN if field.value is None else str(field.value)
    return builders.unseen(field.type)
