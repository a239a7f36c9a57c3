"""A sample of ASP.NET Core's IL bears out its packs and the entries that were derived from it."""

import pytest

from benchmarks.tables.aspnetcore import Framework
from purity._base.deep_stack import run_deep
from purity._csharp.library.derived import ASPNETCORE, derived_path, read_clauses
from purity._csharp.library.packs.format import Pack, shipped_packs

SAMPLE = (
    "Microsoft.Extensions.Primitives",
    "Microsoft.Extensions.Configuration.Abstractions",
    "Microsoft.Extensions.DependencyInjection.Abstractions",
    "Microsoft.AspNetCore.Authorization",
    "Microsoft.Net.Http.Headers",
)
WRONG = """format 1
signatures aspnetcore
[Microsoft.AspNetCore.Authorization.AuthorizationHandlerContext]
Fail() : pure
[Microsoft.AspNetCore.Authorization.IAuthorizationHandler]
HandleAsync : pure
[Microsoft.AspNetCore.Authorization.AuthorizationOptions]
AddPolicy : writes this, keeps configurePolicy
"""


@pytest.fixture(scope="module")
def paths(aspnetcore):
    return [aspnetcore / f"{name}.dll" for name in SAMPLE]


def overclaims(framework):
    return run_deep(
        lambda: [fault for assembly in framework.assemblies for fault in framework.check(assembly)]
    )


def test_no_entry_is_purer_than_the_code(paths):
    assert overclaims(Framework(paths, shipped_packs().values())) == []


def test_wrong_entries_are_caught(paths):
    faults = overclaims(Framework(paths, [Pack("aspnetcore", "wrong.pack", WRONG)]))
    assert any("Context.Fail: the IL writes this" in fault for fault in faults)
    assert any("AssertionRequirement.HandleAsync" in fault for fault in faults)  # It inherits one.
    assert any("the IL runs configurePolicy" in fault for fault in faults)


def test_the_shipped_entries_are_what_the_code_gives(paths):
    framework = Framework(paths, shipped_packs().values())
    derived = run_deep(
        lambda: dict(
            pair for assembly in framework.assemblies for pair in framework.derive(assembly)
        )
    )
    shipped = read_clauses(derived_path(ASPNETCORE))
    shared = derived.keys() & shipped.keys()
    assert len(shared) > 20
    assert {member: shipped[member] for member in shared} == {
        member: derived[member] for member in shared
    }
