import pytest

from purity._uses.claims.attributes import claims_in
from purity._uses.claims.results import needs_its_result
from tests.csharp.symbols.snippets import compile_files, member


def claimed(source, *names):
    compilation = compile_files(f"using System.Diagnostics.Contracts; {source}")
    return {key.partition("|M:")[2] for key in claims_in(compilation, names)}


@pytest.mark.parametrize(
    ("using", "attribute"),
    [
        ("", "Pure"),
        ("", "PureAttribute()"),
        ("", "System.Diagnostics.Contracts.Pure"),
        ("", "global::JetBrains.Annotations.Pure"),
        ("using Clean = System.Diagnostics.Contracts.PureAttribute;", "Clean"),
        ("using Clean = JetBrains.Annotations.PureAttribute;", "Clean"),
        ("using CleanAttribute = System.Diagnostics.Contracts.PureAttribute;", "Clean"),
        ("using J = JetBrains.Annotations;", "J.Pure"),
    ],
)
def test_spellings(using, attribute):
    source = f"{using} class C {{ [{attribute}] int F() => 1; [Impure] int G() => 1; }}"
    assert claimed(source) == {"C.F"}


def test_a_project_names_its_own():
    source = "class C { [Calm] int F() => 1; [Other.Calm] int G() => 1; }"
    assert claimed(source) == set()
    assert claimed(source, "Acme.CalmAttribute") == {"C.F"}
    assert claimed(source, "Calm") == {"C.F", "C.G"}


def test_a_property_speaks_for_its_getter():
    source = "class C { [Pure] int P { get => 1; set {} } int Q { get => 1; [Pure] set {} } }"
    assert claimed(source) == {"C.get_P", "C.set_Q(System.Int32)"}


def test_a_type_speaks_for_what_others_can_call():
    source = "[Pure] class C { public C() {} public int F() => 1; int G() => 1; }"
    assert claimed(source) == {"C.F"}


def test_implementations_and_overrides_are_bound():
    source = """
        interface I { [Pure] int F(); int G(); }
        class A { public virtual int F() => 1; public int G() => 1; }
        class B : A, I { }
        class C : B { public override int F() => 2; }
        class D : I { int I.F() => 1; public int F() => 1; public int G() => 1; }
    """
    assert claimed(source) == {"I.F", "A.F", "C.F", "D.I#F"}


@pytest.mark.parametrize(
    ("declaration", "is_needed"),
    [
        ("int F(int x) => x + 1;", True),
        ("int F(int x, int y) => x > y ? x : y;", True),
        ("int F(int x) { if (x < 0) x = 0; return x; }", True),
        ("bool F(int x) { if (x < 0) return false; return true; }", True),
        ("IEnumerable<int> F(int x) { yield return x; }", True),
        ("void F() { }", False),
        ("System.Threading.Tasks.Task<int> F() => null;", False),
        ("bool F(out int x) => (x = 1) > 0;", False),
        ("T F<T>(T x) where T : class => x ?? throw new Exception();", False),
        ("C F(int x) { if (x < 0) throw new Exception(); return this; }", False),
        ("bool F(int x) => x < 0 ? throw new Exception() : true;", False),
        ("int F() => throw new Exception();", False),
    ],
)
def test_whose_result_is_needed(declaration, is_needed):
    method = member(compile_files(f"class C {{ {declaration} }}"), "F")
    assert needs_its_result(method, throws="throw" in declaration) is is_needed


def test_a_guard_is_known_by_its_verb_only_if_it_throws():
    compilation = compile_files("interface I { int CheckSize(); int Checksum(); }")
    assert not needs_its_result(member(compilation, "CheckSize"), throws=True)
    assert needs_its_result(member(compilation, "CheckSize"), throws=False)
    assert needs_its_result(member(compilation, "Checksum"), throws=True)


def test_a_lone_constant_is_an_answer_only_on_request():
    method = member(compile_files("class C { int F() => 42; }"), "F")
    assert not needs_its_result(method, throws=False)
    assert needs_its_result(method, throws=False, trusts_constants=True)
