"""Running out of memory, a dead worker and an early Ctrl-C each end the command clearly."""

import subprocess
import sys

import pytest

from purity._cli import main
from purity._csharp.syntax import grammar, limits
from purity._scan.compiling import pieces as building
from purity._scan.judging import joining as solutions
from purity._scan.reading import parsing as reading

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and RLIMIT_AS")


def scan_after(setup, folder, *flags):
    script = f"import sys\n{setup}\nfrom purity._cli import main\nsys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "scan", folder, "--static-only", "--no-cache", *flags]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def folder(tmp_path):
    for name in "ABC":
        (tmp_path / f"{name}.cs").write_text(f"class {name} {{ int M() => 1; }}")
    return tmp_path


@pytest.mark.parametrize(
    ("module", "name", "message"),
    [
        (reading, "parse_source", "A.cs: ran out of memory while parsing it"),
        (building, "compile_", "A.cs: ran out of memory while binding it"),
        (solutions, "solve", "{folder}: ran out of memory while analysing it"),
    ],
)
def test_each_stage_says_where_memory_ran_out(folder, monkeypatch, capsys, module, name, message):
    def fail(*_arguments, **_options):
        raise MemoryError

    monkeypatch.setattr(module, name, fail)
    assert main(["scan", str(folder), "--static-only", "--no-cache", "--jobs", "1"]) == 3
    assert message.format(folder=folder) in capsys.readouterr().err


@pytest.mark.parametrize(("count", "code"), [(8, 0), (9, 2)])
def test_a_file_too_large_even_to_list_is_refused(folder, monkeypatch, capsys, count, code):
    methods = "".join(f"[Tag] int M{number}() {{ if (a) {{ b(); }} }}" for number in range(count))
    (folder / "B.cs").write_text(f"namespace N {{ public class B : A {{ {methods} }} }}")
    monkeypatch.setattr(limits, "LONGEST_FILE", 100)
    monkeypatch.setattr(limits, "MOST_UNREAD_DECLARATIONS", 10)
    assert main(["scan", str(folder), "--static-only", "--no-cache", "--jobs", "1"]) == code
    message = capsys.readouterr().err
    assert "B.cs: " in message
    assert "the file is longer than 100 characters" in message
    assert ("more than 10 declarations; leave it out" in message) == bool(code)


def test_a_parse_that_was_cut_short_gives_no_tree(monkeypatch):
    answers = iter([True])
    monkeypatch.setattr(grammar, "_can_allocate", lambda _size: next(answers, False))
    with pytest.raises(MemoryError):
        grammar.read(b"class A { }" * 5000)


@on_linux
def test_the_grammar_does_not_crash_when_it_is_refused_memory(folder):
    (folder / "B.cs").write_text(f"class B {{ int[] M(int a) => [{'-a,' * 300_000}]; }}")
    setup = """
import psutil, resource
from purity._csharp.syntax import grammar
read = grammar.read
def confined(code):
    room = psutil.Process().memory_info().vms + (60 << 20)
    resource.setrlimit(resource.RLIMIT_AS, (room, resource.getrlimit(resource.RLIMIT_AS)[1]))
    return read(code)
grammar.read = confined"""
    done = scan_after(setup, folder, "--jobs", "1")
    assert done.returncode == 3
    assert done.stderr.startswith("purity: B.cs: ran out of memory while parsing it")


@on_linux
def test_a_file_that_kills_every_worker_is_named(folder):
    setup = """
import os
from purity._scan.reading import parsing as reading
from purity._scan.running import workers
workers._BATCH_SECONDS, workers._SECONDS_WORTH_WORKERS = 1e-9, 0
parse = reading.parse_source
reading.parse_source = lambda text, *rest: os._exit(9) if "B" in text else parse(text, *rest)"""
    done = scan_after(setup, folder, "--jobs", "2")
    assert done.returncode == 3
    assert done.stderr.startswith("purity: B.cs: a worker process died")
    assert len(done.stderr.splitlines()) == 1


def test_an_interrupt_during_the_first_imports_is_quiet(folder):
    setup = """
class Interrupter:
    def find_spec(self, name, *_):
        if name == "msgspec":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupter())"""
    done = scan_after(setup, folder)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
