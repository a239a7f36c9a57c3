"""Generated ignore patterns hide the same files from us as from git."""

import os
import random
import re
import shutil
import subprocess

import pytest

from purity._project.workspace.disk import Disk
from purity._project.workspace.ignore import Ignores

PIECES = [
    *("a", "b", "ab", "1", ".", "-", "é", " ", "\t", "#", "!", "^", "/", "/", "/"),
    *("*", "*", "**", "***", "?", "[", "]", "\\", "\\a", "\\*", "\\ "),
    *("[ab]", "[!a]", "[^a]", "[a-c]", "[c-a]", "[]a]", "[\\]a]", "[a-]", "[a/]"),
    *("[[:digit:]]", "[![:alpha:]]", "[[:punct:]]", "[[:none:]]", "[[:a]"),
]
NAMES = ["a", "b", "c", "ab", "1", "*", "a b", "a ", "[", "]", "a.b", "-", "é", "#", "!"]
# Versions of git disagree on whether the stars of `a**/b` cross folders.
UNSETTLED = re.compile(r"^[^*?\[\\]*[^*?\[\\/]\*\*+(/|$| )")


@pytest.mark.skipif(os.name == "nt" or not shutil.which("git"), reason="it needs git, on POSIX")
def test_git_ignores_the_same_files(tmp_path):
    choose = random.Random(0)
    cases = {}
    for number in range(2000):
        lines = [
            choose.choice(["", "", "!"]) + "".join(choose.choices(PIECES, k=choose.randint(1, 4)))
            for _ in range(choose.randint(1, 3))
        ]
        lines = [line for line in lines if not UNSETTLED.match(line.removeprefix("!"))]
        (tmp_path / str(number)).mkdir()
        (tmp_path / f"{number}/.gitignore").write_text("\n".join(lines), encoding="utf-8")
        for _ in range(8):
            cases["/".join([str(number), *choose.choices(NAMES, k=choose.randint(1, 3))])] = lines
    git = ["git", "-c", "core.ignoreCase=false", "-c", f"core.excludesFile={os.devnull}"]
    subprocess.run([*git, "init", "-q"], cwd=tmp_path, check=True)
    listed = subprocess.check_output(
        [*git, "check-ignore", "-z", "--stdin"], cwd=tmp_path, input="\0".join(cases).encode()
    )
    by_git = set(listed.decode().split("\0"))
    is_ignored = Ignores(Disk(), str(tmp_path)).by_git
    assert 500 < len(by_git) < len(cases) / 2
    assert not {
        file: lines
        for file, lines in cases.items()
        if is_ignored(f"{tmp_path}/{file}") != (file in by_git)
    }
