"""Verdicts across projects, target frameworks and a project's own declarations."""

from purity._base.vocabulary import Declaration, Effect


def project(frameworks="net8.0", items=""):
    return f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><TargetFrameworks>{frameworks}</TargetFrameworks></PropertyGroup>
        <ItemGroup>{items}</ItemGroup></Project>"""


def test_a_method_is_pure_only_if_it_is_under_each_framework(verdicts):
    source = """
        class A {
            static int n;
            static int Caller() => Callee();
            static int Callee() =>
        #if NET8_0_OR_GREATER
                1;
        #else
                n++;
        #endif
            static int Other() => 2;
        }"""
    found = verdicts({"a.csproj": project("net8.0;netstandard2.0"), "a.cs": source})
    assert found == {"A.Caller": "impure", "A.Callee": "impure", "A.Other": "pure"}


def test_a_test_project_is_judged_under_each_framework_too(verdicts):
    frameworks = "net8.0;net48"
    found = verdicts(
        {
            "lib/lib.csproj": project(frameworks),
            "lib/a.cs": "public class Lib { static int n; public static int Get() =>\n"
            "#if NET48\nn++;\n#else\n1;\n#endif\n}",
            "test/test.csproj": project(
                frameworks,
                '<ProjectReference Include="../lib/lib.csproj" />'
                '<PackageReference Include="Microsoft.NET.Test.Sdk" />',
            ),
            "test/same.cs": "class Same { int Calls() => Lib.Get(); int Idle() => 1; }",
            "test/old.cs": "#if NET48\nclass Old { int Only() => 1; }\n#endif",
        }
    )
    assert found == {
        "Lib.Get": "impure",
        "Same.Calls": "impure",
        "Same.Idle": "pure",
        "Old.Only": "pure",
    }


def test_a_fake_counts_against_the_test_that_passes_it_and_not_against_the_library(verdicts):
    found = verdicts(
        {
            "lib/lib.csproj": project(),
            "lib/a.cs": """
                public class Clock { public virtual int Now() => 0; }
                public static class Lib { public static int Read(Clock c) => c.Now(); }""",
            "test/test.csproj": project(
                items='<ProjectReference Include="../lib/lib.csproj" />'
                '<PackageReference Include="Microsoft.NET.Test.Sdk" />'
            ),
            "test/b.cs": """
                class Fake : Clock { static int n; public override int Now() => n++; }
                class Tests { static int Faked() => Lib.Read(new Fake()); }""",
        }
    )
    assert (found["Lib.Read"], found["Tests.Faked"]) == ("pure", "impure")


def test_a_declaration_replaces_effects_but_not_those_of_the_delegates_passed(verdicts):
    source = """
        class A {
            static int n;
            static int Counted() => n++;
            static int Trusting() => Counted();
            static void External() => Acme.Tax.Go();
            static void WithLambda() => Acme.Tax.Each(() => n++);
            static void Changes(int[] a) => Acme.Sort(a);
            static void ChangesOwn() => Acme.Sort(new int[1]);
        }"""
    declarations = (
        Declaration("A.Counted", frozenset()),
        Declaration("Acme.Tax*", frozenset()),
        Declaration("Acme.Sort", frozenset([Effect.WRITES_ARGUMENT])),
    )
    assert verdicts(source, declarations=declarations) == {
        "A.Counted": "pure",
        "A.Trusting": "pure",
        "A.External": "pure",
        "A.WithLambda": "impure",
        "A.Changes": "impure",
        "A.ChangesOwn": "pure",
    }
