"""Compiles generated tests against the real NUnit, and runs them."""

import os
import select
import shutil
import subprocess
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec

from purity._uses.testing.generation.stored import NAMESPACE
from purity._uses.testing.sdk import Sdk

DEBIAN_NUNIT = Path("/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll")
_SECONDS = 300
_HERE = Path(__file__).parent


class Results(msgspec.Struct):
    sites: dict[str, list[int] | None]
    """The mutable sites that each test reached, or `None` if it failed."""
    statements: list[int]

    @property
    def failed(self) -> list[str]:
        return [name for name, sites in self.sites.items() if sites is None]


class Harness:
    """One process, and another whenever a test ends it."""

    def __init__(self, command: Sequence[Path], zone: str) -> None:
        self._command = command
        self._environment = {**os.environ, "TZ": zone, "DOTNET_GCHeapHardLimit": "20000000"}
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.communicate()

    def run(
        self,
        tests: Sequence[str] | None = None,
        *,
        seed: int = 0,
        culture: str = "",
        mutant: int | None = None,
        has_every_observer: bool = True,
    ) -> Results | None:
        """`None` if a test crashed or hung."""
        self._process = process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._environment,
        )
        assert process.stdin and process.stdout
        request = {"tests": tests, "seed": seed, "culture": culture, "mutant": mutant}
        with suppress(BrokenPipeError, msgspec.DecodeError):
            line = msgspec.json.encode({**request, "hasEveryObserver": has_every_observer})
            os.write(process.stdin.fileno(), line + b"\n")
            if select.select([process.stdout], [], [], _SECONDS)[0]:
                return msgspec.json.decode(process.stdout.readline(), type=Results)
        self.stop()
        return None


class Suite:
    """Lives in a folder with copies of the assemblies that it tests."""

    def __init__(
        self, sdk: Sdk, folder: Path, sources: Iterable[Path], references: Collection[Path]
    ) -> None:
        folder.mkdir(exist_ok=True)
        for reference in references:
            shutil.copy(reference, folder)
            for satellite in reference.parent.glob(f"*/{reference.stem}.resources.dll"):
                shutil.copytree(
                    satellite.parent, folder / satellite.parent.name, dirs_exist_ok=True
                )
        tests = sdk.compile_library(
            (*sources, _HERE / "ThrowsAsync.cs"),
            folder / f"{NAMESPACE}.dll",
            references=[*references],
            options=("-warn:0",),
        )
        self._folder, self._command = folder, (sdk.dotnet, sdk.build_tool(_HERE / "harness"), tests)

    def harness(self, zone: str = "UTC", mutated: str | None = None) -> Harness:
        """`mutated` is the file name of the assembly that has the mutants."""
        return Harness((*self._command, *([self._folder / mutated] if mutated else ())), zone)

    def run(self, seed: int, culture: str = "", zone: str = "UTC") -> dict[str, list[int] | None]:
        """Runs every test in a new process. A test that failed has `None`."""
        with self.harness(zone) as harness:
            if (results := harness.run(seed=seed, culture=culture)) is None:
                raise ValueError(f"a test crashed or hung in {culture}, {zone}")
        return results.sites
