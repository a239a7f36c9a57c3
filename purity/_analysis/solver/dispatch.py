"""Resolves virtual calls against the objects that reach them.

An object that the procedure made has one target. For any other there are two ways. An ordinary
virtual call joins every override that the static type admits, and notes that it had to guess; a
caller that knows better then asks for a version of the procedure that defers the call to it. A
call by type, such as `ToString` on a `T`, is always left to the callers.
"""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role, is_key, owner_of
from purity._analysis.linking.contents import COMPARER_MEMBERS, KEEPS
from purity._analysis.solver import limits
from purity._analysis.solver.application import Application, Site
from purity._analysis.solver.facts import Action
from purity._analysis.solver.nodes import (
    ANY_SHAPE,
    ANY_TYPE,
    EMPTY,
    LIBRARY_SHAPE,
    Fresh,
    Kind,
    Nodes,
    Outside,
    Token,
)
from purity._analysis.solver.queries import is_origin, query_parts, run_query
from purity._analysis.solver.summary import RUN, TYPE_ARGUMENTS, ByType, Pending, Virtual
from purity._base.vocabulary import Assumption, Blocker, Cause, Effect

_OBJECT: Final = ir.TypeRef("|System.Object")
NEW_T: Final = Blocker(Cause.UNRESOLVED, "the constructor that `new T()` runs")
_HOOKS: Final = (ir.Protocol.REACT.value, ir.Protocol.CONSULT.value)
_COLLATE: Final = ir.Protocol.COLLATE.value
_CONSTRUCT: Final = ir.Protocol.CONSTRUCT.value
_ENUMERATE: Final = ir.Protocol.ENUMERATE.value
_QUERY: Final = ir.Protocol.QUERY.value
_RENDER: Final = ir.Protocol.RENDER.value


def call_virtual(app: Application, call: Virtual, arguments: Sequence[Nodes], site: Site) -> Nodes:
    lookups = app.frame.lookups
    declared, qualifier = call.declared, call.qualifier
    if qualifier and is_key(qualifier.name) and lookups.may_derive(qualifier.name, declared.name):
        if call.is_static or lookups.is_sealed(qualifier.name):
            return _dispatch(app, call, qualifier, True, arguments, site)
        declared, qualifier = qualifier, None
    if qualifier and qualifier.is_parameter:
        if _can_defer(app, call, site):
            return _defer(app, call, arguments, site)
        app.note_guess(TYPE_ARGUMENTS, site.distance)
    if qualifier or call.is_static:
        site = replace(site, is_on_type=True)
    if call.is_static:
        return _dispatch(app, call, declared, False, arguments, site)
    receivers, rest = arguments[0], arguments[1:]
    exact, unknown, from_library = _partition(app, receivers, declared)
    if lookups.is_scanned(declared.name):
        # A library can make a scanned object, as it does an attribute.
        unknown |= from_library
    result: Nodes = {}
    for type_, nodes in exact.items():
        if lookups.may_derive(type_.name, declared.name):
            held = nodes or unknown | from_library
            result |= _dispatch(app, call, type_, True, (held, *rest), site)
        else:
            # A library's wrapper stands for what it wraps. Otherwise only merging brings it here.
            from_library |= nodes
    if from_library and not lookups.is_scanned(declared.name):
        result |= _dispatch(app, call, declared, True, (from_library, *rest), site)
    if _can_defer(app, call, site):
        near = {node: None for node in unknown if _is_near(node)}
        if near:
            result |= _defer(app, call, (near, *rest), site)
            unknown = {node: None for node in unknown if node not in near}
    for node in [node for node in unknown if type(node) is Outside] if unknown else ():
        narrower = app.frame.declared_type(node)
        if narrower and lookups.is_below(narrower, declared.name):
            del unknown[node]
            app.note_guesses({node: None}, site.distance)
            given: list[Nodes] = [{node: None}, *rest]
            result |= _dispatch(app, call, ir.TypeRef(narrower), False, given, site)
    # A value of a generic type may be of a kind that has no node.
    is_generic = qualifier or (
        Token in map(type, receivers)
        and any(isinstance(node, Token) and node.type.is_parameter for node in receivers)
    )
    if not receivers:
        app.without_receivers.add(app.frame.agenda.running)
    if unknown or is_generic or (app.distrusts_emptiness and not receivers):
        if lookups.may_be_overridden(declared.name):
            app.note_guesses(unknown, site.distance)
        result |= _dispatch(app, call, declared, False, (unknown, *rest), site)
    return result


