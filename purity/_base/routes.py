"""How an endpoint's route is written: a verb, a space and one of ASP.NET Core's templates."""

import re
from typing import Final

UNKNOWN: Final = "{?}"
"""Stands for a part that is no constant."""
ANY_VERB: Final = "ANY"
VERBS: Final = ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "CONNECT")
HANDLER_QUERY: Final = "?handler="
"""Comes between a page's template and the name of one of its handlers."""

PARAMETER: Final = re.compile(
    r"\{(?P<stars>\*{0,2})(?P<name>[^{}:=?*/]+)"
    r"(?P<constraints>(?::[^{}:=?(]*+(?:\(.*?\)(?=[:=?}]))?)*+)"
    r"(?:=(?P<default>[^{}]*))?(?P<optional>\?)?\}"
)
