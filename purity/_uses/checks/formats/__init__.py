"""The output formats. Each is a module of its name, with `render(outcome, sources)`."""

from typing import Final

FORMATS: Final = ("text", "msbuild", "json", "sarif")
