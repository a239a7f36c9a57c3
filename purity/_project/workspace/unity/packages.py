"""The packages of a Unity project, on whose versions an `.asmdef` may make symbols depend."""

import re
from collections.abc import Iterator

from msgspec import Struct

from purity._base.errors import InputError, Notice
from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import parse_version
from purity._project.workspace.json_files import read_json
from purity._project.workspace.paths import join
from purity._project.workspace.text import cause_of

_VERSION = r"\s*(\d[\w.+-]*)?\s*"
_RANGE = re.compile(rf"([\[(]){_VERSION}(?:(,){_VERSION})?([\])])")


class _Locked(Struct):
    version: str = ""


class _Manifest(Struct):
    """`manifest.json`, `packages-lock.json` or a package's own `package.json`."""

    name: str = ""
    version: str = ""
    dependencies: dict[str, str | _Locked] = {}

    def versions(self) -> Iterator[tuple[str, str]]:
        for name, entry in self.dependencies.items():
            yield name, entry if isinstance(entry, str) else entry.version


class Packages(Struct, frozen=True):
    versions: dict[str, str] = {}
    is_complete: bool = False
    """If not, any other package may be installed as a dependency of these."""
    folders: tuple[str, ...] = ()
    """The folders of the packages whose source the project holds, or names by its path."""

    def satisfy(self, name: str, expression: str) -> bool | None:
        """Whether a package is there in a version within a range; `None` if that is not known."""
        if name not in self.versions:
            return False if self.is_complete else None
        return _is_within(self.versions[name], expression.strip())


def read_packages(root: str, disk: Disk, notices: set[Notice]) -> Packages:
    def read(folder: str, name: str) -> _Manifest | None:
        if path := disk.find(join(folder, name)):
            try:
                return read_json(path, _Manifest, "a list of Unity packages")
            except InputError as error:
                notices.add(Notice(path, cause_of(error, path)))
                return _Manifest(dependencies={"": ""})
        return None

    top = join(root, "Packages")
    versions = dict((read(top, "manifest.json") or _Manifest()).versions())
    lock = read(top, "packages-lock.json")
    local = (text[5:] for text in versions.values() if text.startswith("file:"))
    found = (disk.find(join(top, name)) for name in (*disk.listing(top).folders, *local))
    folders = tuple(dict.fromkeys(filter(None, found)))
    is_flat = all(name.startswith("com.unity.modules.") for name in versions)
    versions.update(lock.versions() if lock else ())
    for package in filter(None, (read(folder, "package.json") for folder in folders)):
        versions[package.name] = package.version
        is_flat &= not package.dependencies
    is_locked = lock is not None and "" not in lock.dependencies
    return Packages(versions, is_locked or is_flat, folders)


def _is_within(version: str, expression: str) -> bool | None:
    """`1.2` means 1.2 or later, `[1.2]` exactly that, and `[1.2,2.0)` an interval."""
    if not expression:
        return True
    is_bare = expression[0].isdecimal()
    found = _RANGE.fullmatch(f"[{expression},)" if is_bare else expression)
    if not found or not version[:1].isdecimal():
        return None
    opening, least, comma, greatest, closing = found.groups()
    actual, verdicts = parse_version(version), []
    for bound, is_least in ((least, True), (greatest if comma else least, False)):
        if bound and actual != parse_version(bound):
            verdicts.append((actual > parse_version(bound)) == is_least)
        elif bound and bound != version and re.search(r"[^\d.]", bound + version):
            return None  # They differ only as previews do.
        elif bound:
            verdicts.append(opening == "[" if is_least else closing == "]")
    return all(verdicts)
