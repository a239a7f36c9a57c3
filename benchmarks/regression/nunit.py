"""Compiles generated tests against the real NUnit, and runs them."""

import shutil
import subprocess
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from purity._uses.testing.sdk import Sdk

DEBIAN_NUNIT = Path("/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll")
_SECONDS = 300


class Suite:
    """Lives in a folder with copies of the assemblies that it tests."""

    def __init__(
        self, sdk: Sdk, folder: Path, sources: Iterable[Path], references: Collection[Path]
    ) -> None:
        folder.mkdir(exist_ok=True)
        for each in references:
            shutil.copy(each, folder)
        self._tests = sdk.compile_library(sources, folder / "Tests.dll", references=[*references])
        self._command = (sdk.dotnet, sdk.build_tool(Path(__file__).parent / "harness"), self._tests)

    def run(
        self, seed: int, environment: Mapping[str, str] | None = None
    ) -> dict[str, list[int] | None]:
        """Gives the mutable sites that each test reached, or `None` if it failed."""
        done = subprocess.run(
            (*self._command, str(seed)), env=environment, capture_output=True, text=True, check=True
        )
        rows = map(str.split, done.stdout.splitlines())
        return {name: [*map(int, sites)] if word == "pass" else None for word, name, *sites in rows}

    def any_fails(self, tests: Iterable[str], environment: Mapping[str, str]) -> bool:
        """A crash or an endless loop is a failure too."""
        chosen = self._tests.with_name("chosen.txt")
        chosen.write_text("\n".join(tests), encoding="utf-8")
        try:
            done = subprocess.run(
                (*self._command, "0", chosen),
                env=environment,
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return True
        return done.returncode != 0 or any(
            each.startswith(b"fail ") for each in done.stdout.splitlines()
        )
