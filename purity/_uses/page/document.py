"""Puts the page's markup, style, script and data into one file.

The data is compressed and in base 64, and the script shows it only as text nodes, so nothing from
the scanned code is ever read as markup. The page's own policy lets it load and run nothing else.
"""

import gzip
import html
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Final

from msgspec import json

from purity._uses.page.records import Dataset
from purity._uses.reports.logs import defused, in_markup

# They share one scope, and each uses only those before it.
_SCRIPTS: Final = (
    "dom.js",
    "data.js",
    "address.js",
    "search.js",
    "filters.js",
    "treemap.js",
    "map.js",
    "charts.js",
    "toolbar.js",
    "details.js",
    "table.js",
    "csv.js",
    "views.js",
    "main.js",
)


def as_page(dataset: Dataset) -> str:
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    packed = gzip.compress(json.encode(dataset), compresslevel=6, mtime=0)
    return Template(_asset("page.html")).substitute(
        title=defused(html.escape(dataset.title), in_markup),
        subtitle=html.escape(dataset.subtitle),
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
        data=b64encode(packed).decode(),
    )


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
