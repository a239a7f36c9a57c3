"""Route templates, as ASP.NET Core combines them and fills them in."""

import re
from collections.abc import Mapping
from typing import Final

from purity._base.routes import PARAMETER

_TOKEN: Final = re.compile(r"\[\[|\]\]|\[(\w+)\]")
_ROOTS: Final = ("/", "~/")


def joined(*templates: str) -> str:
    """With one slash before each part, and none at the end."""
    parts = (template.removeprefix("~/").strip("/") for template in templates)
    return "/" + "/".join(filter(None, parts))


def is_absolute(template: str) -> bool:
    """Whether an action's or a page's template takes no prefix."""
    return template.startswith(_ROOTS)


def with_tokens(template: str, values: Mapping[str, str]) -> str:
    """Replaces `[controller]` and the like. A doubled bracket is a plain one."""
    return _TOKEN.sub(
        lambda token: values.get(token[1].lower(), token[0]) if token[1] else token[0][0], template
    )


def with_values(template: str, values: Mapping[str, str]) -> str:
    """Replaces parameters such as `{action=Index}`."""
    return PARAMETER.sub(lambda found: values.get(found["name"].lower(), found[0]), template)


def parameters_of(template: str) -> dict[str, str | None]:
    """The default of each, by its name in lower case. An optional one's is empty."""
    return {
        found["name"].lower(): "" if found["optional"] else found["default"]
        for found in PARAMETER.finditer(template)
    }
