"""Turns a library method's signature and its entry in the table into a procedure.

The solver then treats library code exactly as it treats source. `docs/catalogue.md` lists what is
assumed here of every member, and so what an entry need not say.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links, queries
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Protocol, Variable
from purity._analysis.ir.program import Formal, Procedure, Role, name_of
from purity._analysis.ir.unseen import unseen
from purity._base.vocabulary import Cause, Effect, Kind
from purity._csharp.binding.shapes import lineage
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of, formals_of, signature_of
from purity._csharp.library.entries import Entry
from purity._csharp.library.flows import Flows
from purity._csharp.library.overrides import served_within
from purity._csharp.library.pack_members.virtuals import call_virtuals, virtuals_named
from purity._csharp.library.packs.symbols import PackSet, PackType
from purity._csharp.symbols import core
from purity._csharp.symbols.members import CONSTRUCTOR, Method, MethodKind, RefKind
from purity._csharp.symbols.types import ArrayType, NamedType, PointerType, Type, TypeParameter

COMPARERS: Final = tuple(
    f"System.Collections.{name}"
    for name in (
        "IComparer",
        "IEqualityComparer",
        "Generic.IComparer`1",
        "Generic.IEqualityComparer`1",
    )
)
CULTURES: Final = ("System.IFormatProvider", "System.Globalization.CultureInfo")
_HELD: Final = "#held"
"""Where an object keeps the arguments that are not its elements."""
_WRITABLE_VIEWS: Final = ("System.Span`1", "System.Memory`1")
_LASTING_VIEWS: Final = ("System.Memory`1", "System.ReadOnlyMemory`1", "System.ArraySegment`1")


class _Operand(NamedTuple):
    """The receiver or an argument."""

    variable: Variable
    formal: Formal
    type: Type
    names: tuple[str, ...]
    """What the table may call it."""
    ref_kind: RefKind = RefKind.VALUE

    def is_in(self, names: tuple[str, ...]) -> bool:
        return any(name in names for name in self.names)


def model_of(method: Method, entry: Entry | None = None, packs: PackSet | None = None) -> Procedure:
    """The procedure that stands for a library method's definition."""
    procedure = signature_of(method, Role.LIBRARY)
    entry = entry or entry_of(method)
    if entry is None:
        return unseen(procedure, Cause.UNCATALOGUED)
    builder = Builder(len(procedure.formals))
    _Model(builder, method, entry).emit(packs)
    is_hash = entry.performed == [Kind.HASH]
    is_lazy = layout.is_named(method.return_type, *layout.LAZY_SEQUENCES)
    procedure = builder.finish(
        replace(procedure, is_lazy=is_lazy, is_locking=entry.is_locking, is_hash=is_hash)
    )
    return unseen(procedure, entry.cause) if entry.cause else procedure


