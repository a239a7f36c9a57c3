"""Finds the .NET SDK, and compiles and runs C# with it. Neither MSBuild nor NuGet is involved."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from purity._workspace.frameworks import parse_version

_CACHE = Path(__file__).parent.parent / ".benchmark_cache"


class ToolError(Exception):
    """A tool is missing or has failed. The message holds what it printed."""


def run_tool(*command: str | Path, timeout: float | None = None) -> bytes:
    """Return a command's standard output."""
    try:
        done = subprocess.run(command, capture_output=True, timeout=timeout, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(str(error)) from error
    if done.returncode != 0:
        printed = (done.stdout[:4000] + done.stderr[-4000:]).decode(errors="replace")
        raise ToolError(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{printed}")
    return done.stdout


class Sdk(Struct, frozen=True):
    dotnet: Path
    roslyn: Path
    """The folder of `csc.dll` and the compiler's libraries."""
    reference_pack: Path
    """The folder of the base library's reference assemblies, named after its framework."""

    @property
    def base_library(self) -> list[Path]:
        return sorted(self.reference_pack.glob("*.dll"))

    def compile(
        self,
        sources: Iterable[Path],
        output: Path,
        *,
        references: Sequence[Path] = (),
        options: Sequence[str] = (),
    ) -> Path:
        """Compile a program for `run`. Its references are copied beside it."""
        arguments = [
            *("-nologo", "-deterministic", "-langversion:latest", f'-out:"{output}"', *options),
            *(f'-reference:"{path}"' for path in (*self.base_library, *references)),
            *(f'"{path}"' for path in sources),
        ]
        # The references alone would overflow a Windows command line.
        response = output.with_suffix(".rsp")
        response.write_text("\n".join(arguments), encoding="utf-8")
        self.run(self.roslyn / "csc.dll", f"@{response}")
        for reference in references:
            shutil.copy(reference, output.parent)
        version = self.reference_pack.name.removeprefix("net") + ".0"
        runtime = {
            "framework": {"name": "Microsoft.NETCore.App", "version": version},
            "configProperties": {"System.Globalization.Invariant": True},
        }
        output.with_suffix(".runtimeconfig.json").write_text(
            json.dumps({"runtimeOptions": runtime})
        )
        return output

    def build_tool(self, folder: Path, references: Sequence[Path] = ()) -> Path:
        """Compile one of our own programs strictly, unless these very sources already were."""
        sources = sorted(folder.glob("*.cs"))
        digest = hashlib.sha256(repr(self).encode() + b"".join(map(Path.read_bytes, sources)))
        home = _CACHE / f"{folder.name}-{digest.hexdigest()[:16]}"
        name = f"{folder.name}.dll"
        if not home.exists():
            _CACHE.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=_CACHE) as scratch:
                staged = Path(scratch, "staged")
                staged.mkdir()
                options = ("-optimize", "-nullable:enable", "-warn:9999", "-warnaserror")
                self.compile(sources, staged / name, references=references, options=options)
                try:
                    staged.rename(home)
                except OSError:
                    if not home.exists():  # Otherwise another run got there first.
                        raise
        return home / name

    def run(self, program: Path, *arguments: str | Path, timeout: float | None = None) -> bytes:
        return run_tool(self.dotnet, program, *arguments, timeout=timeout)


def find_sdk(dotnet: Path | None = None) -> Sdk:
    """Use the newest SDK beside `dotnet`, which is otherwise sought on PATH and at DOTNET_ROOT."""
    found = dotnet or shutil.which("dotnet")
    found = found or shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT", ""))
    if found is None:
        raise ToolError("the .NET SDK was not found: put dotnet on PATH, or set DOTNET_ROOT")
    executable = Path(found).resolve()
    return Sdk(
        executable,
        _newest(executable.parent / "sdk", "Roslyn/bincore"),
        _newest(executable.parent / "packs" / "Microsoft.NETCore.App.Ref", "ref/net*"),
    )


def _newest(versions: Path, inner: str) -> Path:
    found = list(versions.glob(f"*/{inner}"))
    if not found:
        raise ToolError(f"{versions} holds no {inner}: install the .NET SDK, not just the runtime")
    return max(found, key=lambda path: parse_version(path.relative_to(versions).parts[0]))
