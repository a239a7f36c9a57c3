"""Declares the members that the compiler adds to a type. The binder gives them their bodies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from purity._csharp.symbols import core, signatures
from purity._csharp.symbols.accessors import property_of
from purity._csharp.symbols.members import (
    CONSTRUCTOR,
    STATIC_CONSTRUCTOR,
    Event,
    Field,
    Member,
    Method,
    MethodKind,
    Parameter,
    Property,
    RefKind,
    Source,
    Synthesis,
)
from purity._csharp.symbols.parts import Part, WrittenType
from purity._csharp.symbols.scopes import ScopedSource
from purity._csharp.symbols.types import Accessibility, ArrayType, NamedType, Type, TypeKind
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    FieldDeclaration,
    PropertyDeclaration,
    TopLevelStatements,
    TypeDeclaration,
)


def add_backing_field(
    member: Property | Event, source: Source, automatic: Sequence[Method]
) -> None:
    """Gives a property or an event its storage. `automatic` are the accessors with no body."""
    is_event = isinstance(member, Event)
    member.backing_field = Field(
        name=member.name if is_event else f"<{member.name}>k__BackingField",
        owner=member.owner,
        type=member.type,
        accessibility=Accessibility.PRIVATE,
        is_static=member.is_static,
        is_event=is_event,
        associated=member,
        source=source,
        synthesis=Synthesis.BACKING_FIELD,
    )
    for accessor in automatic:
        accessor.synthesis = Synthesis.EVENT_ACCESSOR if is_event else Synthesis.AUTOMATIC_ACCESSOR
        accessor.is_readonly |= accessor.kind is MethodKind.GETTER and member.owner.is_value_type
    if isinstance(member, Property):
        member.is_automatic = len(automatic) == len(member.accessors)
        is_settable = member.setter is not None and not member.setter.is_init
        member.backing_field.is_readonly = member.is_automatic and not is_settable


def synthesised_members(definition: WrittenType) -> list[Member]:
    headed = (part for part in definition.parts if part.syntax.parameters is not None)
    maker = _Maker(definition, next(headed, definition.parts[0]))
    if definition.kind is TypeKind.DELEGATE:
        return [_delegate_invoke(maker)]
    members: list[Member] = [*_constructors(maker)]
    if definition.is_record:
        members += (*_record_properties(maker), *_record_methods(maker))
    else:
        members += _captured_parameters(maker)
    if definition.top_level_statements:
        members.append(_entry_point(definition, *definition.top_level_statements))
    return members


class _Maker:
    """Makes members at the part of a type that has its parameter list, or else at its first."""

    def __init__(self, definition: WrittenType, part: Part) -> None:
        self.definition = definition
        self.part = part
        self.parameters = signatures.read_parameters(part.scope, part.syntax.parameters or ())
        self.source = ScopedSource(part.file, part.syntax.span, part.syntax, scope=part.scope)
        base = definition.base_type
        self.base_record = base if base and base.definition.is_record else None

    def positional(self) -> Iterator[tuple[Parameter, Source]]:
        for parameter, syntax in zip(
            self.parameters, self.part.syntax.parameters or (), strict=False
        ):
            yield (
                parameter,
                ScopedSource(self.part.file, syntax.span, syntax, scope=self.part.scope),
            )

    def method(
        self,
        synthesis: Synthesis | None,
        name: str,
        parameters: Iterable[Parameter] = (),
        returns: Type | None = None,
        **traits: Any,
    ) -> Method:
        return Method(
            name=name,
            owner=self.definition.type,
            parameters=tuple(parameters),
            return_type=returns,
            synthesis=synthesis,
            **{"source": self.source, **traits},
        )

    def constructor(
        self, synthesis: Synthesis, parameters: Iterable[Parameter], *, is_protected: bool
    ) -> Method:
        access = Accessibility.PROTECTED if is_protected else Accessibility.PUBLIC
        kind = MethodKind.CONSTRUCTOR
        return self.method(synthesis, CONSTRUCTOR, parameters, kind=kind, accessibility=access)

    def unless_written(self, candidates: Iterable[Method]) -> Iterator[Method]:
        for candidate in candidates:
            if all(each.id != candidate.id for each in self.definition.written(candidate.name)):
                yield candidate

    def is_taken(self, name: str) -> bool:
        return any(each.is_nameable for each in self.definition.written(name))

    @property
    def record_dispatch(self) -> dict[str, Any]:
        """For the members that a root record introduces and each derived record overrides."""
        is_derived = self.base_record is not None
        return {
            "is_override": is_derived,
            "is_virtual": not (is_derived or self.definition.is_sealed),
        }


def _delegate_invoke(maker: _Maker) -> Method:
    returns = maker.part.syntax.returns
    return maker.method(
        Synthesis.DELEGATE_MEMBER,
        "Invoke",
        maker.parameters,
        maker.part.scope.resolve_return_type(returns),
        kind=MethodKind.DELEGATE_INVOKE,
        returns_ref=isinstance(returns, tree.RefType),
        returns_readonly_ref=isinstance(returns, tree.RefType) and returns.is_readonly,
    )


def _constructors(maker: _Maker) -> Iterator[Method]:
    definition = maker.definition
    is_class = definition.kind is TypeKind.CLASS
    written = {member.id for member in definition.written(CONSTRUCTOR)}
    if is_class and definition.is_record:
        original = Parameter("original", definition.type)
        copy = maker.constructor(Synthesis.RECORD_COPY_CONSTRUCTOR, [original], is_protected=True)
        yield from maker.unless_written([copy])
        written.discard(copy.id)
    is_protected = definition.is_abstract
    if maker.part.syntax.parameters is not None:
        primary = Synthesis.PRIMARY_CONSTRUCTOR
        constructor = maker.constructor(primary, maker.parameters, is_protected=is_protected)
        own = [one for one in maker.part.syntax.attributes if one.target == "method"]
        constructor.attributes = signatures.read_attributes(maker.part.scope, own)
        yield constructor
    elif is_class and not (written or definition.is_static):
        yield maker.constructor(Synthesis.DEFAULT_CONSTRUCTOR, (), is_protected=is_protected)
    if any(_has_static_initializer(part.syntax) for part in definition.parts):
        initializer = maker.method(
            Synthesis.STATIC_CONSTRUCTOR,
            STATIC_CONSTRUCTOR,
            kind=MethodKind.STATIC_CONSTRUCTOR,
            accessibility=Accessibility.PRIVATE,
            is_static=True,
        )
        yield from maker.unless_written([initializer])


def _has_static_initializer(syntax: TypeDeclaration) -> bool:
    return any(
        isinstance(each, (FieldDeclaration, PropertyDeclaration)) and each.initializer is not None
        for each in syntax.members
        if "static" in each.modifiers
    )


def _captured_parameters(maker: _Maker) -> Iterator[Field]:
    # Only binding can tell which parameters are captured, so each gets a field.
    for parameter, source in maker.positional():
        yield Field(
            name=f"<{parameter.name}>P",
            owner=maker.definition.type,
            type=parameter.type,
            accessibility=Accessibility.PRIVATE,
            is_readonly=maker.definition.is_readonly,
            source=source,
            synthesis=Synthesis.CAPTURED_PARAMETER,
        )


def _record_properties(maker: _Maker) -> Iterator[Property]:
    definition = maker.definition
    for parameter, source in maker.positional():
        inherited = _inherited_value(definition.base_type, parameter.name)
        if maker.is_taken(parameter.name) or (inherited and not inherited.is_abstract):
            continue
        traits: dict[str, Any] = {"source": source, "is_override": inherited is not None}
        getter = maker.method(
            None, f"get_{parameter.name}", (), parameter.type, kind=MethodKind.GETTER, **traits
        )
        setter = maker.method(
            None,
            f"set_{parameter.name}",
            [Parameter("value", parameter.type)],
            kind=MethodKind.SETTER,
            is_init=definition.is_readonly or not definition.is_value_type,
            **traits,
        )
        yield _automatic(
            property_of(parameter.name, getter, setter), source, Synthesis.RECORD_PROPERTY
        )
    if not (definition.is_value_type or maker.is_taken("EqualityContract")):
        getter = maker.method(
            None,
            "get_EqualityContract",
            returns=core.well_known("System.Type"),
            kind=MethodKind.GETTER,
            accessibility=Accessibility.PROTECTED,
            **maker.record_dispatch,
        )
        contract = property_of("EqualityContract", getter, None)
        yield _automatic(contract, maker.source, Synthesis.RECORD_EQUALITY_CONTRACT)


def _automatic(member: Property, source: Source, synthesis: Synthesis) -> Property:
    member.source, member.synthesis = source, synthesis
    add_backing_field(member, source, member.accessors)
    return member


def _inherited_value(base: NamedType | None, name: str) -> Member | None:
    while base:
        for member in base.members(name):
            if not (isinstance(member, Method) or member.accessibility is Accessibility.PRIVATE):
                return member
        base = base.base_type
    return None


def _record_methods(maker: _Maker) -> Iterator[Method]:
    record, boolean = maker.definition.type, core.keyword_type("bool")
    is_open = not maker.definition.is_sealed
    methods = [
        maker.method(
            Synthesis.RECORD_EQUALS,
            "Equals",
            [Parameter("other", record)],
            boolean,
            is_virtual=is_open,
        ),
        maker.method(
            Synthesis.RECORD_GET_HASH_CODE,
            "GetHashCode",
            (),
            core.keyword_type("int"),
            is_override=True,
        ),
        maker.method(
            Synthesis.RECORD_PRINT_MEMBERS,
            "PrintMembers",
            [Parameter("builder", core.well_known("System.Text.StringBuilder"))],
            boolean,
            accessibility=Accessibility.PROTECTED,
            **maker.record_dispatch,
        ),
    ]
    for other in filter(None, (core.keyword_type("object"), maker.base_record)):
        parameters = [Parameter("other" if other is maker.base_record else "obj", other)]
        methods.append(
            maker.method(
                Synthesis.RECORD_EQUALS_OBJECT, "Equals", parameters, boolean, is_override=True
            )
        )
    operands = (Parameter("left", record), Parameter("right", record))
    for synthesis, name in (
        (Synthesis.RECORD_EQUALITY, "op_Equality"),
        (Synthesis.RECORD_INEQUALITY, "op_Inequality"),
    ):
        methods.append(
            maker.method(
                synthesis, name, operands, boolean, kind=MethodKind.OPERATOR, is_static=True
            )
        )
    text = maker.method(
        Synthesis.RECORD_TO_STRING, "ToString", (), core.keyword_type("string"), is_override=True
    )
    if not (text.overridden and text.overridden.is_sealed):
        methods.append(text)
    if maker.parameters:
        outputs = (Parameter(each.name, each.type, RefKind.OUT) for each in maker.parameters)
        methods.append(maker.method(Synthesis.RECORD_DECONSTRUCT, "Deconstruct", outputs))
    return maker.unless_written(methods)


def _entry_point(definition: WrittenType, statements: TopLevelStatements, part: Part) -> Method:
    body = statements.body
    nodes = list(_outside_functions(tree.decode(body))) if isinstance(body, bytes) else []
    is_async = any(map(_awaits, nodes))
    has_result = any(isinstance(node, tree.Return) and node.value for node in nodes)
    result = core.keyword_type("int") if has_result else None
    if is_async:
        task = "System.Threading.Tasks.Task"
        result = core.well_known(f"{task}`1", result) if result else core.well_known(task)
    return Method(
        name="<Main>$",
        owner=definition.type,
        accessibility=Accessibility.PRIVATE,
        is_static=True,
        is_async=is_async,
        parameters=(Parameter("args", ArrayType(core.keyword_type("string"))),),
        return_type=result,
        source=ScopedSource(part.file, statements.span, statements, True, body, scope=part.scope),
        synthesis=Synthesis.TOP_LEVEL_STATEMENTS,
    )


def _outside_functions(root: tree.Node) -> Iterator[tree.Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if not isinstance(node, tree.Lambda | tree.LocalFunction):
            yield node
            pending += tree.children(node)


def _awaits(node: tree.Node) -> bool:
    match node:
        case tree.Await() | tree.ForEach(is_await=True) | tree.Using(is_await=True):
            return True
    return isinstance(node, tree.LocalDeclaration) and "await" in node.modifiers