class _Model:
    def __init__(self, builder: Builder, method: Method, entry: Entry) -> None:
        self._builder = builder
        self._method = method
        self._entry = entry
        self._flows = Flows(builder)
        self._operands = tuple(_operands_of(method))
        self._is_constructor = method.kind is MethodKind.CONSTRUCTOR
        self._attaches_to_receiver = not method.is_static and method.return_type is None
        self._is_subscription = method.name.startswith(("add_", "remove_"))
        self._has_culture = any(
            layout.is_named(each.type, *CULTURES, "System.StringComparison")
            for each in method.parameters
        )

    def emit(self, packs: PackSet | None) -> None:
        entry, builder = self._entry, self._builder
        for effect in entry.performed:
            builder.perform(effect)
        for member in entry.heeds:
            subject = f"what {member} is given"
            builder.emit(ir.Opaque(NOTHING, Cause.REFLECTION, subject, 0, switch=member))
        if entry.cultural and not self._has_culture:
            builder.perform(Effect.READS_CULTURE)
        # Every supply must be known before anything draws on it.
        results = [self._supply(operand) for operand in self._operands]
        for operand, result in zip(self._operands, results, strict=True):
            self._call_back(operand, result)
            self._write(operand)
            if not _is_empty_hook(self._method, entry):
                self._call_overrides(operand)
                self._offer(operand)
            if operand.is_in(entry.adopts):
                self._adopt(self._value_of(operand), operand.type)
        if layout.is_query_interface(self._method.return_type):
            # Each call adds to the queries that it is given. Nothing is compared until they run.
            if "database" in entry.returns:
                builder.give_back(queries.new_query(builder, queries.DATABASE))
            return
        with builder.muting(*((Effect.READS_CULTURE,) if self._has_culture else ())):
            self._dispatch(Protocol.FORMAT, entry.formats)
        self._dispatch(Protocol.EQUATE, entry.equates)
        self._dispatch(Protocol.HASH, entry.hashes)
        self._dispatch(Protocol.COMPARE, entry.compares)
        self._reveal_hashes()
        if entry.calls and packs:
            given = [(self._value_of(operand), operand.type) for operand in self._operands]
            call_virtuals(builder, virtuals_named(packs, *entry.calls), given)
        kept_results = (
            result
            for operand, result in zip(self._operands, results, strict=True)
            if operand.is_in(entry.runs)
        )
        result = builder.union(self._result(), *kept_results)
        self._attach(self._operands[0].variable if self._attaches_to_receiver else result)
        builder.give_back(result)

    def _supply(self, operand: _Operand) -> Variable:
        """Notes what the operand supplies. For a delegate, returns where its results will be."""
        if operand.formal.is_out or (operand.formal.is_receiver and self._is_constructor):
            return NOTHING
        if operand.formal.is_receiver and self._entry.makes:
            for parameter in self._method.owner.definition.type_parameters:
                is_made = parameter.name in self._entry.makes
                self._flows.supply(self._builder.new(ir.ANY_OBJECT) if is_made else 0, parameter)
            return NOTHING
        if signature := self._signature_to_invoke(operand):
            result = self._builder.variable()
            if signature.return_type:
                self._flows.supply(result, signature.return_type)
            return result
        path = (ir.CONTENT,) if operand.formal.is_address else ()
        self._flows.supply(operand.variable, operand.type, path)
        if layout.is_named(operand.type, "System.Collections.IDictionary"):
            # A generic dictionary seen through the old interface keeps its values in pairs.
            self._flows.supply(operand.variable, layout.slots(operand.type)[0][1], (ir.REACHABLE,))
        return self._builder.variable() if operand.is_in(self._entry.runs) else NOTHING

    def _signature_to_invoke(self, operand: _Operand) -> Method | None:
        if operand.formal.is_receiver or operand.is_in(self._entry.keeps):
            return None
        type_ = operand.type.element if isinstance(operand.type, ArrayType) else operand.type
        return type_.delegate_signature if isinstance(type_, NamedType) else None

    def _call_back(self, operand: _Operand, result: Variable) -> None:
        """Runs the code that an operand brings with it."""
        builder, flows = self._builder, self._flows
        if signature := self._signature_to_invoke(operand):
            arguments = [
                builder.new(holding=self._argument_for(parameter.type))
                if parameter.ref_kind in (RefKind.REF, RefKind.OUT)
                else self._argument_for(parameter.type)
                for parameter in signature.parameters
            ]
            many = isinstance(operand.type, ArrayType)
            delegate = builder.load(operand.variable) if many else operand.variable
            with self._forking(operand):
                builder.invoke(result, delegate, *arguments)
            if layout.is_sequence_interface(signature.return_type):
                builder.call_by_type(Protocol.ENUMERATE.value, result)
        elif operand.is_in(self._entry.runs):
            state = builder.union(builder.load(operand.variable, links.STATE), self._state())
            with self._forking(operand):
                builder.invoke(result, operand.variable, state)
        elif operand.formal.is_receiver or operand.is_in(self._entry.keeps):
            return
        elif layout.is_sequence_interface(operand.type):
            builder.call_by_type(Protocol.ENUMERATE.value, operand.variable)
        elif isinstance(operand.type, NamedType) and layout.is_named(operand.type, *COMPARERS):
            for member in operand.type.definition.all_members:
                assert isinstance(member, Method)
                compared = flows.produce(member.as_member_of(operand.type).parameters[0].type)
                with builder.muting(Effect.NONDETERMINISTIC):
                    builder.call_by_type(member.key, operand.variable, compared, compared)

    def _argument_for(self, type_: Type) -> Variable:
        """What a delegate that the member is given may be called with."""
        builder, method = self._builder, self._method
        value = self._flows.produce(type_)
        parameters = (*method.owner.definition.type_parameters, *method.type_parameters)
        if any(
            layout.mentions(type_, parameter) and not self._flows.is_supplied(parameter)
            for parameter in parameters
        ):
            # The delegate is kept, for values that some later call brings.
            return builder.union(value, builder.foreign(Cause.UNCATALOGUED, name_of(method.key)))
        if isinstance(type_, NamedType) and not (type_.is_value_type or layout.is_object(type_)):
            builder.link(value, _HELD, self._state())
            if value != NOTHING and (not type_.is_open or type_ == method.owner):
                return builder.union(value, *self._aliases_of_receiver())
        return value

    def _forking(self, operand: _Operand) -> AbstractContextManager[None]:
        if not operand.is_in(self._entry.forks):
            return nullcontext()
        self._builder.link(state := self._state(), links.CONCURRENT, state)
        return self._builder.muting(links.CONCURRENT)

    def _state(self) -> Variable:
        """The arguments of type `object`, which a delegate that is kept will be called with."""
        given = (operand for operand in self._operands if not operand.formal.is_receiver)
        return self._builder.union(
            *(operand.variable for operand in given if layout.is_object(operand.type))
        )

    def _attach(self, holder: Variable) -> None:
        """Ties the result, or else the receiver, to the operands that it goes on using."""
        builder, entry = self._builder, self._entry
        wrapped = entry.wraps
        if self._is_constructor and not layout.is_view(self._method.owner):
            # A subclass's constructor has no use for what that of its base returns.
            wrapped += entry.returns
        fields = (
            (entry.holds, _HELD),
            (entry.buffers, links.BUFFER),
            (wrapped, links.WRAPPED),
            (entry.owns, links.OWNED),
            (entry.notifies, links.LISTENERS),
        )
        for operand in self._operands:
            for names, field in fields:
                if operand.is_in(names):
                    builder.link(holder, field, self._value_of(operand))
            if operand.is_in(wrapped) and layout.is_sink(operand.type):
                builder.link(holder, links.BUFFER, builder.load(operand.variable, links.BUFFER))

    def _subscribe(self, receiver: Variable) -> None:
        """Changes the list of handlers and not the object itself, which would run them."""
        builder = self._builder
        builder.store(builder.load(receiver, links.SUBSCRIPTIONS))
        for operand in self._operands[1:]:
            if operand.formal.is_delegate and not self._method.name.startswith("remove_"):
                subscription = builder.new()
                builder.link(subscription, ir.KEPT, operand.variable)
                builder.link(receiver, links.SUBSCRIPTIONS, subscription)

    def _call_overrides(self, operand: _Operand) -> None:
        """A class that invites overriding calls its own virtual members, but does not say which."""
        is_accessor = self._method.associated is not None
        if not _invites_overrides(operand.type) or self._is_constructor:
            return
        if operand.is_in(self._entry.writes) and not operand.is_in(self._entry.changes):
            others = (each for each in self._operands if not each.formal.is_receiver)
            given = self._builder.union(
                *(self._value_of(each) for each in others if each.type.is_open)
            )
            self._builder.call_by_type(Protocol.REACT.value, operand.variable, given, given, given)
        elif operand.formal.is_receiver and not is_accessor:
            self._builder.call_by_type(Protocol.CONSULT.value, operand.variable)

    def _offer(self, operand: _Operand) -> None:
        """Whatever has an object as a type with virtual members may call them, now or later."""
        method, type_ = self._method, operand.type
        if operand.formal.is_out or operand.is_in(self._entry.reads):
            return
        if operand.formal.is_receiver and (self._is_constructor or method.is_abstract):
            return
        others = (other for other in self._operands if not other.formal.is_receiver)
        given = [other for other in others if isinstance(other.type, TypeParameter)]
        if operand.is_in(self._entry.converts):
            type_ = core.well_known("System.IConvertible")
        for path, served in served_within(type_, is_receiver=operand.formal.is_receiver):
            value = reduce(self._builder.load, path, self._value_of(operand))
            values = self._builder.union(*(other.variable for other in given))
            self._builder.call_by_type(ir.SERVING + served.definition.key, value, values)

    def _call_disposers(self, receiver: Variable) -> None:
        """A class's `Dispose()` leaves the work to virtual members, which a subclass overrides."""
        method, virtual = self._method, ir.Dispatch.VIRTUAL
        if method.parameters or method.owner.definition.is_sealed:
            return
        owner = layout.type_ref(method.owner)
        for disposer in _disposers_of(method):
            arguments = (receiver, *(NOTHING for _ in disposer.parameters))
            self._builder.emit(
                ir.Call(NOTHING, disposer.key, arguments, 0, dispatch=virtual, receiver_type=owner)
            )

    def _write(self, operand: _Operand) -> None:
        builder, entry, variable = self._builder, self._entry, operand.variable
        if operand.is_in(entry.disposes):
            builder.store(variable, write=ir.Write.DISPOSE)
            if operand.formal.is_receiver:
                self._call_disposers(variable)
        by_default = operand.ref_kind in (RefKind.REF, RefKind.OUT) or (
            layout.is_named(operand.type, *_WRITABLE_VIEWS) and not operand.formal.is_receiver
        )
        initialised = operand.formal.is_receiver and self._is_constructor
        if not (
            initialised
            or operand.is_in(entry.writes)
            or (by_default and not operand.is_in(entry.reads))
        ):
            return
        if operand.formal.is_address:
            stored = self._flows.produce(operand.type, apart_from=variable)
            if operand.formal.is_out and layout.is_view(operand.type):
                stored = builder.union(stored, *self._viewed())
            if operand.formal.is_out and _is_untyped_reference(operand.type):
                stored = builder.union(stored, *self._aliases_of_receiver())
            if operand.formal.is_out and isinstance(operand.type, TypeParameter):
                sources = (given for given in self._operands if given.is_in(entry.returns))
                stored = builder.union(stored, *map(self._value_of, sources))
            if operand.formal.is_receiver:
                self._hold_arguments(stored)
            builder.store(variable, source=stored)
            return
        if operand.formal.is_receiver and self._is_subscription:
            self._subscribe(variable)
            return
        builder.store(variable)
        is_consumed = operand.is_in(entry.consumes)
        if layout.is_sink(operand.type) and not (initialised or is_consumed):
            builder.store(builder.load(variable, links.BUFFER))
        elif is_consumed and layout.is_named(operand.type, "System.Net.Http.HttpContent"):
            builder.store(builder.load(variable, links.OWNED))  # The parts of a multipart content.
        self._flows.fill(variable, operand.type, apart_from=variable)
        if operand.formal.is_receiver:
            self._hold_arguments(variable)
        elif isinstance(operand.type, ArrayType) and _is_untyped_reference(operand.type.element):
            builder.link(variable, ir.CONTENT, builder.union(*self._aliases_of_receiver()[1:]))

    def _viewed(self) -> list[Variable]:
        """The storage that a view which the member hands out may show."""
        if not self._method.is_static:
            return [self._value_of(self._operands[0])]
        given = (operand for operand in self._operands if not operand.formal.is_out)
        return [
            self._view_of(operand)
            for operand in given
            if layout.is_view(operand.type)
            or isinstance(operand.type, ArrayType)
            or layout.is_named(operand.type, "System.String")
        ]

    def _adopt(self, value: Variable, type_: Type, depth: int = 2) -> None:
        builder = self._builder
        is_container = isinstance(type_, ArrayType) or layout.is_sequence_interface(type_)
        if depth and (is_container or type_.is_value_type):
            for field, held in layout.slots(type_):
                self._adopt(builder.load(value, field), held, depth - 1)
        elif layout.holds_references(type_):
            builder.store(value)
            if _has_events(self._method.owner):  # A node's events bubble up to its parent.
                builder.link(value, links.LISTENERS, self._operands[0].variable)
            if layout.is_named(type_, "System.Object", "System.Array"):  # It may hold nodes.
                builder.store(builder.load(value))

    def _hold_arguments(self, holder: Variable) -> None:
        """An object may keep what it is given, even where no type parameter says so."""
        for operand in self._operands:
            if operand.formal.is_receiver or operand.formal.is_address:
                continue
            if operand.formal.is_delegate and operand.is_in(self._entry.keeps):
                self._builder.link(holder, ir.KEPT, operand.variable)
                self._builder.link(holder, links.STATE, self._state())
            elif self._may_keep(operand) and not operand.is_in(self._entry.formats):
                is_typed = self._method.owner.arguments or self._method.type_parameters
                self._builder.link(holder, _HELD if is_typed else ir.CONTENT, operand.variable)

    def _may_keep(self, operand: _Operand) -> bool:
        """A method copies from the buffer that it is given, but a new object may go on using it."""
        type_, method = operand.type, self._method
        if type_.is_open or operand.is_in(self._entry.buffers):
            return False
        if isinstance(type_, ArrayType) and layout.holds_references(type_.element):
            return True
        if isinstance(type_, ArrayType) or layout.is_named(type_, *_LASTING_VIEWS):
            return self._is_constructor or method.kind is MethodKind.SETTER
        if layout.is_view(type_):  # Only a ref struct can keep a span.
            return self._is_constructor and method.owner.is_value_type
        return _is_plain_object(type_)

    def _dispatch(self, protocol: Protocol, names: tuple[str, ...]) -> None:
        method = self._method
        for parameter in (*method.owner.definition.type_parameters, *method.type_parameters):
            if parameter.name in names:
                self._dispatch_on(protocol, self._flows.produce(parameter), parameter)
        for operand in self._operands:
            if not operand.is_in(names):
                continue
            value = self._value_of(operand)
            if protocol is Protocol.FORMAT and layout.is_named(
                operand.type, layout.FORMATTABLE_STRING
            ):
                # The culture is the member's own affair, as `Invariant` shows.
                with self._builder.muting(Effect.READS_CULTURE):
                    self._builder.call_by_type(protocol.value, self._builder.load(value))
            else:
                self._dispatch_on(protocol, value, operand.type)

    def _reveal_hashes(self) -> None:
        """Asks whether a key's hash is per process. No key is hashed again, so none is passed."""
        builder = self._builder
        for parameter in self._method.owner.definition.type_parameters:
            if parameter.name in self._entry.scatters:
                key = builder.union(builder.new(), builder.type_token(layout.type_ref(parameter)))
                with builder.muting(*(set(Effect) - {Effect.NONDETERMINISTIC})):
                    builder.call_by_type(Protocol.HASH.value, key)

    def _dispatch_on(
        self, protocol: Protocol, value: Variable, type_: Type, depth: int = 2
    ) -> None:
        builder = self._builder
        if depth and layout.holds_references(type_) and (slots := layout.slots(type_)):
            for field, held in slots:
                self._dispatch_on(protocol, builder.load(value, field), held, depth - 1)
        elif layout.is_object(type_) or isinstance(type_, TypeParameter):
            is_binary = protocol in (Protocol.EQUATE, Protocol.COMPARE)
            others = builder.union(value, self._flows.produce(type_)) if is_binary else value
            if isinstance(type_, TypeParameter):
                value = builder.union(value, builder.type_token(layout.type_ref(type_)))
            builder.call_by_type(protocol.value, value, others)

    def _value_of(self, operand: _Operand) -> Variable:
        variable = operand.variable
        return self._builder.load(variable) if operand.formal.is_address else variable

    def _result(self) -> Variable:
        builder, method, returns = self._builder, self._method, self._entry.returns
        type_ = method.return_type
        named = [each for each in self._operands if each.is_in(returns)]
        if named:
            return builder.union(*map(self._view_of, named), *self._parts_returned())
        if type_ is None or not (method.returns_ref or layout.holds_references(type_)):
            return NOTHING
        if self._entry.handlers:
            return NOTHING  # The response is the handlers'.
        if "unknown" in returns:
            return builder.foreign(Cause.UNCATALOGUED, name_of(method.key))
        is_fresh = "fresh" in returns
        if "static" in returns or (
            method.is_static and method.kind is MethodKind.GETTER and not is_fresh
        ):
            return builder.static(method.key)
        if method.returns_ref:
            if is_fresh:
                return builder.new()
            # A dictionary's elements are pairs, but its references are to their values.
            slot = builder.new(holding=self._flows.produce(type_))
            return builder.union(self._operands[0].variable, slot)
        if isinstance(type_, PointerType) and not is_fresh:
            return builder.foreign(Cause.POINTER, name_of(method.key))
        if isinstance(type_, TypeParameter) or layout.is_object(type_):
            return self._untyped_result(type_, is_fresh)
        made = self._flows.produce(type_)
        self._hold_arguments(made)
        if method.is_static and layout.is_view(type_) and not is_fresh:
            return builder.union(made, *self._viewed())
        if is_fresh or not _can_be_part(type_):
            return made
        parts = self._aliases_of_receiver()
        return builder.union(made, *(parts[:1] if type_.is_open else parts))

    def _parts_returned(self) -> tuple[Variable, ...]:
        """In a pack, `returns this` with a result of another type means any part of the object."""
        method, type_ = self._method, self._method.return_type
        is_part = "this" in self._entry.returns and type_ not in (None, *lineage(method.owner))
        is_packed = bool(method.owner.definition.assembly)
        if not (is_part and is_packed and layout.holds_references(type_)) or method.is_static:
            return ()
        parts = self._builder.union(*self._aliases_of_receiver())
        return (self._builder.new(holding=parts) if _is_made_by(method.owner, type_) else parts,)

    def _view_of(self, operand: _Operand) -> Variable:
        type_ = self._method.owner if self._is_constructor else self._method.return_type
        if type(type_) is ArrayType and type_.element in lineage(operand.type):
            return self._builder.new(holding=operand.variable)  # As a delegate lists its parts.
        if operand.formal.is_address:
            wants_address = self._method.returns_ref or layout.is_view(type_)
            return operand.variable if wants_address else self._value_of(operand)
        if self._method.returns_ref and not layout.is_view(operand.type):
            self._builder.link(operand.variable, ir.CONTENT, self._flows.produce(type_))
        is_storage = self._method.returns_ref or layout.is_view(type_) or type(type_) is ArrayType
        is_uncovered = is_storage and _is_immutable(operand.type)
        is_tracked = layout.holds_references(operand.type) or not layout.holds_references(type_)
        if is_tracked and not is_uncovered:
            return operand.variable
        # An immutable value may have no variable, so nobody can tell whose storage this is.
        hidden = self._builder.foreign(Cause.POINTER, name_of(self._method.key))
        return self._builder.union(operand.variable, hidden)

    def _untyped_result(self, type_: Type, is_fresh: bool) -> Variable:
        builder = self._builder
        if is_fresh and not self._method.is_static and layout.is_object(type_):
            clone = builder.new(ir.ANY_OBJECT)
            builder.link(clone, ir.ORIGINAL, self._operands[0].variable)
            return clone
        drawn = self._flows.produce(type_)
        if self._flows.is_supplied(type_):
            return drawn
        if drawn != NOTHING and not self._method.is_static:
            return builder.union(drawn, builder.load(self._value_of(self._operands[0]), _HELD))
        parts = self._aliases_of_receiver()
        # An immutable value may have no variable, so nobody can tell what it was given to hold.
        if parts and layout.is_object(type_) and not _is_immutable(self._method.owner):
            return builder.union(*parts)
        hidden = builder.foreign(Cause.UNCATALOGUED, name_of(self._method.key))
        return builder.union(drawn, hidden, *(parts if layout.is_object(type_) else ()))

    def _aliases_of_receiver(self) -> tuple[Variable, ...]:
        """What a part of the receiver may be: the receiver itself, or anything that it holds."""
        if self._method.is_static:
            return ()
        receiver = self._value_of(self._operands[0])
        parts = self._builder.load(receiver, ir.REACHABLE)
        if self._entry.cause:  # The solver does not search deeply on behalf of unseen code.
            parts = self._builder.union(parts, self._builder.load(receiver, _HELD))
        return receiver, parts


