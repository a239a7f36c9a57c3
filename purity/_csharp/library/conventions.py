"""Finds a library member's entry in the table, and says how each method's arguments are passed."""

from purity._analysis.ir.program import Formal, Procedure, Role, name_of
from purity._base.spans import NOWHERE
from purity._csharp.library import layout
from purity._csharp.library.derived import ASPNETCORE, BASE_LIBRARY, derived_entry
from purity._csharp.library.entries import Entry
from purity._csharp.library.packs.format import Meaning
from purity._csharp.library.packs.symbols import PackType
from purity._csharp.library.table import load_table
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import (
    INDEXER,
    Field,
    Member,
    Method,
    MethodKind,
    Parameter,
    Property,
    RefKind,
)
from purity._csharp.symbols.types import (
    ArrayType,
    NamedType,
    PointerType,
    Type,
    TypeDefinition,
    TypeParameter,
)


@remembered
def entry_of(member: Method | Field) -> Entry | None:
    """The entry of a base-library member's definition. The table's wins over a derived one."""
    entry = curated_entry(member)
    if entry is not None or not isinstance(member, Method):
        return entry
    is_described = isinstance(member.owner.definition, PackType)
    return derived_entry(member.id, ASPNETCORE if is_described else BASE_LIBRARY)


@remembered
def curated_entry(member: Method | Field) -> Entry | None:
    """The table's entry for a member, or else that for the member it implements."""
    owner = member.owner.definition
    if meaning := pack_meaning(member):
        return meaning.entry
    if isinstance(member, Field):
        return load_table().entry(owner.full_name, member.name, ())
    types = [simple_name(parameter.type) for parameter in member.parameters]
    name = member.name.replace(".", "#")
    own = None if isinstance(owner, PackType) else load_table().entry(owner.full_name, name, types)
    if (own and not member.explicit_interface) or member.kind is MethodKind.CONSTRUCTOR:
        return own
    implemented = (
        candidate.definition
        for base in owner.supertypes
        if member.explicit_interface in (None, base)
        for candidate in methods_named(base, member.name)
        if candidate.is_overridable and has_same_parameters(candidate, member)
    )
    for candidate in implemented:
        if entry := curated_entry(candidate):
            return None if _describes_one_body(candidate, entry) else entry
    return None


def _describes_one_body(method: Method, entry: Entry) -> bool:
    """A pack's line for a class's own code, often an empty hook, does not cover its overrides."""
    owner = method.owner.definition
    has_body = not (owner.is_interface or method.is_abstract)
    return isinstance(owner, PackType) and has_body and entry.cause is None


def pack_meaning(member: Method | Field) -> Meaning | None:
    """A pack's own line for a member of one of its types."""
    owner = member.owner.definition
    if not isinstance(owner, PackType):
        return None
    if isinstance(member, Field):
        return owner.meaning(member, ())
    types = [simple_name(parameter.type) for parameter in member.parameters]
    return None if member.explicit_interface else owner.meaning(member, types)


def library_entry(method: Method) -> Entry | None:
    """The entry of a method as it is called, or `None` if it has code of its own."""
    return None if method.owner.definition.is_source else entry_of(method.definition)


def is_named_in(names: tuple[str, ...], method: Method, position: int) -> bool:
    """Whether a clause's names include one of the method's parameters."""
    return bool(names) and (method.parameters[position].name in names or f"${position}" in names)


def member_keyed(definition: TypeDefinition, key: str) -> Member | None:
    """A type's one member with that key. IL allows overloads that a key cannot tell apart."""
    # Decoding every member of `String` or `Enumerable` would dominate a small scan.
    name = name_of(key).rpartition(".")[2].replace("#", ".")
    likely = list(definition.members(name))
    if name.startswith(("get_", "set_")):
        for each in (*definition.members(name.partition("_")[2]), *definition.members(INDEXER)):
            likely += each.accessors if isinstance(each, Property) else ()
    found = [each for each in likely if each.key == key]
    found = found or [each for each in definition.all_members if each.key == key]
    return found[0] if len(found) == 1 else None


def methods_named(type_: NamedType, name: str) -> list[Method]:
    """The methods of a name that the type itself declares, accessors included."""
    members = type_.definition.all_members
    named = (each for each in members if each.name == name and isinstance(each, Method))
    return [each.as_member_of(type_) for each in named]


def has_same_parameters(one: Method, other: Method) -> bool:
    return [simple_name(each.type) for each in one.parameters] == [
        simple_name(each.type) for each in other.parameters
    ]


def simple_name(type_: Type | None) -> str:
    match type_:
        case NamedType():
            return type_.definition.name
        case TypeParameter():
            return type_.name
        case ArrayType():
            return f"{simple_name(type_.element)}[{',' * (type_.rank - 1)}]"
        case PointerType():
            return f"{simple_name(type_.element)}*"
    return "Void"


def signature_of(method: Method, role: Role) -> Procedure:
    """A definition's procedure, as yet without a body."""
    formals = formals_of(method)
    return Procedure(
        method.key,
        role,
        formals,
        variable_count=len(formals),
        instructions=(),
        member=method.key,
        owner=method.owner.definition.key,
        file=method.source.file if method.source else None,
        span=method.source.span if method.source else NOWHERE,
        returns_nothing=method.return_type is None and method.kind is not MethodKind.CONSTRUCTOR,
    )


@remembered
def formals_of(method: Method) -> tuple[Formal, ...]:
    """The parameters of a definition's procedure: `this`, if there is one, and the written ones."""
    written = tuple(
        Formal(
            parameter.name,
            is_address=_takes_address_of(parameter, method),
            is_out=parameter.ref_kind is RefKind.OUT,
            is_delegate=layout.is_delegate(parameter.type),
            holds_references=layout.holds_references(parameter.type),
        )
        for parameter in method.parameters
    )
    if method.is_static:
        return written
    return (Formal("this", is_receiver=True, is_address=_may_replace_this(method)), *written)


def _may_replace_this(method: Method) -> bool:
    """Only a struct's method that can change the struct needs its address."""
    owner = method.owner.definition
    if not owner.is_value_type:
        return False
    if owner.is_source:
        return not method.preserves_this
    entry = entry_of(method)
    if entry is None or "this" not in entry.writes:
        return False
    return layout.is_enumerator(method.owner) or not layout.is_view(method.owner)


def _takes_address_of(parameter: Parameter, method: Method) -> bool:
    """An `in` argument is passed as a value, except to library members that hand it back."""
    if parameter.ref_kind is not RefKind.IN:
        return parameter.ref_kind is not RefKind.VALUE
    if method.owner.definition.is_source:
        return False
    result = method.owner if method.kind is MethodKind.CONSTRUCTOR else method.return_type
    return method.returns_ref or layout.is_view(result)
