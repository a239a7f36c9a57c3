"""Supervises the process that runs the user's code, and starts another whenever it dies.

The process keeps nothing that matters, so its death costs one request.
"""

import os
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Final, Self, TypeVar

import msgspec

from purity._base.assets import asset_folder
from purity._uses.testing.confinement.policy import Policy
from purity._uses.testing.confinement.supervisor import Supervisor
from purity._uses.testing.sdk import Sdk, ToolError

_Answer = TypeVar("_Answer")

_MARK: Final = b"\x1e"
_ANNOUNCEMENT: Final = b"\x1f"
_PATIENCE: Final = 10
"""How many times its processor time a request may take on the clock, asleep or waiting its turn."""
_AMPLE_SECONDS: Final = 60
_REHEARSAL: Final = {"steps": [{"inputs": [{"kind": "null"}]}]}
"""A new process's first request, so that starting up is charged to none of the user's code."""
_SETTINGS: Final = {
    "DOTNET_GCHeapHardLimit": f"{512 << 20:x}",
    "DOTNET_gcConcurrent": "0",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_DbgEnableMiniDump": "0",
    "DOTNET_TieredPGO": "0",
}


class Runner:
    def __init__(
        self,
        sdk: Sdk,
        assemblies: Sequence[Path],
        environment: Mapping[str, str] | None = None,
        *,
        is_confined: bool,
    ) -> None:
        program = sdk.build_tool(asset_folder("data") / "runner")
        self._command = (sdk.dotnet, program, *assemblies)
        self._policy = Policy(sdk.dotnet.parent, (program, *assemblies)) if is_confined else None
        self._supervisor: Supervisor | None = None
        self._scratch = tempfile.TemporaryDirectory(prefix="purity-", ignore_cleanup_errors=True)
        temporary = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), self._scratch.name)
        self._environment = {**os.environ, **_SETTINGS, **temporary, **(environment or {})}
        self._complaints = Path(self._scratch.name, ".stderr")
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: SimpleQueue[bytes | None] = SimpleQueue()
        self.lost = 0
        """How many requests have ended the process, or run out of time."""
        self.attempt: str | None = None
        """The input or output that confinement refused during the last request."""
        self._announced: deque[bytes] = deque(maxlen=1)

    @property
    def culprit(self) -> str | None:
        """What the last process last said that it was about to run."""
        return self._announced[0].decode().strip() if self._announced else None

    @property
    def complaints(self) -> str:
        """What the last process wrote to its standard error."""
        return self._complaints.read_text(errors="replace").strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._scratch.cleanup()

    def ask(
        self, kind: str, body: object, answer: type[_Answer], seconds: float = 1
    ) -> _Answer | None:
        """`kind` names a handler in `Program.cs`. Returns `None` if the request was lost.

        So is one that tried input or output, even if the code went on. The process goes with it,
        since a type initialiser that tried would not try again.
        """
        answered = self._exchange(kind, body, answer, seconds, stops_at_attempt=True)
        self.attempt = next(iter(self._take_attempts()), None)
        if answered is not None and self.attempt is None:
            return answered
        self.lost += self.attempt is None
        self.stop()
        return None

    def try_escape(self, name: str, target: Path) -> tuple[bool, list[str]]:
        """Whether one of the runner's own attempts got out, and what was noticed of it."""
        request = {"name": name, "target": str(target)}
        has_escaped = self._exchange("escape", request, bool, _AMPLE_SECONDS)
        return has_escaped is not False, self._take_attempts()

    def demand(self, kind: str, body: object, answer: type[_Answer]) -> _Answer:
        """For a request that runs none of the user's code, and so has no excuse to fail."""
        # The first attempt may meet a process that a stray thread has just brought down.
        for _ in range(2):
            if (answered := self.ask(kind, body, answer, _AMPLE_SECONDS)) is not None:
                return answered
        cause = f"it tried to {self.attempt}" if self.attempt else self.complaints
        raise ToolError("the runner failed", cause)

    def stop(self) -> None:
        """The next request gets a new process, with every static field as new."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.wait()
            assert process.stdin is not None
            with suppress(OSError):
                process.stdin.close()

    def _exchange(
        self,
        kind: str,
        body: object,
        answer: type[_Answer],
        seconds: float,
        *,
        stops_at_attempt: bool = False,
    ) -> _Answer | None:
        if self._process is None:
            self._start()
            if self._exchange("run", _REHEARSAL, object, _AMPLE_SECONDS) is None:
                return None
            if self._supervisor:
                self._supervisor.is_starting = False
        assert self._process is not None and self._process.stdin is not None
        if self._supervisor:
            self._supervisor.on_attempt = self._process.kill if stops_at_attempt else lambda: None
        request = msgspec.json.encode({"type": kind, "seconds": seconds, "body": body})
        with suppress(OSError, Empty, msgspec.DecodeError):
            self._process.stdin.write(request + b"\n")
            self._process.stdin.flush()
            if line := self._answers.get(timeout=seconds * _PATIENCE):
                return msgspec.json.decode(line, type=answer)
        return None

    def _take_attempts(self) -> list[str]:
        attempts = self._supervisor.attempts if self._supervisor else []
        return [attempts.pop(0) for _ in range(len(attempts))]

    def _start(self) -> None:
        self._supervisor = supervisor = Supervisor(self._policy) if self._policy else None
        with self._complaints.open("wb") as complaints:
            self._process = process = subprocess.Popen(
                supervisor.command(self._command) if supervisor else self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=complaints,
                cwd=self._scratch.name,
                env=self._environment,
                pass_fds=[supervisor.descriptor] if supervisor else (),
            )
        if supervisor:
            supervisor.attach()
        self._answers, self._announced = SimpleQueue(), deque(maxlen=1)
        heard = (process.stdout, self._answers, self._announced)
        threading.Thread(target=_listen, args=heard, daemon=True).start()


def _listen(output: IO[bytes], answers: SimpleQueue[bytes | None], announced: deque[bytes]) -> None:
    with output:
        for line in output:
            if line.startswith(_MARK):
                answers.put(line.removeprefix(_MARK))
            elif line.startswith(_ANNOUNCEMENT):
                announced.append(line.removeprefix(_ANNOUNCEMENT))
    answers.put(None)
