"""One server for most tests, each of which opens a folder of its own in it."""

import pytest

from benchmarks.editor.client import serving
from tests.uses.lsp.editing import move_to


@pytest.fixture(scope="module")
def client():
    with serving([], ["--static-only"]) as client:
        yield client


@pytest.fixture
def project(client, tmp_path):
    """Writes files, opens their folder, and returns their paths."""

    def open_project(files):
        folder = tmp_path / "a (b) #1"
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
        move_to(client, folder)
        return [folder / name for name in files]

    return open_project
