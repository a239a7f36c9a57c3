"""`purity diff` against git revisions, in the states that real repositories are in."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from purity._uses.diff import scanning

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

PROJECT = "<Project Sdk='Microsoft.NET.Sdk'><ItemGroup>{}</ItemGroup></Project>"
QUIET = "public class A { public static void F() { } }"
LOUD = "public class A { public static void F() { System.Console.Beep(); } }"
CALLER = "public class B { public void G() => A.F(); }"
NOTHING = "No effects changed since HEAD\n"


@pytest.fixture
def git(folder, monkeypatch):
    """The working folder is a new repository, and the user's own configuration is not read."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / "no-configuration"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")

    def git(*arguments):
        subprocess.run(["git", *map(str, arguments)], check=True, capture_output=True)

    git("init", "-b", "main")
    return git


@pytest.fixture
def commit(git, write):
    def commit(files, inside="."):
        for name, text in files.items():
            write(f"{inside}/{name}", text)
        git("-C", inside, "add", "--all")
        git("-C", inside, "commit", "--allow-empty", "-m", "edit")

    return commit


def state_of(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


def test_committed_staged_unstaged_and_untracked_edits_all_count(commit, git, write, run, folder):
    commit({f"{name}.cs": QUIET.replace("A", name) for name in "ABCE"})
    commit({"A.cs": LOUD})
    for name in "BCD":
        write(f"{name}.cs", LOUD.replace("A", name))
    git("add", "B.cs")
    (folder / "E.cs").touch()  # `git status` would now refresh the index.
    before = state_of(folder)
    out = run("diff", "HEAD~1").out
    assert [name for name in "ABCDE" if f"+ {name}.F" in out] == list("ABCD")
    assert state_of(folder) == before


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_counts_though_git_is_told_to_overlook_it(flag, commit, git, write, run):
    commit({"A.cs": QUIET})
    git("update-index", flag, "A.cs")
    write("A.cs", LOUD)
    assert "+ A.F" in run("diff", "HEAD").out


def test_what_a_sparse_checkout_leaves_out_is_not_removed(commit, git, run):
    commit({"in/A.cs": QUIET, "out/C.cs": LOUD.replace("A", "C")})
    git("sparse-checkout", "set", "in")
    assert run("diff", "HEAD").out == NOTHING


def test_moved_and_deleted_folders_are_in_the_base(commit, git, run):
    commit({"one/A.cs": LOUD, "two/C.cs": LOUD.replace("A", "C").replace("Beep", "Clear")})
    git("mv", "one", "three")
    shutil.rmtree("two")
    out = run("diff", "HEAD").out
    assert out.startswith("two/C.cs:1 in the base: lost io:console\n")
    assert "A.F" not in out


@pytest.mark.parametrize("has_links", [True, False])
def test_from_a_subfolder_what_it_references_is_compared_too(
    has_links, commit, write, run, monkeypatch
):
    reference = PROJECT.format("<ProjectReference Include='../lib/lib.csproj' />")
    commit({"lib/lib.csproj": PROJECT.format(""), "lib/A.cs": QUIET})
    commit({"app/app.csproj": reference, "app/code/B.cs": CALLER})
    write("lib/A.cs", LOUD)
    monkeypatch.chdir("app")
    if not has_links:

        def refuse(*_, **__):
            raise PermissionError

        monkeypatch.setattr(Path, "symlink_to", refuse)
    for path in (".", "app.csproj"):
        out = run("diff", "HEAD", path).out
        assert out.startswith("../lib/A.cs:1: gained io:console\n")
        assert "+ B.G  code/B.cs:1" in out


def test_ignored_files_are_the_same_in_both_versions(commit, write, run):
    commit({".gitignore": "gen/", "app.csproj": PROJECT.format(""), "B.cs": CALLER})
    write("gen/A.cs", LOUD)
    assert run("diff", "HEAD").out == NOTHING


def test_a_folder_that_git_ignores_is_refused(commit, write, run):
    commit({".gitignore": "gen/", "B.cs": CALLER})
    write("gen/A.cs", LOUD)
    outcome = run("diff", "HEAD", "gen")
    assert (outcome.code, outcome.out) == (2, "")
    assert "gen: git ignores all that is there" in outcome.err


def test_a_base_that_looks_like_an_option_is_not_taken_for_one(commit, run):
    commit({"A.cs": QUIET})
    assert "no such revision" in run("diff", "HEAD...--default=HEAD").err


def test_the_temporary_folder_is_removed_and_what_it_links_to_is_not(
    commit, write, run, folder, tmp_path_factory, monkeypatch
):
    home = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    commit({"same/B.cs": CALLER, "A.cs": QUIET, "purity.toml": "definition = 3"})
    commit({"purity.toml": ""})
    write("A.cs", LOUD)
    before = state_of(folder)
    assert [run("diff", base).code for base in ("HEAD", "HEAD~1")] == [0, 2]
    assert (list(home.iterdir()), state_of(folder)) == ([], before)


def test_a_tracked_link_leads_to_the_bases_version(commit, write, run, folder):
    write("shared/A.cs", QUIET)
    write("app/B.cs", CALLER)
    try:
        (folder / "app/linked").symlink_to("../shared", target_is_directory=True)
    except OSError:
        pytest.skip("needs the right to make links")
    commit({})
    assert run("diff", "HEAD").out == NOTHING
    write("shared/A.cs", LOUD)
    assert "+ B.G" in run("diff", "HEAD", "app").out


def test_a_submodule_is_compared_with_the_commit_that_the_base_records(commit, git, write, run):
    git("init", "lib")
    commit({"A.cs": QUIET}, "lib")
    commit({"B.cs": CALLER})
    assert run("diff", "HEAD").out == NOTHING
    commit({"A.cs": LOUD}, "lib")
    assert run("diff", "HEAD").out.startswith("lib/A.cs:1: gained io:console\n")

    shutil.rmtree("lib")
    git("init", "lib")
    commit({"A.cs": LOUD}, "lib")
    outcome = run("diff", "HEAD", "--fail-on", "io")
    assert "lib: the submodule was not compared" in outcome.err
    assert outcome.code == 1


def test_three_dots_leave_out_what_the_other_branch_did_since(commit, git, run):
    commit({"A.cs": LOUD})
    git("branch", "topic")
    commit({"A.cs": QUIET})
    git("switch", "topic")
    assert run("diff", "main", "--fail-on", "io").code == 1
    assert run("diff", "main...", "--fail-on", "io").code == 0


@pytest.mark.parametrize("path", [".", "app"])
def test_a_base_from_before_the_code_makes_all_of_it_new(path, commit, write, run):
    commit({"README": "soon"})
    write("app/A.cs", LOUD)
    assert "+ A.F (new)" in run("diff", "HEAD", path).out


def test_a_shallow_clone_says_what_it_lacks(commit, git, run, folder, monkeypatch):
    commit({"A.cs": QUIET})
    commit({"A.cs": LOUD})
    git("clone", "--depth", "1", folder.as_uri(), "clone")
    monkeypatch.chdir("clone")
    assert run("diff", "HEAD").out == NOTHING
    outcome = run("diff", "HEAD~1")
    assert (outcome.code, outcome.out) == (2, "")
    assert "The clone is shallow" in outcome.err


@pytest.mark.parametrize(
    ("base", "message"),
    [
        ("nowhere", "nowhere: no such folder, and no such revision"),
        ("main", "main: both a folder or file and a revision"),
        ("empty", "empty: no C# files found"),
        ("HEAD~1", "in HEAD~1: {folder}/purity.toml"),
    ],
)
def test_a_bad_base_is_named(base, message, commit, write, run, folder):
    commit({"A.cs": QUIET, "purity.toml": "definition = 3"})
    commit({"purity.toml": ""})
    write("main/note", "")
    write("empty/note", "")
    outcome = run("diff", base)
    assert outcome.code == 2
    assert message.format(folder=folder.resolve()) in outcome.err


def test_code_that_was_compared_before_is_not_analysed_again(commit, write, run, monkeypatch):
    """The base's snapshot is the one that the working tree had, though it lies elsewhere."""
    commit({"app/app.csproj": PROJECT.format(""), "app/A.cs": QUIET + "// once"})
    analysed, analyse = [], scanning._Scanner._analysed

    def counting(scanner, inputs, run):
        analysed.append(inputs.workspace.root)
        return analyse(scanner, inputs, run)

    monkeypatch.setattr(scanning._Scanner, "_analysed", counting)
    run("diff", "HEAD")
    write("app/A.cs", LOUD + "// once")
    assert "+ A.F" in run("diff", "HEAD").out
    commit({})
    assert "+ A.F" in run("diff", "HEAD~1").out
    assert len(analysed) == 2
