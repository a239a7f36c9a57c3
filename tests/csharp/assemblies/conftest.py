import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PURITY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def compile_library(dotnet):
    """Compiles C# files into the DLL at `output`."""
    compiler = max(dotnet.parent.glob("sdk/*/Roslyn/bincore/csc.dll"))
    pack = max(dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))

    def run(output: Path, sources, *options: str) -> Path:
        arguments = ["-nologo", "-t:library", "-unsafe", "-warn:0", f'-out:"{output}"', *options]
        arguments += [f'-r:"{each}"' for each in sorted(pack.glob("*.dll"))]
        arguments += [f'"{each}"' for each in sources]
        output.parent.mkdir(parents=True, exist_ok=True)
        response = output.with_suffix(".rsp")
        response.write_text("\n".join(arguments), encoding="utf-8")
        done = subprocess.run([dotnet, compiler, f"@{response}"], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
        return output

    return run
