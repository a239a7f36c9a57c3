"""Chooses what to hide, in the ways that code goes missing from real projects."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from msgspec import Struct

from purity._forest.learning.excerpt import keep_files, paths_in, type_named_by
from purity._project.workspace.model import Workspace

_COLLECTIONS = "System.Collections.Generic."
_PACKAGES = (
    (_COLLECTIONS + "List`*", _COLLECTIONS + "LinkedList*", _COLLECTIONS + "Stack`*"),
    (_COLLECTIONS + "Dictionary`*", _COLLECTIONS + "Sorted*", _COLLECTIONS + "Queue`*"),
    (_COLLECTIONS + "HashSet`*", "System.Collections.ObjectModel.*"),
    ("System.Collections.Concurrent.*", "System.Collections.Immutable.*"),
    ("System.Linq.*",),
    ("System.IO.*", "System.Net.*", "System.Data.*"),
    ("System.Text.StringBuilder*",),
    ("System.Text.Encod*", "System.Text.RegularExpressions.*", "System.Text.Json.*"),
    ("System.Math", "System.MathF", "System.Numerics.Complex", "System.Numerics.BigInteger"),
    ("System.Convert", "System.BitConverter", "System.Buffer", "System.Buffers.*"),
    ("System.DateTime*", "System.TimeSpan", "System.Guid", "System.Random", "System.Uri"),
    ("System.Console", "System.Environment", "System.GC", "System.Diagnostics.[DPST]*"),
    ("System.Threading.Interlocked", "System.Threading.Volatile", "System.Threading.Thread"),
    ("System.Globalization.*",),
    ("System.Xml.*", "System.ComponentModel.*"),
)
"""Parts of the library that stand in for a third party's package."""
_FOUNDATIONS = (
    ("System.String", "System.Char"),
    ("System.Array", "System.MemoryExtensions"),
    (_COLLECTIONS + "IList`*", _COLLECTIONS + "ICollection`*", _COLLECTIONS + "IDictionary`*"),
)
"""The language rests on these, so only their effects are ever hidden."""
_HIDDEN_SHARE = 0.3


class View(Struct, frozen=True):
    """A workspace with something hidden."""

    kind: str
    workspace: Workspace
    hidden_types: tuple[str, ...] = ()
    hidden_effects: tuple[str, ...] = ()


def masked_views(workspace: Workspace, random: Random) -> Iterator[View]:
    """One view of each kind. Between them they hide every stand-in package once."""
    packages = random.sample(_PACKAGES, len(_PACKAGES))
    paths = paths_in(workspace.projects)
    names = sorted({type_named_by(path) for path in paths} - {""})
    random.shuffle(names)
    count = round(len(names) * _HIDDEN_SHARE)

    lost = set(names[: count // 2])
    remaining = {path for path in paths if type_named_by(path) not in lost}
    hidden = tuple(pattern for package in packages[::2] for pattern in package)
    yield View("dependency", keep_files(workspace, remaining), hidden_types=hidden)

    yield View("namespace", keep_files(workspace, paths - _some_folders(paths, random)))

    opaque = [*packages[1::2], random.choice(_FOUNDATIONS)]
    opaque += [_patterns_for(name) for name in names[len(names) - count :]]
    hidden = tuple(pattern for package in opaque for pattern in package)
    yield View("catalogue", workspace, hidden_effects=hidden)


def _patterns_for(name: str) -> tuple[str, ...]:
    """In any namespace or none, and with any type parameters."""
    return tuple(prefix + name + suffix for prefix in ("", "*.") for suffix in ("", "`*"))


def _some_folders(paths: set[Path], random: Random) -> set[Path]:
    """Whole folders, which by convention are namespaces. Too large a one is lost in part."""
    folders: defaultdict[Path, list[Path]] = defaultdict(list)
    for path in sorted(paths, key=Path.as_posix):
        folders[path.parent].append(path)
    shuffled = random.sample(list(folders.values()), len(folders))
    ordered = [path for folder in shuffled for path in folder]
    return set(ordered[: round(len(paths) * _HIDDEN_SHARE)])
