"""Turns the C# in a pack into the records that an assembly's metadata would give.

A method's `row` is the number of its line, which leads back to the clauses there.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Final, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from purity._csharp.library.packs.format import Declaration, Section, Signature
from purity._csharp.library.packs.text import Line
from purity._csharp.metadata import records
from purity._csharp.metadata.records import MethodRecord, Named, ParameterRecord, TypeReference
from purity._csharp.symbols import operators
from purity._csharp.symbols.core import KEYWORD_TYPES
from purity._csharp.symbols.members import CONSTRUCTOR
from purity._csharp.symbols.namespaces import qualify
from purity._csharp.symbols.types import name_with_arity
from purity._csharp.syntax import declarations, tree
from purity._csharp.syntax.parser import parse

_ASYNC_TWIN: Final = "+async "
_USINGS: Final = (
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Linq.Expressions",
    "System.Threading",
    "System.Threading.Tasks",
)
_ROOTS: Final = {
    "class": "System.Object",
    "struct": "System.ValueType",
    "enum": "System.Enum",
    "delegate": "System.MulticastDelegate",
}
_PASSINGS: Final[tuple[records.Passing, ...]] = ("ref", "out", "in")
_TASK: Final = "System.Threading.Tasks.Task"
_TOKEN: Final = ParameterRecord(
    "cancellationToken", Named("System.Threading.CancellationToken"), is_optional=True
)
_EXTENSION: Final = r"(\w+)\s*(?:<[^()<>]*>)?\s*\(\s*this\s"

_Member = MethodRecord | records.PropertyRecord | records.FieldRecord | records.EventRecord


class Names(Struct, frozen=True):
    """Resolves the names of types as one line of a pack means them."""

    kind_of: Callable[[str], str | None]
    """Given a full name, says `class`, `struct` and so on, if there is such a type."""
    namespaces: tuple[str, ...]
    line: Line
    of_type: tuple[str, ...] = ()
    of_method: tuple[str, ...] = ()

    def type(self, syntax: tree.Expression | None) -> TypeReference:
        match syntax:
            case tree.PredefinedType() if syntax.keyword != "void":
                return Named(KEYWORD_TYPES[syntax.keyword])
            case tree.ArrayType():
                return records.Array(self.type(syntax.element), syntax.rank)
            case tree.NullableType():
                element = self.type(syntax.element)
                is_value = self.kind(element) in ("struct", "enum")
                return Named("System.Nullable`1", (element,)) if is_value else element
            case tree.TupleType():
                elements = tuple(map(self.type, syntax.elements))
                return Named(f"System.ValueTuple`{len(elements)}", elements, syntax.names)
            case tree.Name():
                return self._named(syntax)
        raise self.line.error("a pack cannot name this kind of type")

    def result(self, syntax: tree.Expression | None) -> TypeReference | None:
        is_void = isinstance(syntax, tree.PredefinedType) and syntax.keyword == "void"
        return None if syntax is None or is_void else self.type(syntax)

    def kind(self, reference: TypeReference) -> str | None:
        return self.kind_of(reference.name) if isinstance(reference, Named) else None

    def _named(self, syntax: tree.Name) -> TypeReference:
        parts: list[tree.Name] = [syntax]
        while isinstance(parts[0].qualifier, tree.Name):
            parts.insert(0, parts[0].qualifier)
        name = ".".join(name_with_arity(p.identifier, len(p.type_arguments)) for p in parts)
        if name in self.of_method:
            return records.Variable(self.of_method.index(name), of_method=True)
        if name in self.of_type:
            return records.Variable(self.of_type.index(name))
        if name == "dynamic":
            return records.Dynamic()
        arguments = tuple(self.type(argument) for p in parts for argument in p.type_arguments)
        for namespace in (*self.namespaces, *_USINGS, ""):
            if self.kind_of(full_name := qualify(namespace, name)):
                return Named(full_name, arguments)
        raise self.line.error(
            f"no type {name}; declare it, or add its namespace to 'using' or its pack to 'needs'"
        )


def parse_type(text: str, line: Line) -> tree.Expression:
    (field,) = _parse_members("class C", f"{text} field;", line).members
    if not isinstance(field, declarations.FieldDeclaration):
        raise line.error(f"{text!r} is not a type")
    return field.type


def extension_names(section: Section) -> Iterator[str]:
    """Finds them without parsing, since binding asks every library for them."""
    for signature in section.signatures.values() if section.may_extend else ():
        for text in signature.texts:
            if found := re.search(_EXTENSION, text):
                yield found[1]
                if text.startswith(_ASYNC_TWIN):
                    yield f"{found[1]}Async"


def type_record(
    declaration: Declaration, section: Section, kind_of: Callable[[str], str | None]
) -> records.TypeRecord:
    full_name, kind, header = declaration.full_name, declaration.kind, section.header
    declared = section.pack.declared
    syntax = _parse_members(declaration.text, None if kind == "delegate" else "", header)
    around = [full_name]
    while "." in around[-1]:
        around.append(around[-1].rpartition(".")[0])
    outer = around[1] if around[1:] and around[1] in declared else None
    own = tuple(parameter.name for parameter in syntax.type_parameters)
    names = Names(kind_of, (*around, *section.pack.usings), header, own)
    bases = [names.type(base) for base in syntax.bases] if kind != "enum" else []
    interfaces = tuple(base for base in bases if names.kind(base) == "interface")
    root = Named(_ROOTS[kind]) if kind in _ROOTS else None
    members = list(_members(syntax, section, names, full_name))
    return records.TypeRecord(
        full_name,
        next((name for name in around[1:] if name not in declared), ""),
        syntax.name,
        cast("records.Kind", kind),
        outer,
        type_parameters=_type_parameters(syntax.type_parameters, names),
        base_type=next((base for base in bases if base not in interfaces), root),
        interfaces=interfaces,
        is_sealed=kind not in ("class", "interface") or _has(syntax, "sealed", "static"),
        is_abstract=kind == "interface" or _has(syntax, "abstract"),
        is_static=_has(syntax, "static"),
        is_readonly=_has(syntax, "readonly"),
        is_ref=_has(syntax, "ref"),
        enum_underlying_type=Named("System.Int32") if kind == "enum" else None,
        nested_types=tuple(name for name in declared if name.rpartition(".")[0] == full_name),
        fields=tuple(member for member in members if isinstance(member, records.FieldRecord)),
        methods=tuple(member for member in members if isinstance(member, MethodRecord)),
        properties=tuple(m for m in members if isinstance(m, records.PropertyRecord)),
        events=tuple(member for member in members if isinstance(member, records.EventRecord)),
    )


def _parse_members(header: str, member: str | None, line: Line) -> declarations.TypeDeclaration:
    unit = parse(f"{header};" if member is None else f"{header} {{ {member} }}", frozenset())
    match unit.members:
        case [declarations.TypeDeclaration() as found] if not unit.problems:
            if len(found.members) == bool(member):
                return found
    raise line.error(f"not one declaration in C#: {(member or header).rstrip(';')}")


def _members(
    owner: declarations.TypeDeclaration, section: Section, names: Names, full_name: str
) -> Iterator[_Member]:
    if owner.kind == "enum":
        for value, name in enumerate(section.enum_members, start=1):
            yield records.FieldRecord(
                name, Named(full_name), is_static=True, is_const=True, value=value
            )
    elif owner.kind == "delegate":
        parameters = _parameters(owner.parameters or (), names)
        yield MethodRecord("Invoke", names.result(owner.returns), parameters, is_virtual=True)
    else:
        for signature in section.signatures.values():
            yield from _declared_by(signature, owner, replace(names, line=signature.line))


def _declared_by(
    signature: Signature, owner: declarations.TypeDeclaration, names: Names
) -> Iterator[_Member]:
    for text in signature.texts:
        code = text.removeprefix(_ASYNC_TWIN).replace("#ctor", owner.name)
        code += "" if code.endswith("}") else ";"
        (syntax,) = _parse_members(f"class {owner.name}", code, signature.line).members
        member = _member(syntax, _blank_method(syntax, owner, signature.line), names)
        yield member
        if text.startswith(_ASYNC_TWIN) and isinstance(member, MethodRecord):
            yield _async_twin(member)


def _blank_method(
    syntax: declarations.Declaration, owner: declarations.TypeDeclaration, line: Line
) -> MethodRecord:
    """Has what the modifiers say, for a method or an accessor to complete."""
    is_static = _has(syntax, "static", "const") or _has(owner, "static")
    is_abstract = _has(syntax, "abstract") or (owner.kind == "interface" and not is_static)
    return MethodRecord(
        syntax.name,
        access="protected" if _has(syntax, "protected") else "public",
        is_static=is_static,
        is_virtual=_has(syntax, "virtual"),
        is_abstract=is_abstract,
        is_override=_has(syntax, "override"),
        row=line.number,
    )


def _member(syntax: declarations.Member, blank: MethodRecord, names: Names) -> _Member:
    match syntax:
        case declarations.MethodDeclaration():
            return _method(syntax, blank, names)
        case declarations.PropertyDeclaration(kind="property" | "indexer"):
            return _property(syntax, blank, names)
        case declarations.FieldDeclaration(is_event=True):
            handler = (ParameterRecord("value", names.type(syntax.type)),)
            adder, remover = (
                replace(blank, name=f"{verb}_{syntax.name}", parameters=handler, is_special=True)
                for verb in ("add", "remove")
            )
            return records.EventRecord(syntax.name, adder, remover)
        case declarations.FieldDeclaration():
            return records.FieldRecord(
                syntax.name,
                names.type(syntax.type),
                blank.access,
                is_static=blank.is_static,
                is_readonly=_has(syntax, "readonly"),
                is_const=_has(syntax, "const"),
            )
    raise names.line.error("expected a method, a constructor, a property, an event or a field")


def _method(
    syntax: declarations.MethodDeclaration, blank: MethodRecord, names: Names
) -> MethodRecord:
    names = replace(names, of_method=tuple(p.name for p in syntax.type_parameters))
    name, parameters = syntax.name, syntax.parameters
    if syntax.kind == "constructor":
        name = CONSTRUCTOR
    elif syntax.kind == "conversion":
        name = f"op_{name.title()}"
    elif syntax.kind == "operator":
        name = (operators.UNARY if len(parameters) == 1 else operators.BINARY).get(name, name)
    return replace(
        blank,
        name=name,
        returns=names.result(syntax.returns),
        parameters=_parameters(parameters, names),
        type_parameters=_type_parameters(syntax.type_parameters, names),
        is_static=blank.is_static or syntax.kind in ("operator", "conversion"),
        is_special=syntax.kind != "method",
        is_extension=bool(parameters) and "this" in parameters[0].modifiers,
    )


def _async_twin(method: MethodRecord) -> MethodRecord:
    parameters = method.parameters
    is_complete = any(p.is_params or p.type == _TOKEN.type for p in parameters)
    return replace(
        method,
        name=f"{method.name}Async",
        returns=Named(f"{_TASK}`1", (method.returns,)) if method.returns else Named(_TASK),
        parameters=parameters if is_complete else (*parameters, _TOKEN),
    )


def _property(
    syntax: declarations.PropertyDeclaration, blank: MethodRecord, names: Names
) -> records.PropertyRecord:
    name = "Item" if syntax.kind == "indexer" else syntax.name
    type_, indices = names.type(syntax.type), _parameters(syntax.parameters, names)
    accessors = {accessor.name for accessor in syntax.accessors}
    blank = replace(blank, is_special=True)
    getter = replace(blank, name=f"get_{name}", returns=type_, parameters=indices)
    assigned = (*indices, ParameterRecord("value", type_))
    setter = replace(blank, name=f"set_{name}", parameters=assigned, is_init="init" in accessors)
    return records.PropertyRecord(
        name, getter if "get" in accessors else None, setter if accessors - {"get"} else None
    )


def _parameters(written: Sequence[tree.Parameter], names: Names) -> tuple[ParameterRecord, ...]:
    return tuple(
        ParameterRecord(
            parameter.name,
            names.type(parameter.type),
            next((passing for passing in _PASSINGS if passing in parameter.modifiers), "value"),
            is_params="params" in parameter.modifiers,
            is_optional=parameter.default is not None,
        )
        for parameter in written
    )


def _type_parameters(
    written: Sequence[tree.TypeParameter], names: Names
) -> tuple[records.TypeParameterRecord, ...]:
    return tuple(
        records.TypeParameterRecord(
            parameter.name,
            cast("Literal['in', 'out'] | None", parameter.variance),
            is_class="class" in parameter.constraint_keywords,
            is_struct="struct" in parameter.constraint_keywords,
            has_constructor="new" in parameter.constraint_keywords,
            constraints=tuple(map(names.type, parameter.constraint_types)),
        )
        for parameter in written
    )


def _has(syntax: declarations.Declaration, *modifiers: str) -> bool:
    return any(modifier in syntax.modifiers for modifier in modifiers)
