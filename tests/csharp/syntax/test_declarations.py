"""What is kept of namespaces, types and members."""

from msgspec import msgpack

from purity._base.spans import unpack
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import CompilationUnit
from purity._csharp.syntax.parser import parse


def check(text):
    unit = parse(text, frozenset())
    assert unit.problems == ()
    assert msgpack.decode(msgpack.encode(unit), type=CompilationUnit) == unit
    return unit


def members(text):
    return check(f"class C {{ {text} }}").members[0].members


def test_directives_and_namespaces():
    unit = check("""
        extern alias X; global using static A.B; using unsafe P = int*;
        [assembly: Note(1, Name = 2)]
        namespace N.M; using C; file class D;
    """)
    assert unit.extern_aliases == ("X",)
    assert [(each.alias, each.is_static, each.is_global) for each in unit.usings] == [
        (None, True, True),
        ("P", False, False),
    ]
    (attribute,) = unit.attributes
    assert attribute.target == "assembly"
    assert [argument.name for argument in attribute.arguments] == [None, "Name"]
    (namespace,) = unit.members
    assert (namespace.name, len(namespace.usings)) == (("N", "M"), 1)
    assert namespace.members[0].modifiers == ("file",)


def test_top_level_statements_form_one_block():
    unit = check("using A;\nF();\nvoid F() { }\nclass C { };")
    assert (unit.statements.extent.first_line, unit.statements.extent.last_line) == (2, 3)
    assert len(tree.decode(unit.statements.body).statements) == 2
    assert check("class C { };").statements is None


def test_kinds_of_type():
    found = members("""
        record A(int X) : B(X), I; record struct B; readonly ref struct S { }
        interface I { } enum E : byte { X = 1, Y } delegate ref int D(); class P() : B(1) { }
    """)
    assert [(each.kind, each.is_record, each.parameters is not None) for each in found] == [
        ("class", True, True),
        ("struct", True, False),
        ("struct", False, False),
        ("interface", False, False),
        ("enum", False, False),
        ("delegate", False, True),
        ("class", False, True),
    ]
    assert [base.identifier for base in found[0].bases] == ["B", "I"]
    assert isinstance(tree.decode(found[0].base_call).callee, tree.Base)
    assert found[2].modifiers == ("readonly", "ref")
    assert [each.initializer is None for each in found[4].members] == [False, True]


def test_kinds_of_method():
    found = members("""
        C() : this(1) { } ~C() { } partial void M(); int I<T>.N() => 1;
        public static C operator checked -(C c) => c; public void operator +=(C c) { }
        public static implicit operator int(C c) => 1;
    """)
    assert [(each.kind, each.name) for each in found] == [
        ("constructor", "C"),
        ("destructor", "C"),
        ("method", "M"),
        ("method", "N"),
        ("operator", "-"),
        ("operator", "+="),
        ("conversion", "implicit"),
    ]
    assert isinstance(tree.decode(found[0].initializer).callee, tree.This)
    assert found[2].body is None
    assert found[3].explicit_interface.identifier == "I"
    assert found[4].modifiers == ("public", "static", "checked")


def test_parameters_and_constraints():
    (method,) = members("""
        void M<T, U>(this scoped ref T a, ref readonly U b, int c = 1, [A] params int[] d)
            where U : class?, I, new() where T : unmanaged, allows ref struct { }
    """)
    assert [(each.name, each.modifiers) for each in method.parameters] == [
        ("a", ("this", "scoped", "ref")),
        ("b", ("ref", "readonly")),
        ("c", ()),
        ("d", ("params",)),
    ]
    assert method.parameters[2].default.value == 1
    assert method.parameters[3].attributes[0].name.identifier == "A"
    t, u = method.type_parameters
    assert t.constraint_keywords == ("unmanaged", "allows ref struct")
    assert (u.constraint_keywords, len(u.constraint_types)) == (("class", "new"), 1)


def test_properties_events_and_fields():
    backed, indexer, event, first, second = members("""
        int P { get => field; private set => this.field = value; } = 1;
        int this[int i] => i; event A E { add { } remove { } } event A F, G = null;
    """)
    assert [(each.name, each.uses_field) for each in backed.accessors] == [
        ("get", True),
        ("set", False),
    ]
    assert tree.decode(backed.initializer).value == 1
    assert (indexer.kind, indexer.name, indexer.accessors[0].name) == ("indexer", "this", "get")
    assert [each.name for each in event.accessors] == ["add", "remove"]
    assert (first.is_event, first.initializer, second.name) == (True, None, "G")


def test_extension_blocks():
    named, unnamed = members("extension<T>(ref T t) { int P => 1; } extension(string) { }")
    assert (named.receiver.name, named.receiver.modifiers) == ("t", ("ref",))
    assert [each.name for each in named.members] == ["P"]
    assert (unnamed.receiver.name, unnamed.receiver.type.keyword) == ("", "string")


def test_positions_count_characters():
    text = "class \u00c9 { // \U0001f600\r\n  [A]\r\n  /*\u00e9*/ void \u00d1()\r\n  { }\r\n}"
    (method,) = check(text).members[0].members
    assert (method.name, method.line) == ("\u00d1", 3)
    extent = method.extent
    assert (extent.first_line, extent.last_line, unpack(method.span).column) == (2, 4, 14)
    assert extent.offset == text.index("[")
