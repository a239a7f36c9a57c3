"""A bug in any stage costs the member in which it strikes, and makes its callers unknown."""

import pytest

from purity._analysis.ir import instructions as ir
from purity._analysis.solver import evaluation
from purity._base.vocabulary import Cause, Definition
from purity._csharp.binding import bound
from purity._csharp.lowering import members
from purity._csharp.symbols import source_types
from purity._scan.compiling import members as compiling
from purity._scan.forest.prediction import predict

SOURCE = """
    class A {
        static int Struck(object gate) { lock (gate) return 1; }
        static int Caller() => Struck(null);
        static int Bystander() => 2;
    }"""


def crash(*_, **__):
    raise KeyError("injected")


@pytest.mark.parametrize(
    ("rules", "key"), [(members._RULES, bound.Lock), (evaluation._RULES, ir.Assume)]
)
def test_a_crash_is_confined(analysed, monkeypatch, rules, key):
    monkeypatch.setitem(rules, key, crash)
    struck, caller, bystander = analysed(SOURCE).judgements
    assert [each.verdict for each in (struck, caller, bystander)] == ["unknown", "unknown", "pure"]
    assert struck.failure.cause is Cause.INTERNAL_ERROR
    assert caller.failure is None
    assert [each.cause for each in caller.blockers] == [Cause.INTERNAL_ERROR]


HIERARCHY = """
    public class Base { public virtual int Go() => 0; }
    public class Struck : Base {
        public static int Open;
        public override int Go() { System.Console.Beep(); return 1; }
        public int Go(int n) => n;
        public int Size => 1;
        public void Arm() => Other.hook = () => System.Console.Beep();
    }
    public class Other {
        internal static System.Action hook = () => { };
        static int Dispatches(Base b) => b.Go();
        static int Calls(Struck s) => s.Go(1);
        static int Reads() => Struck.Open;
        static void Fires() => hook();
        static int Guessed() => Gone.Get();
        static int Bystander() => 2;
    }"""


@pytest.mark.parametrize(
    ("module", "names"),
    [
        (source_types, ["declared_members"]),
        (compiling, ["outline_of"]),
        (compiling, ["_listing"]),
        (compiling, ["lower_member", "source_signature"]),
    ],
)
def test_a_crash_in_a_type_drops_no_method_and_makes_none_pure(
    analysed, monkeypatch, module, names
):
    def crashing(original):
        def run(subject, *others, **options):
            owner = subject.owner.definition if hasattr(subject, "owner") else subject
            return (crash if owner.name == "Struck" else original)(subject, *others, **options)

        return run

    for name in names:
        monkeypatch.setattr(module, name, crashing(getattr(module, name)))
    analysis = analysed(HIERARCHY, definition=Definition.DETERMINISTIC)
    struck = [each for each in analysis.judgements if each.id.startswith("M:Struck.")]
    assert [each.failure.cause for each in struck] == [Cause.INTERNAL_ERROR] * 4
    pure = [each.id for each in analysis.judgements if each.verdict == "pure"]
    assert pure == ["M:Base.Go", "M:Other.Bystander"]
    assert "M:Other.Guessed" in [each.id for each in predict(analysis)]


def test_a_crash_in_listing_calls_is_confined(analysed, monkeypatch):
    monkeypatch.setattr(compiling, "written_calls", crash)
    judgements = analysed(SOURCE, calls=True).judgements
    assert [(each.verdict, each.failure.cause) for each in judgements] == [
        ("unknown", Cause.INTERNAL_ERROR)
    ] * 3


def test_a_condition_that_cannot_be_read_fails_the_member_around_it(analysed):
    source = "class A { int n; int F() {\n#if X &&\nn++;\n#endif\nreturn 1; }\nint G() => 2; }"
    assert [each.verdict for each in analysed(source).judgements] == ["unknown", "pure"]


@pytest.mark.parametrize(
    "broken",
    [
        "public clas B : A { int n; public override int V() { return n++; } }",
        "class Outer { public clas B : A { int n; public override int V() => n++; } }",
    ],
)
def test_an_override_that_a_syntax_error_hides_is_allowed_for(analysed, broken):
    source = f"""public class A {{ public virtual int V() => 0; public virtual int W() => 0;
        static int CallsV(A a) => a.V();
        static int CallsW(A a) => a.W();
    }}
    {broken}"""
    verdicts = {each.id.partition("(")[0]: each.verdict for each in analysed(source).judgements}
    assert (verdicts["M:A.CallsV"], verdicts["M:A.CallsW"]) == ("unknown", "pure")