def _partition(
    app: Application, receivers: Nodes, declared: ir.TypeRef
) -> tuple[dict[ir.TypeRef, Nodes], Nodes, Nodes]:
    """Sorts receivers: those of a known exact type, of any type, and of some library's type."""
    exact: dict[ir.TypeRef, Nodes] = {}
    unknown: Nodes = {}
    from_library: Nodes = {}
    for node in receivers:
        if isinstance(node, Token):
            if node.type == ANY_TYPE:
                unknown[node] = None
            elif app.frame.lookups.is_sealed(node.type.name):
                exact.setdefault(node.type, {})
        elif isinstance(node, Outside) or node.shape == ANY_SHAPE or node.shape.mode:
            unknown[node] = None
        elif node.shape == LIBRARY_SHAPE or node.shape.kind is Kind.CLOSURE:
            from_library[node] = None
        else:
            type_ = declared if node.shape.name == declared.name else ir.TypeRef(node.shape.name)
            exact.setdefault(type_, {})[node] = None
    return exact, unknown, from_library


def _is_near(node: object) -> bool:
    return isinstance(node, Outside) and node.is_callers and not node.is_deep


def _can_defer(app: Application, call: Virtual, site: Site) -> bool:
    frame = app.frame
    if not frame.procedure.defers or not frame.lookups.may_be_overridden(call.declared.name):
        return False
    pending = frame.summary.pending
    return call in pending or (
        site.distance < limits.FURTHEST_QUESTION and len(pending) < limits.MOST_QUESTIONS
    )


def _defer(app: Application, call: Virtual, arguments: Sequence[Nodes], site: Site) -> Nodes:
    frame = app.frame
    trace = site.trace(frame, Action.INVOKES, call.callee)
    frame.summary.add_pending(call, Pending(tuple(arguments), site.muted, trace))
    if site.on_this:
        frame.perform(Effect.USES_THIS, frame.trace(Action.PERFORMS, Effect.USES_THIS))
    return {frame.universe.outside(call.results): None}


def call_by_type(
    app: Application, callee: str, generics: ir.Generics, arguments: Sequence[Nodes], site: Site
) -> None:
    call = Virtual(callee, ir.UNKNOWN_TYPE, generics, None, is_static=False)
    receivers, rest = arguments[0], arguments[1:]
    if not receivers:
        return
    if callee.startswith(ir.SERVING):
        _serve(app, callee, arguments, site)
        return
    if callee == _RENDER:
        _render(app, receivers, site)
        return
    is_query = Token in map(type, receivers) and any(map(is_origin, receivers))
    if callee == _QUERY or (is_query and callee == _ENUMERATE):
        for protocol, values in run_query(app, receivers, site).items():
            call_by_type(app, protocol, ir.NO_GENERICS, (values, values), site)
        return
    if is_query:
        receivers = {node: None for node in receivers if not is_origin(node)}
    if callee in COMPARER_MEMBERS and app.frame.linker.overview.has_kept_comparers:
        _call_kept_comparers(app, call, arguments, site)
    if callee == _COLLATE:
        if not app.frame.linker.overview.has_kept_comparers and _without_tokens(app, receivers):
            app.frame.facts.assumptions[Assumption.OBJECT_METHODS] = None
        return
    exact: dict[str, Nodes] = {}
    untyped: Nodes = {}
    types: dict[ir.TypeRef, None] = {}
    parameters: dict[Token, None] = {}
    for node in receivers:
        if isinstance(node, Token):
            if node.type.is_parameter:
                parameters[node] = None
            elif node.type == ANY_TYPE:
                types[_declarer(callee)] = untyped[node] = None
            else:
                types[node.type] = None
        elif isinstance(node, Fresh) and node.shape.kind is Kind.OBJECT and is_key(node.shape.name):
            exact.setdefault(node.shape.name, {})[node] = None
        else:
            untyped[node] = None
    if not types:
        # An inherited member's receiver has no token, and a closure may have lost its `T`.
        declared = (app.frame.declared_type(node) for node in untyped if type(node) is Outside)
        types = {ir.TypeRef(name): None for name in declared if name}
    is_merged = any(type(node) is Fresh and node.shape == ANY_SHAPE for node in untyped)
    if is_merged and not (types or parameters):
        # Merging has lost its class, which may have any override. Only object's are taken on trust.
        declarer = _declarer(callee)
        types = {declarer: None} if declarer != _OBJECT or callee in _HOOKS else {}
    for name, nodes in exact.items():
        type_ = next((shown for shown in types if shown.name == name), ir.TypeRef(name))
        _dispatch(app, call, type_, True, (nodes, *rest), site)
    for type_ in types:
        is_sealed = app.frame.lookups.is_sealed(type_.name)
        if untyped or (is_sealed and type_.name not in exact) or type_.is_missing:
            _dispatch(app, call, type_, is_sealed, (untyped, *rest), site)

    frame = app.frame
    asked: Nodes = {node: None for node in (*untyped, *parameters) if parameters or _is_near(node)}
    if asked:
        question = ByType(callee, frozenset(token.type for token in parameters))
        trace = site.trace(frame, Action.INVOKES, callee)
        frame.summary.add_pending(question, Pending((asked, *rest), site.muted, trace))
    elif untyped and not types:
        if callee == _CONSTRUCT:
            frame.block(NEW_T, site.trace(frame, Action.IS_BLOCKED))
        elif is_merged or any(isinstance(node, Outside) for node in untyped):
            frame.facts.assumptions.update(dict.fromkeys(assumptions_about(callee)))


