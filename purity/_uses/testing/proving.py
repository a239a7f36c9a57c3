"""Finds out whether confinement works here, by having a confined runner try to get out."""

import sys
import tempfile
from functools import cache
from pathlib import Path

from purity._uses.testing.runner import Runner
from purity._uses.testing.sdk import Sdk, ToolError


@cache
def why_unconfined(sdk: Sdk) -> str | None:
    """`None` if every attempt of `Escapes.cs` was both refused and noticed."""
    if sys.platform != "linux":
        return "it needs Linux"
    with tempfile.TemporaryDirectory(prefix="purity-") as folder:
        target = Path(folder, "target")
        target.touch()
        with Runner(sdk, (), is_confined=True) as runner:
            try:
                escapes = runner.demand("escapes", {}, list[str])
                for name in escapes:
                    has_escaped, attempts = runner.try_escape(name, target)
                    if has_escaped or not attempts:
                        return f"an attempt to {name} was not caught"
            except ToolError as error:
                return error.printed.rpartition("\n")[2] or "the runner does not start confined"
    return None
