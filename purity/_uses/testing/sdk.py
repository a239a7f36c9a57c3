"""Finds the .NET SDK, and compiles C# with it. Neither MSBuild nor NuGet is involved."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

from msgspec import Struct

from purity._base.cache.store import user_folder
from purity._base.errors import InputError
from purity._project.workspace.frameworks import parse_version

_OLDEST: Final = 8
_ADVICE: Final = f"install the .NET SDK, {_OLDEST} or later, from https://dot.net/download"
_STRICT: Final = ("-optimize", "-nullable:enable", "-warn:9999", "-warnaserror")


class ToolError(InputError):
    """A tool is missing or has failed."""

    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(f"{message}:\n{printed[:4000]}" if printed else message)
        self.printed: Final = printed


def run_tool(*command: str | Path, timeout: float | None = None) -> bytes:
    """Return a command's standard output."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(str(error)) from error
    if done.returncode != 0:
        printed = (done.stdout + done.stderr).decode(errors="replace").strip()
        raise ToolError(f"{' '.join(map(str, command))} exited with {done.returncode}", printed)
    return done.stdout


class Sdk(Struct, frozen=True):
    dotnet: Path
    roslyn: Path
    """The folder of `csc.dll` and the compiler's libraries."""
    reference_pack: Path
    """The folder of the base library's reference assemblies, named after its framework."""

    @property
    def framework(self) -> str:
        return self.reference_pack.name

    @property
    def base_library(self) -> list[Path]:
        return sorted(self.reference_pack.glob("*.dll"))

    def compile_library(
        self,
        sources: Iterable[Path],
        output: Path,
        *,
        references: Sequence[Path] = (),
        options: Sequence[str] = (),
    ) -> Path:
        arguments = [
            *("-nologo", "-deterministic", "-langversion:latest", "-preferreduilang:en"),
            *("-target:library", f'-out:"{output}"', *options),
            *(f'-reference:"{path}"' for path in (*self.base_library, *references)),
            *(f'"{path}"' for path in sources),
        ]
        # The references alone would overflow a Windows command line.
        response = output.with_suffix(".rsp")
        response.write_text("\n".join(arguments), encoding="utf-8")
        self.run(self.roslyn / "csc.dll", "-noconfig", f"@{response}")
        return output

    def compile(
        self,
        sources: Iterable[Path],
        output: Path,
        *,
        references: Sequence[Path] = (),
        options: Sequence[str] = (),
    ) -> Path:
        """Compile a program for `run`. Its references are copied beside it."""
        options = ("-target:exe", *options)
        self.compile_library(sources, output, references=references, options=options)
        for reference in references:
            shutil.copy(reference, output.parent)
        version = self.framework.removeprefix("net") + ".0"
        runtime = {
            "framework": {"name": "Microsoft.NETCore.App", "version": version},
            "rollForward": "Major",
        }
        output.with_suffix(".runtimeconfig.json").write_text(
            json.dumps({"runtimeOptions": runtime})
        )
        return output

    def build_tool(self, folder: Path, references: Sequence[Path] = ()) -> Path:
        """Compile one of our own programs strictly, unless these very sources already were."""
        sources = sorted(folder.rglob("*.cs"))
        digest = hashlib.sha256(repr(self).encode() + b"".join(map(Path.read_bytes, sources)))
        tools = user_folder().absolute() / "tools"
        home = tools / f"{folder.name}-{digest.hexdigest()[:16]}"
        program = home / f"purity-{folder.name}.dll"
        try:
            if not program.exists():
                tools.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=tools) as scratch:
                    staged = Path(scratch, "staged", program.name)
                    staged.parent.mkdir()
                    self.compile(sources, staged, references=references, options=_STRICT)
                    staged.parent.rename(home)
        except OSError as error:
            if not os.path.exists(program):  # noqa: PTH110  Otherwise another run got there first.
                raise ToolError(
                    f"{home}: cannot be written: {error.strerror}; set PURITY_CACHE to a folder"
                ) from error
        return program

    def run(self, program: Path, *arguments: str | Path, timeout: float | None = None) -> bytes:
        return run_tool(self.dotnet, program, *arguments, timeout=timeout)


def find_sdk(dotnet: Path | None = None) -> Sdk:
    """Use the newest SDK beside `dotnet`, which is otherwise sought on PATH and at DOTNET_ROOT."""
    found = dotnet or shutil.which("dotnet")
    found = found or shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT", ""))
    if found is None:
        raise ToolError(f"dotnet is neither on PATH nor at DOTNET_ROOT: {_ADVICE}")
    executable = Path(found).resolve()
    # Where `dotnet` is a wrapper, as a snap's is, the variable says where the rest is.
    for root in (executable.parent, *map(Path, filter(None, [os.environ.get("DOTNET_ROOT")]))):
        roslyn = _newest(root / "sdk", "Roslyn/bincore")
        pack = _newest(root / "packs" / "Microsoft.NETCore.App.Ref", "ref/net*")
        if roslyn and pack:
            return Sdk(executable, roslyn, pack)
    raise ToolError(f"{executable} has only a runtime, or too old an SDK: {_ADVICE}")


def _newest(versions: Path, inner: str) -> Path | None:
    found = {
        parse_version(path.relative_to(versions).parts[0]): path
        for path in versions.glob(f"*/{inner}")
    }
    return found[max(found)] if found and max(found) >= (_OLDEST,) else None
