"""The formats of `purity diff`. Each is a module with a `render`."""

FORMATS = ("text", "markdown", "json")
