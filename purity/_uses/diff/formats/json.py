"""A comparison for programs. Fields may be added; none may be removed or change its meaning."""

import json

import msgspec

from purity._uses.diff.changes import Comparison
from purity._uses.reports.logs import defused, in_json


def render(comparison: Comparison) -> str:
    document = {"format": 1, **msgspec.to_builtins(comparison)}
    return defused(json.dumps(document, indent=2), in_json) + "\n"
