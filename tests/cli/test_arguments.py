"""Flags may stand anywhere before `--`, and nothing after it is one."""

from pathlib import Path

import pytest

from purity._cli.arguments import parse


@pytest.mark.parametrize(
    ("line", "base", "path"),
    [
        ("--no-cache -- --x", "--x", "."),
        ("--no-cache -- --x -y", "--x", "-y"),
        ("--no-cache HEAD -- -y", "HEAD", "-y"),
        ("HEAD --no-cache -- -y", "HEAD", "-y"),
        ("HEAD --no-cache src", "HEAD", "src"),
    ],
)
def test_flags_and_positional_arguments_mix(line, base, path):
    _, options = parse(["diff", *line.split()])
    assert (options.base, Path(options.path), options.no_cache) == (base, Path(path), True)


def test_a_flags_name_after_the_dashes_is_no_flag(run):
    _, options = parse(["diff", "--", "--no-cache"])
    assert (options.base, options.no_cache) == ("--no-cache", False)
    code, _, err = run("scan", "--", "src", "--no-cache")
    assert code == 2
    assert "unrecognized arguments: --no-cache" in err
