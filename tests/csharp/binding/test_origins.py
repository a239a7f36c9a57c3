"""A member of a value of unknown type is named after the first member that was not found."""

import pytest

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._forest.metrics.names import member_name
from tests.csharp.binding.harness import bind


def subjects(node: bound.Node) -> set[str]:
    if isinstance(node, bound.Lambda):
        return subjects(node.function.body)
    own = {node.subject} if isinstance(node, bound.Unresolved) else set()
    return own.union(*map(subjects, children(node)))


def check(code: str, expected: str) -> None:
    function = bind(f"class C {{ async void M(Gone g, dynamic d) {{ {code} }} }}")
    assert function is not None
    assert subjects(function.body) == set(expected.split())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("A.Get().Run();", "A.Get.?.Run"),
        ("A.Get()?.Run();", "A.Get.?.Run"),
        ("A.Get().B[0].C().Run();", "A.Get.?.B A.Get.?.Item A.Get.?.C A.Get.?.Run"),
        ("var x = A.Get(); var y = x; y.Run();", "A.Get.?.Run"),
        ("A.Get(out var x); x.Run();", "A.Get.?.Run"),
        ("A.Get(x => x.Run());", "A.Get.?.Run"),
        ("A.Get().Where(x => x.Ok);", "A.Get.?.Where A.Get.?.Ok"),
        ("(await A.Get()).Run();", "A.Get.?.GetAwaiter A.Get.?.Run"),
        ("using var x = A.Get();", "A.Get.?.Dispose"),
        ("var (x, y) = A.Get(); y.Run();", "A.Get.?.Deconstruct A.Get.?.Run"),
        ("_ = 1 + A.Get();", "A.Get.?.op_Addition"),
        (
            "foreach (var x in A.Get()) x.Run();",
            "A.Get.?.GetEnumerator A.Get.?.Current A.Get.?.Run",
        ),
    ],
)
def test_the_origin_is_followed(code: str, expected: str) -> None:
    check(code, f"A.Get {expected}")


def test_each_value_keeps_its_own_origin() -> None:
    check("g.Get().Use(B.Get().Id);", "Gone.Get Gone.Get.?.Use B.Get B.Get.?.Id")


def test_a_lost_origin_is_not_guessed() -> None:
    check("(true ? A.Get() : B.Get()).Run();", "A.Get B.Get ?.Run")


def test_members_of_dynamic_values() -> None:
    check("d.X.Run();", "dynamic.X dynamic.Run")


def test_the_metrics_still_find_the_member() -> None:
    assert member_name("JObject.Parse.?.ContainsKey") == "ContainsKey"
