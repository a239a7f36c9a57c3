"""One call can change what a library does in all the others, even in a scan that reuses a cache."""

import pytest

import purity

JSON = """using Newtonsoft.Json;
class User { string Use(int[] numbers) => JsonConvert.SerializeObject(numbers); }
class Setup { void Run() { /**/ } }"""
ENTITIES = """using Microsoft.EntityFrameworkCore;
public class Node { public virtual Node Parent { get; set; } }
class User { DbSet<Node> nodes; Node Use(Node node) => node.Parent; }
class Setup { void Run(DbContextOptionsBuilder options) { /**/ } }"""
OLD_ENTITIES = """using System.Data.Entity;
public class Node { public virtual Node Parent { get; set; } }
class User { DbSet<Node> nodes; Node Use(Node node) => node.Parent; }
class Setup { void Run(DbContext context) { /**/ } }"""


@pytest.mark.parametrize(
    ("source", "statement", "without", "configured"),
    [
        (JSON, "JsonConvert.DefaultSettings = () => new();", "pure", "unknown"),
        (ENTITIES, "options.UseLazyLoadingProxies();", "pure", "impure"),
        (OLD_ENTITIES, "context.Configuration.LazyLoadingEnabled = false;", "impure", "unknown"),
    ],
    ids=["settings", "proxies", "proxies by default"],
)
def test_a_switch_elsewhere_changes_the_verdict(tmp_path, source, statement, without, configured):
    def verdict(text):
        (tmp_path / "A.cs").write_text(text)
        report = purity.scan(tmp_path, static_only=True, jobs=1)
        return next(method.verdict for method in report.methods if "User.Use" in method.id)

    assert verdict(source) == without
    assert verdict(source.replace("/**/", statement)) == configured
    assert verdict(source) == without