def _render(app: Application, values: Nodes, site: Site) -> None:
    """Runs the queries among the values. Only a caller knows whether its own are queries."""
    frame = app.frame
    if any(map(is_origin, values)):
        call_by_type(app, RUN.callee, ir.NO_GENERICS, (query_parts(frame, values),), site)
    asked: Nodes = {node: None for node in values if type(node) is Outside and node.is_callers}
    if asked:
        question = ByType(_RENDER, frozenset())
        trace = site.trace(frame, Action.INVOKES, question.callee)
        frame.summary.add_pending(question, Pending((asked,), site.muted, trace))


def _serve(app: Application, callee: str, arguments: Sequence[Nodes], site: Site) -> None:
    """A library's member leaves the call to scanned code, where it is an ordinary virtual one."""
    frame = app.frame
    receivers: Nodes = {node: None for node in arguments[0] if not is_origin(node)}
    if not receivers:
        return
    given = (receivers, *arguments[1:])
    if frame.procedure.role in (Role.LIBRARY, Role.STUB):
        trace = site.trace(frame, Action.INVOKES, callee)
        frame.summary.add_pending(ByType(callee, frozenset()), Pending(given, site.muted, trace))
    else:
        served = ir.TypeRef(callee.removeprefix(ir.SERVING))
        call_virtual(app, Virtual(callee, served, ir.NO_GENERICS, None, False), given, site)


def _declarer(callee: str) -> ir.TypeRef:
    """The type whose subtypes have all the overrides of a member or a protocol."""
    return ir.TypeRef(owner_of(callee)) if is_key(callee) else _OBJECT


def _call_kept_comparers(
    app: Application, call: Virtual, arguments: Sequence[Nodes], site: Site
) -> None:
    """Runs the comparers that a collection's tokens name. A new one's ran where it was made."""
    frame, tokens = app.frame, [node.type for node in arguments[0] if type(node) is Token]
    collections: Nodes = {node: None for node in arguments[0] if type(node) is Outside}
    keys = arguments[1] if len(arguments) > 1 else EMPTY
    for comparer in (token.arguments[0] for token in tokens if token.name == KEEPS):
        held, compared = (
            frame.heap.load(collections, ir.COMPARER),
            keys | frame.heap.load(collections, ir.CONTENT),
        )
        is_exact = frame.lookups.is_sealed(comparer.name)
        _dispatch(app, call, comparer, is_exact, (held, compared, compared), site)
    asked = _without_tokens(app, collections)
    if asked and call.callee == _COLLATE:
        trace = site.trace(frame, Action.INVOKES, call.callee)
        frame.summary.add_pending(
            ByType(call.callee, frozenset()), Pending((asked, keys), site.muted, trace)
        )


def _without_tokens(app: Application, collections: Nodes) -> Nodes:
    """The collections whose comparer only a caller can know.

    One that came from a scanned field is left out, since its tokens name the comparer.
    """
    fields = app.frame.linker.fields.keys()
    near = (node for node in collections if type(node) is Outside and _is_near(node))
    return {node: None for node in near if fields.isdisjoint(node.path)}


def assumptions_about(callee: str) -> tuple[Assumption, ...]:
    """What is taken on trust when nobody knows the type for a call by type."""
    if callee in _HOOKS or callee == _RENDER:
        return ()
    enumerates = callee in (_ENUMERATE, ir.Protocol.DISPOSE.value)
    return (Assumption.ENUMERATION if enumerates else Assumption.OBJECT_METHODS,)


def _dispatch(
    app: Application,
    call: Virtual,
    type_: ir.TypeRef,
    is_exact: bool,
    arguments: Sequence[Nodes],
    site: Site,
) -> Nodes:
    frame = app.frame
    target = frame.lookups.dispatch(call.callee, type_, is_exact)
    if target is None:
        return EMPTY
    return app.call(target, ir.Generics(type_.arguments, call.generics.of_method), arguments, site)