def _operands_of(method: Method) -> Iterator[_Operand]:
    formals = formals_of(method)
    first = 0 if method.is_static else 1
    if first:
        yield _Operand(0, formals[0], method.owner, ("this",))
    for position, parameter in enumerate(method.parameters):
        index, names = first + position, (parameter.name, f"${position}", "arguments")
        yield _Operand(index, formals[index], parameter.type, names, parameter.ref_kind)


def _is_empty_hook(method: Method, entry: Entry) -> bool:
    """A pack's virtual method that has no result and no effect exists only to be overridden."""
    is_hook = method.is_overridable and not method.is_abstract and method.return_type is None
    return is_hook and isinstance(method.owner.definition, PackType) and entry == Entry()


def _invites_overrides(type_: Type) -> bool:
    if not isinstance(type_, NamedType) or type_.definition.is_sealed:
        return False
    classes = (each for each in lineage(type_) if not each.definition.is_interface)
    members = (
        m for each in classes if not layout.is_object(each) for m in each.definition.all_members
    )
    return any(each.is_overridable and not each.is_override for each in members)


def _disposers_of(method: Method) -> Iterator[Method]:
    """`Dispose(bool)` and, unless that is the method itself, `Close()`."""
    for base in lineage(method.owner):
        for member in () if base.definition.is_interface else base.definition.all_members:
            if isinstance(member, Method) and member.is_overridable and not member.is_override:
                shape = (member.name, len(member.parameters))
                is_close = shape == ("Close", 0) and method.name != "Close"
                if (is_close or shape == ("Dispose", 1)) and entry_of(member):
                    yield member


