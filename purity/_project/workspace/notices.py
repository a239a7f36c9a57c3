"""Words a notice for reports, which are shared, and so should not say where the code lies."""

import re
from pathlib import Path

from msgspec.structs import replace

from purity._base.errors import Notice
from purity._project.workspace.paths import ancestors, inside, parent, readable, relative_name

_MODEL_OF_SDK = str(Path(__file__).with_name("msbuild"))


def attributed(notice: Notice, project: str) -> Notice:
    """What our model of the SDK fails to find, it looked for on the project's behalf."""
    return replace(notice, file=project) if parent(notice.file) == _MODEL_OF_SDK else notice


def relative_to(root: str, notice: Notice) -> Notice:
    """Its file, and the paths in its message, as they are reached from the scanned folder."""
    file = relative_name(notice.file, root) if Path(notice.file).is_absolute() else notice.file
    message = notice.message
    for depth, folder in enumerate([*ancestors(root)][:-1]):
        message = re.sub(rf"(?<![^\s'\"=;]){re.escape(inside(folder))}", "../" * depth, message)
    return Notice(readable(file), readable(message), notice.unread)
