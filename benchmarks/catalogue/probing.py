"""Runs the prober in a scratch folder with no network, and restarts it when a member ends it."""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.catalogue.members import Permission
from purity._base.assets import asset_folder
from purity._uses.testing.sdk import Sdk, ToolError, run_tool

PROBES = Path(__file__).with_name("Probes.cs")
_BORROWED = ("Hosting/Watchdog.cs", "Members/DocumentationIds.cs", "Members/TypeNames.cs")
_UNSHARE = ("unshare", "--user", "--map-root-user", "--net")
_SECONDS_OF_SILENCE = 300
"""The prober limits each member's processor time. This ends one that waits and uses none."""
_LIMITS = {
    "DOTNET_GCHeapHardLimit": f"{1 << 30:x}",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_TieredPGO": "0",
    "DOTNET_gcConcurrent": "0",
}


class Witness(Struct, frozen=True):
    change: str
    source: str
    """The calls that made the change, as a method whose one parameter is what changed."""


class Examination(Struct, frozen=True):
    id: str
    skipped: str | None
    """Why no call of the member returned, if none did."""
    sequels: int = 0
    """How many calls were made after it, on what it returned or changed."""
    witnesses: tuple[Witness, ...] | None = None


class _Message(Struct):
    started: str | None = None
    finished: Examination | None = None


@cache
def isolation() -> tuple[str, ...]:
    """What to put before a command to give it an empty network namespace, if there is a way."""
    try:
        run_tool(*_UNSHARE, "true")
    except ToolError:
        return ()
    return _UNSHARE


def examine(
    sdk: Sdk, permissions: Mapping[str, Permission], subjects: Sequence[str], seed: int
) -> Iterator[Examination]:
    """Yield one examination for each subject, in order."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prober = _build(sdk, folder / "prober.dll")
        allowed, pending = folder / "permissions.json", folder / "subjects.txt"
        allowed.write_bytes(msgspec.json.encode(permissions))
        while subjects:
            pending.write_text("\n".join(subjects), encoding="utf-8")
            done = 0
            for examination in _run((sdk.dotnet, prober, allowed, pending, str(seed))):
                done += 1
                yield examination
            subjects = subjects[done:]


def _build(sdk: Sdk, output: Path) -> Path:
    sources = (
        PROBES,
        *sorted(PROBES.with_name("prober").glob("*.cs")),
        *(asset_folder("data") / "runner" / name for name in _BORROWED),
    )
    return sdk.compile(sources, output, options=("-optimize", "-nullable:enable", "-warnaserror"))


def _run(command: Sequence[str | Path]) -> Iterator[Examination]:
    """The examinations up to the last member that was started."""
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            (*isolation(), *command),
            cwd=home,
            env={**os.environ, **_LIMITS, "HOME": home, "TMPDIR": home},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as prober,
    ):
        message = None
        try:
            while (line := _next_line(prober)).endswith(b"\n"):
                message = msgspec.json.decode(line, type=_Message)
                if message.finished:
                    yield message.finished
        finally:
            prober.kill()
        errors.seek(0)
        printed = errors.read(600).decode(errors="replace")
    if message is None:
        raise ToolError("the prober did not start", printed)
    if message.started:
        print(f"{message.started} ended the prober. {printed}", file=sys.stderr)
        yield Examination(message.started, "crashed, hung or ran out of memory")


def _next_line(prober: subprocess.Popen[bytes]) -> bytes:
    assert prober.stdout
    deadline = threading.Timer(_SECONDS_OF_SILENCE, prober.kill)
    deadline.start()
    try:
        return prober.stdout.readline()
    finally:
        deadline.cancel()
