"""The manual's links lead somewhere, and the paths that it names exist."""

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.folders import CHECKOUT

PAGES = [
    CHECKOUT / "README.md",
    CHECKOUT / "models/card.md",
    *sorted(CHECKOUT.glob("docs/**/*.md")),
]
FENCED = re.compile(r"^```.*?^```$", re.DOTALL | re.MULTILINE)
INLINE_CODE = re.compile(r"(`+)(.+?)\1", re.DOTALL)
PACKAGES = "|".join(folder.name for folder in CHECKOUT.glob("purity/_[a-z]*") if folder.is_dir())
PATH = re.compile(rf"(?<![\w./])(?:purity|tests|data|benchmarks|features|{PACKAGES})/[\w./*-]*")


def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", INLINE_CODE.sub("", prose_of(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


def missing_paths(page: Path) -> Iterator[str]:
    """A path that starts with the name of a package is under `purity/`."""
    for _, code in INLINE_CODE.findall(prose_of(page)):
        for path in PATH.findall(code):
            root = CHECKOUT / "purity" if path.startswith("_") else CHECKOUT
            if not any(root.glob(path)):
                yield path


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(CHECKOUT).as_posix())
def test_links_and_paths_lead_somewhere(page):
    assert [*broken_links(page), *missing_paths(page)] == []


def test_the_readme_leads_to_every_page():
    readme = (CHECKOUT / "README.md").read_text(encoding="utf-8")
    names = [page.relative_to(CHECKOUT).as_posix() for page in PAGES[1:]]
    assert [name for name in names if f"]({name})" not in readme] == []


def test_what_is_broken_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `first` part\n"
        "[a](#the-first-part) [b](page.md#second) [c](gone.md) `x[0](y)`\n"
        "`pytest tests/gone` `tests/folders.py` `_base/gone.py` `_base/files.py`\n"
        "```\n# Second\n[d](fenced.md)\n```\n"
    )
    assert list(broken_links(page)) == ["page.md#second", "gone.md"]
    assert list(missing_paths(page)) == ["tests/gone", "_base/gone.py"]
