"""The generators that come with .NET: logging, regular expressions, interop and JSON."""

from collections.abc import Iterator
from typing import Final, TypeVar

from msgspec.structs import replace

from purity._csharp.generators.attributes.spelling import (
    attributes_named,
    identifier_in,
    last_name,
    named_argument,
    spelled,
)
from purity._csharp.generators.drafts import members_from
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    Declaration,
    Member,
    MethodDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
)

_Half = TypeVar("_Half", bound=Declaration)
_LOGGING: Final = "global::Microsoft.Extensions.Logging"
_REGEX: Final = "global::System.Text.RegularExpressions.Regex"
_JSON: Final = "global::System.Text.Json"
_TYPE_INFO: Final = f"{_JSON}.Serialization.Metadata.JsonTypeInfo"
_KEYWORD_TYPES: Final = {
    "bool": "Boolean",
    "float": "Single",
    "int": "Int32",
    "long": "Int64",
    "sbyte": "SByte",
    "short": "Int16",
    "uint": "UInt32",
    "ulong": "UInt64",
    "ushort": "UInt16",
}


def logger_message(method: Member, _: TypeDeclaration) -> Iterator[Member]:
    """It traces each value, so that it logs even where nothing is known of `ILogger`."""
    if not (isinstance(method, MethodDeclaration) and awaits_generator(method)):
        return
    loggers = [one.name for one in method.parameters if last_name(one.type) == "ILogger"]
    values = [f"@{one.name}" for one in method.parameters if one.name not in loggers]
    if not loggers:  # The real one may be inherited, or in another part of the type.
        yield from members_from(f"static {_LOGGING}.ILogger __Logger {{ get; }}", method)
    logger = f"@{loggers[0]}" if loggers else "__Logger"
    traces = (f"global::System.Diagnostics.Trace.WriteLine({one});" for one in values or ['""'])
    log = f'{logger}.Log<string>(default, default, "", null, (state, _) => state);'
    yield _with_body(method, f"{{ {log} {' '.join(traces)} }}")


def generated_regex(member: Member, _: TypeDeclaration) -> Iterator[Member]:
    if not awaits_generator(member):
        return
    holder = f"__{member.name}"
    instance = f'internal static readonly {_REGEX} Instance = new {_REGEX}("");'
    yield from members_from(f"private static class {holder} {{ {instance} }}", member)
    if isinstance(member, MethodDeclaration):
        yield _with_body(member, f"=> {holder}.Instance;")
    elif isinstance(member, PropertyDeclaration):
        yield with_accessors(member, f"get => {holder}.Instance;")


def library_import(method: Member, _: TypeDeclaration) -> Iterator[Member]:
    if isinstance(method, MethodDeclaration) and awaits_generator(method):
        yield replace(_other_half(method), modifiers=(*method.modifiers, "extern"))


def json_context(context: TypeDeclaration) -> Iterator[Member]:
    name, options = f"@{context.name}", f"{_JSON}.JsonSerializerOptions"
    members = [
        f"public static {name} Default {{ get; }} = new {name}();",
        f"public {name}() : base(null) {{ }}",
        f"public {name}({options} options) : base(options) {{ }}",
        f"protected override {options} GeneratedSerializerOptions {{ get; }}",
        f"public override {_TYPE_INFO} GetTypeInfo(global::System.Type type)"
        " => Options.GetTypeInfo(type);",
    ]
    for attribute in attributes_named(context, "JsonSerializable"):
        match attribute.arguments:
            case (tree.Argument(value=tree.TypeOf(type=type_)), *_):
                given = identifier_in(named_argument(attribute, "TypeInfoPropertyName"))
                if property_ := given or _json_name(type_):
                    members.append(f"public {_TYPE_INFO}<{spelled(type_)}> @{property_} {{ get; }}")
    yield from members_from("\n".join(members), context)


def _json_name(type_: tree.Expression) -> str:
    """`List<int[]>` is `ListInt32Array`."""
    match type_:
        case tree.Name():
            return type_.identifier + "".join(map(_json_name, type_.type_arguments))
        case tree.PredefinedType(keyword=keyword):
            return _KEYWORD_TYPES.get(keyword, keyword.capitalize())
        case tree.ArrayType(rank=rank):
            return f"{_json_name(type_.element)}Array{f'{rank}D' if rank > 1 else ''}"
        case tree.NullableType():
            return f"Nullable{_json_name(type_.element)}"
        case tree.TupleType():
            return "ValueTuple" + "".join(map(_json_name, type_.elements))
    return ""


def awaits_generator(member: Member) -> bool:
    """Whether it is the declaring half of a partial member."""
    if "partial" not in member.modifiers or "extern" in member.modifiers:
        return False
    if isinstance(member, PropertyDeclaration):
        return all(accessor.body is None for accessor in member.accessors)
    return isinstance(member, MethodDeclaration) and member.body is None


def with_accessors(property_: PropertyDeclaration, accessors: str) -> PropertyDeclaration:
    """The implementing half of a partial property."""
    (written,) = members_from(f"object P {{ {accessors} }}", property_)
    assert isinstance(written, PropertyDeclaration)
    declared = {accessor.name: accessor.modifiers for accessor in property_.accessors}
    own = (replace(one, modifiers=declared.get(one.name, ())) for one in written.accessors)
    return replace(_other_half(property_), accessors=tuple(own), initializer=None)


def _with_body(method: MethodDeclaration, body: str) -> MethodDeclaration:
    (written,) = members_from(f"object M() {body}", method)
    assert isinstance(written, MethodDeclaration)
    return replace(_other_half(method), body=written.body)


def _other_half(member: _Half) -> _Half:
    return replace(member, extent=replace(member.extent, is_generated=True), attributes=())