def _is_made_by(owner: NamedType, part: Type | None) -> bool:
    """Whether a part is of a sealed class that nobody else can make, or hand to its owner."""
    if not (isinstance(part, NamedType) and part.definition.is_sealed):
        return False
    members = (member for base in lineage(owner) for member in base.definition.all_members)
    methods = (member for member in members if isinstance(member, Method))
    is_taken = any(parameter.type == part for method in methods for parameter in method.parameters)
    return not (is_taken or part.definition.members(CONSTRUCTOR))


def _is_immutable(type_: Type) -> bool:
    return isinstance(type_, NamedType) and layout.has_trait(type_.definition, "immutable")


def _has_events(type_: NamedType) -> bool:
    members = (member for base in lineage(type_) for member in base.definition.all_members)
    return any(member.name.startswith("add_") for member in members)


def _is_untyped_reference(type_: Type) -> bool:
    """Whether it leads to something mutable, and no type parameter says where that comes from."""
    return not type_.is_open and layout.holds_references(type_)


def _is_plain_object(type_: Type) -> bool:
    """Whether it is mutable, and of a type whose flow the signature does not already tell."""
    return (
        isinstance(type_, NamedType)
        and not type_.is_open
        and layout.holds_references(type_)
        and not (layout.is_view(type_) or layout.is_delegate(type_))
        and not layout.is_named(type_, *CULTURES, *COMPARERS)
    )


def _can_be_part(type_: Type) -> bool:
    """A generic struct, an enumerator or a read-only sequence offers no way to write its owner."""
    if type_.is_value_type and type_.is_open and not layout.is_view(type_):
        return False
    read_only = layout.is_named(type_, "System.Collections.Generic.IEnumerable`1") and type_.is_open
    return not (read_only or layout.is_enumerator(type_))
