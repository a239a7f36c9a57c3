"""Readable names from documentation-comment IDs. They are for people; only IDs are exact."""

import re

_ID = re.compile(r"(?:[A-Z]:)?(?P<name>[^(~]*)(?:\((?P<parameters>.*)\))?", re.DOTALL)
# Generic arities, and the type that the compiler makes up for an extension block.
_NOISE = re.compile(r"`+\d+|\.<G>\$\w+")
_QUALIFIED = re.compile(r"[\w.]+")
_TYPE_PARAMETER = re.compile(r"(`+)(\d+)")
_NULLABLE = re.compile(r"\bNullable\{(\w+)\}")
_PUNCTUATION = str.maketrans({"{": "<", "}": ">", "@": "&"})
_KEYWORDS = {
    "System.Boolean": "bool",
    "System.Byte": "byte",
    "System.Char": "char",
    "System.Decimal": "decimal",
    "System.Double": "double",
    "System.Int16": "short",
    "System.Int32": "int",
    "System.Int64": "long",
    "System.IntPtr": "nint",
    "System.Object": "object",
    "System.SByte": "sbyte",
    "System.Single": "float",
    "System.String": "string",
    "System.UInt16": "ushort",
    "System.UInt32": "uint",
    "System.UInt64": "ulong",
    "System.UIntPtr": "nuint",
}


def full_name(member_id: str) -> str:
    """`M:Shop.Box`1.Put(`0)` is `Shop.Box.Put`."""
    return _NOISE.sub("", _parts(member_id)[0])


def short_name(member_id: str) -> str:
    """`M:Shop.Cart.Add(System.Int32)` is `Cart.Add`."""
    *owners, member = full_name(member_id).split(".")
    return ".".join((*owners[-1:], member_name(member)))


def member_name(compiled: str) -> str:
    """An explicit implementation's `System#IEquatable{Shop#Cart}#Equals` is `IEquatable.Equals`."""
    if "#" not in compiled[1:]:
        return compiled
    return ".".join(re.sub(r"\{.*\}", "", compiled).split("#")[-2:])


def parameters(member_id: str) -> str:
    """`M:Shop.Cart.Add(System.Int32,Shop.Item)` has `(int, Item)`."""
    return f"({_types(_parts(member_id)[1])})"


def _types(written: str) -> str:
    text = written.replace("0:", "")
    text = _QUALIFIED.sub(lambda name: _KEYWORDS.get(name[0], name[0].rpartition(".")[2]), text)
    # An ID numbers type parameters: the type's become T, T1, ... and the method's M, M1, ...
    text = _TYPE_PARAMETER.sub(lambda m: ("T" if m[1] == "`" else "M") + m[2].lstrip("0"), text)
    text = _NULLABLE.sub(r"\1?", text).translate(_PUNCTUATION)
    return re.sub(r",(?![,\]])", ", ", text)


def signature(member_id: str) -> str:
    """Conversion operators can differ in their result alone, so theirs is shown."""
    result = member_id.partition(")~")[2]
    return short_name(member_id) + parameters(member_id) + (result and f" to {_types(result)}")


def subject_name(subject: str) -> str:
    """A blocker's subject is an ID, a name as written or a message; only an ID needs tidying."""
    return full_name(subject) if re.match(r"[EFMPT]:\S+$", subject) else subject


def origin_name(subject: str) -> str | None:
    """`JObject.Parse.?.ContainsKey` is called on what comes from `JObject.Parse`."""
    origin, separator, _ = subject.partition(".?.")
    return origin if separator else None


def _parts(member_id: str) -> tuple[str, str]:
    match = _ID.match(member_id)
    assert match is not None  # Every part of the pattern is optional.
    return match["name"], match["parameters"] or ""
