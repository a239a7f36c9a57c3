"""Workers, interrupts, killed runs and runs side by side never change the answer."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from random import Random

import psutil
import pytest

from purity import scan
from purity._scan.judging import joining as solutions
from purity._scan.running import pools, workers
from purity._scan.running.interpreters import Interpreters
from tests.scan.cache.programs import Program

# A scan that uses workers however small it is, and whose workers can be made to hang.
EAGER = """
import os, sys, time
from purity._cli import main
from purity._scan.compiling import pieces as building
from purity._scan.running import workers
workers._BATCH_SECONDS, workers._SECONDS_WORTH_WORKERS = 1e-9, 0
if marker := os.environ.get("HANG"):
    building._compile = lambda *_: open(marker, "w").close() or time.sleep(600)
sys.exit(main(sys.argv[1:]))
"""


@pytest.fixture
def program(tmp_path):
    (root := tmp_path / "code").mkdir()
    Program(root, Random(1)).save()
    return root


@pytest.fixture
def start(program, tmp_path):
    def start_scan(*flags, **environment):
        command = [sys.executable, "-c", EAGER, "scan", program, "--format", "json", "--jobs", "2"]
        environment = {**os.environ, "PURITY_CACHE": str(tmp_path / "cache"), **environment}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*command, "--static-only", *flags], env=environment, start_new_session=True, **pipes
        )

    return start_scan


def hanging(start, marker):
    process = start(HANG=str(marker))
    while not marker.exists():
        assert process.poll() is None
        time.sleep(0.02)
    return process, psutil.Process(process.pid).children(recursive=True)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        for _ in range(1000):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.02)
        return False
    return True


@pytest.mark.parametrize("forks", [sys.platform == "linux", False])
def test_every_stage_gives_the_same_in_workers(program, monkeypatch, forks):
    expected = scan(program, jobs=1, cache=False, calls=True)
    monkeypatch.setattr(workers, "_BATCH_SECONDS", 1e-9)
    monkeypatch.setattr(workers, "_SECONDS_WORTH_WORKERS", 0)
    monkeypatch.setattr(solutions, "_UNITS_WORTH_WORKERS", 0)
    asked = []
    monkeypatch.setattr(pools, "_can_fork", lambda: asked.append(True) or forks)
    assert scan(program, jobs=2, cache=False, calls=True) == expected
    assert len(asked) >= 3


def test_a_new_interpreter_passes_on_results_errors_and_its_death():
    with Interpreters(1, int) as executor:
        assert executor.submit(os.getpid).result() != os.getpid()
        assert executor.submit(print, "not a reply").result() is None
        with pytest.raises(ValueError, match="invalid literal"):
            executor.submit(int, "one").result()
        for call in (executor.submit(os._exit, 9), executor.submit(int)):
            with pytest.raises(BrokenExecutor):
                call.result()


def _die_in_a_worker(piece):
    life, number = piece
    if number == 3 and not life.exists():
        life.touch()
        os._exit(9)
    return number


@pytest.mark.skipif(sys.platform != "linux", reason="other workers cannot import a test")
def test_the_work_of_a_killed_worker_is_not_lost(monkeypatch, tmp_path):
    monkeypatch.setattr(pools, "_can_fork", lambda: True)
    pieces = [(tmp_path / "spent", number) for number in range(20)]
    assert list(workers.spread(_die_in_a_worker, pieces, 2)) == list(range(20))


@pytest.mark.skipif(sys.platform != "linux", reason="only forked workers can be made to hang")
@pytest.mark.parametrize("send", [os.kill, getattr(os, "killpg", None)])
def test_an_interrupt_stops_every_worker_in_silence(start, tmp_path, send):
    process, children = hanging(start, tmp_path / "marker")
    send(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == (b"", b"")
    assert process.returncode == 130
    assert len(children) == 2
    assert all(map(is_gone, children))


@pytest.mark.skipif(sys.platform != "linux", reason="only forked workers can be made to hang")
def test_a_killed_run_and_runs_side_by_side_leave_the_answer_right(start, tmp_path):
    process, children = hanging(start, tmp_path / "marker")
    process.kill()
    process.communicate(timeout=60)
    assert all(map(is_gone, children))
    runs = [
        start("--no-cache", "--jobs", "1"),
        start(PYTHONHASHSEED="1"),
        start(PYTHONHASHSEED="2"),
    ]
    expected, *others = (each.communicate(timeout=120) for each in runs)
    assert b'"verdict"' in expected[0]
    assert [*others, start().communicate(timeout=120)] == [expected] * 3
