"""Writes the class of each message, and each enum."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from purity._csharp.generators.drafts import Piece
from purity._csharp.generators.protobuf.schema import Names, Statement, Type, pascal_case

_PROTOBUF: Final = "global::Google.Protobuf"
_FIELD: Final = re.compile(
    r"(?:(?P<label>optional|repeated|required) )?"
    r"(?:map < (?P<key>\w+) , (?P<value>[\w.]+) >|(?P<type>[\w.]+)) (?P<name>\w+) = (?P<number>\w+)"
)
_TAKEN_NAMES: Final = re.compile(
    "Types|Descriptor|Equals|ToString|GetHashCode|WriteTo|Clone|CalculateSize|MergeFrom"
    "|OnConstruction|Parser"
)


class _Field(NamedTuple):
    line: int
    name: str
    number: str
    type: Type
    is_collection: bool
    has_presence: bool
    oneof: str | None


def declarations(
    statements: Sequence[Statement], scope: str, names: Names, access: str
) -> Iterator[Piece]:
    for statement in statements:
        if statement.declares("message"):
            yield from _message(statement, f"{scope}.{statement.words[1]}", names, access)
        elif statement.declares("enum"):
            yield _enum(statement, access)


def _enum(enum: Statement, access: str) -> Piece:
    name = enum.words[1]
    prefix = re.compile("_*".join(("", *map(re.escape, name.replace("_", "")), "(?=[^_])")), re.I)
    values = {}
    for words in (value.words for value in enum.block or () if value.words[1:2] == ("=",)):
        own = words[0][found.end() :] if (found := prefix.match(words[0])) else words[0]
        lowered = re.sub(r"(?<=[A-Z])[A-Z]", lambda letter: letter[0].lower(), own)
        values[pascal_case(lowered)] = "".join(words[2:])
    members = ", ".join(f"{value} = {number}" for value, number in values.items())
    return Piece(f"{access} enum @{name} {{ {members} }}", enum.line)


def _message(message: Statement, scope: str, names: Names, access: str) -> Iterator[Piece]:
    name, line, block = f"@{message.words[1]}", message.line, message.block or []
    fields = list(_fields(block, message.words[1], scope, names, None))
    yield Piece(f"{access} sealed partial class {name} : {_PROTOBUF}.IMessage<{name}> {{", line)
    yield Piece(_common_members(name, fields), line)
    yield from (Piece(_property(field), field.line) for field in fields)
    for oneof in dict.fromkeys(field.oneof for field in fields if field.oneof):
        yield Piece(_oneof(oneof, [field for field in fields if field.oneof == oneof]), line)
    if nested := list(declarations(block, scope, names, access)):
        yield from (Piece("public static partial class Types {", line), *nested, Piece("}", line))
    yield Piece("}", line)


def _fields(
    block: Sequence[Statement], owner: str, scope: str, names: Names, oneof: str | None
) -> Iterator[_Field]:
    for statement in block:
        if statement.declares("oneof"):
            inner = pascal_case(statement.words[1])
            yield from _fields(statement.block or (), owner, scope, names, inner)
        elif statement.words[0] != "option" and (
            found := _FIELD.fullmatch(" ".join(statement.words))
        ):
            name = pascal_case(found["name"])
            name += "_" if name == owner or _TAKEN_NAMES.fullmatch(name) else ""
            type_ = names.of_field(found["type"] or found["value"], scope)
            if found["key"]:
                key = names.of_field(found["key"], scope)
                type_ = Type(f"{_PROTOBUF}.Collections.MapField<{key.name}, {type_.name}>")
            elif found["label"] == "repeated":
                type_ = Type(f"{_PROTOBUF}.Collections.RepeatedField<{type_.name}>")
            is_collection = bool(found["key"]) or found["label"] == "repeated"
            has_presence = bool(found["label"] or oneof) and not (is_collection or type_.is_message)
            yield _Field(
                statement.line, name, found["number"], type_, is_collection, has_presence, oneof
            )


def _property(field: _Field) -> str:
    name, type_ = field.name, field.type.name
    members = f"public const int {name}FieldNumber = {field.number};"
    if field.is_collection:
        storage = f"private readonly {type_} __{name} = new {type_}();"
        return f"{members} {storage} public {type_} {name} => __{name};"
    check = " ?? throw new global::System.ArgumentNullException()" * field.type.rejects_null
    setter = f"__{name} = value{check};"
    if field.oneof:
        setter += f" __{field.oneof}Case = {field.oneof}OneofCase.{name};"
    if field.has_presence:
        setter += f" Has{name} = true;"
        members += f"""public bool Has{name} {{ get; private set; }}
            public void Clear{name}() {{ __{name} = default; Has{name} = false; }}"""
    return f"""{members} private {type_} __{name};
        public {type_} {name} {{ get => __{name}; set {{ {setter} }} }}"""


def _oneof(name: str, fields: Sequence[_Field]) -> str:
    cases = "".join(f", {field.name} = {field.number}" for field in fields)
    return f"""public enum {name}OneofCase {{ None = 0{cases} }}
        private {name}OneofCase __{name}Case;
        public {name}OneofCase {name}Case => __{name}Case;
        public void Clear{name}() {{ __{name}Case = default; }}"""


def _common_members(name: str, fields: Sequence[_Field]) -> str:
    """Their bodies have the effects of the real ones, and do not compute the same."""
    stored = [f"__{field.name}" for field in fields]
    copies = " ".join(map(_copy, fields))
    merges = " ".join(map(_merge, fields))
    same = "".join(f" && object.Equals({own}, other.{own})" for own in stored)
    hashes = " ".join(f"hash ^= {own}.GetHashCode();" for own in stored)
    parser = f"{_PROTOBUF}.MessageParser<{name}>"
    return f"""public static {parser} Parser {{ get; }} = new {parser}(() => new {name}());
        public static {_PROTOBUF}.Reflection.MessageDescriptor Descriptor {{ get; }}
        partial void OnConstruction();
        public {name}() {{ OnConstruction(); }}
        public {name}({name} other) : this() {{ {copies} }}
        public {name} Clone() => new {name}(this);
        public override bool Equals(object other) => Equals(other as {name});
        public bool Equals({name} other) => other is not null{same};
        public override int GetHashCode() {{ int hash = 1; {hashes} return hash; }}
        public override string ToString() => "";
        public int CalculateSize() => 0;
        public void MergeFrom({name} other) {{ {merges} }}
        public void MergeFrom({_PROTOBUF}.CodedInputStream input)
            {{ MergeFrom(Parser.ParseFrom(input)); }}
        public void WriteTo({_PROTOBUF}.CodedOutputStream output) {{ output.WriteRawTag(0); }}"""


def _copy(field: _Field) -> str:
    is_cloned = field.is_collection or field.type.is_message
    return f"__{field.name} = other.__{field.name}{'?.Clone()' if is_cloned else ''};"


def _merge(field: _Field) -> str:
    own = f"__{field.name}"
    if field.is_collection:
        return f"{own}.Add(other.{own});"
    if field.type.is_message:
        return f"{own} ??= new {field.type.name}(); {own}.MergeFrom(other.{own});"
    return f"{own} = other.{own};"
