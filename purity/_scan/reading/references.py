"""Finds, reads and links the compiled assemblies that a scan depends on.

A scan binds to one assembly of each name: the newest, and one with code before one without. The
same package's builds for other frameworks and platforms are its twins.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec import Raw, msgpack
from msgspec.structs import replace

from purity._base.cache.keys import key_of
from purity._base.errors import InputError, Notice
from purity._csharp.il.assemblies import Assembly, AssemblyFile, is_of_platform, link_assemblies
from purity._csharp.metadata.images import Code, Image
from purity._csharp.symbols.library import base_library
from purity._project.workspace.model import Target
from purity._project.workspace.text import cause_of
from purity._scan.reading.inputs import Content, Inputs
from purity._scan.running.run import Run
from purity._scan.running.workers import spread


class References:
    """The assemblies that a scan uses. It is plain data until `link` is called."""

    def __init__(self, inputs: Inputs, run: Run) -> None:
        files, self.notices = read_assemblies(inputs.assemblies, run)
        projects = inputs.workspace.projects
        targets = [target for project in projects for target in project.targets]
        named = {path for target in targets for path in target.assemblies}
        running = {path for target in targets for path in target.runtime_assemblies}
        running.update(*({*target.assemblies}.difference(target.stubs) for target in targets))
        files = {path: file if path in running else _stub(file) for path, file in files.items()}

        scanned = {name for one in projects for name in (one.name, one.path.stem, one.assembly)}
        namesakes: dict[str, list[Path]] = {}
        for path in sorted(files, key=lambda one: _merit(files[one], one in named), reverse=True):
            image = files[path].image
            if image.name not in scanned and not _is_base_library(image):
                namesakes.setdefault(image.name, []).append(path)
        self._builds: dict[str, list[AssemblyFile]] = {}
        self._names: dict[Path, str] = {}
        self._displaced: dict[Path, str] = {}
        digests = []
        for name, (used, *others) in sorted(namesakes.items()):
            builds = {inputs.assemblies[used].digest: files[used]}
            self._names[used] = name
            for path in others:
                file, digest = files[path], inputs.assemblies[path].digest
                is_twin = path not in named or _package_of(path) == _package_of(used)
                if is_twin and not file.image.is_reference:
                    builds.setdefault(digest, file)
                if is_twin or file.image.is_reference or digest in builds:
                    self._names[path] = name
                else:
                    self._displaced[path] = name
                    message = f"not used, since a scan has one assembly of each name: {used}"
                    self.notices.append(Notice(str(path), message))
            self._builds[name] = list(builds.values())
            digests.append((list(builds), files[used].image.is_reference))
        self.digest = key_of("references", digests)
        self._dependents = {name: self._depending_on(name) for name in {*self._displaced.values()}}
        self.twinned = frozenset(name for name, builds in self._builds.items() if builds[1:])

    def link(self) -> dict[str, Assembly]:
        files = (builds[0] for builds in self._builds.values())
        return {assembly.assembly: assembly for assembly in link_assemblies(files)}

    def link_twins(self) -> Iterator[tuple[Assembly, ...]]:
        """Further sets of all the assemblies. Every twin is in one of them."""
        for number in range(1, max(map(len, self._builds.values()), default=0)):
            yield link_assemblies(builds[number % len(builds)] for builds in self._builds.values())

    def names_for(self, target: Target) -> list[str]:
        """The names of the assemblies that a build can use, less any that call a displaced one."""
        displaced = (self._displaced[path] for path in target.assemblies if path in self._displaced)
        unusable = {name for lost in displaced for name in self._dependents[lost]}
        names = (self._names[path] for path in target.assemblies if path in self._names)
        return [name for name in names if name not in unusable]

    def aliases_for(self, target: Target) -> dict[str, tuple[str, ...]]:
        """A compilation's extern aliases, by the name of their project or assembly."""
        return {self._names.get(Path(name), name): aliases for name, aliases in target.aliases}

    def _depending_on(self, name: str) -> list[str]:
        """The assemblies that refer to one, directly or through others."""
        found = [name]
        for referenced in found:
            found += (
                other
                for other, builds in self._builds.items()
                if other not in found and referenced in builds[0].image.references
            )
        return found[1:]


def read_assemblies(
    contents: Mapping[Path, Content], run: Run
) -> tuple[dict[Path, AssemblyFile], list[Notice]]:
    """The assemblies that can be read, and a notice for each of the others."""
    keys = {path: key_of("assembly", each.digest) for path, each in contents.items()}
    images = {path: run.cache.get(key) for path, key in keys.items()}
    missing = [(path, contents[path].data) for path, image in images.items() if image is None]
    notices = []
    results = run.counted("Reading assemblies", len(missing), spread(_read, missing, run.jobs))
    for (path, _), result in zip(missing, results, strict=True):
        if isinstance(result, Notice):
            notices.append(result)
        else:
            images[path] = result
            run.cache.put(keys[path], result)
    files = {
        path: AssemblyFile(msgpack.decode(image, type=Image), contents[path].data)
        for path, image in images.items()
        if image
    }
    return files, notices


def _read(file: tuple[Path, bytes]) -> bytes | Notice:
    from purity._csharp.metadata.imaging import read_image  # dnfile is slow to import.

    path, data = file
    try:
        return msgpack.encode(read_image(path, data))
    except InputError as error:
        return Notice(str(path), cause_of(error, str(path)))


def _stub(file: AssemblyFile) -> AssemblyFile:
    code = Raw(msgpack.encode(Code({}, {})))
    return AssemblyFile(replace(file.image, is_reference=True, code=code), file.data)


def _package_of(path: Path) -> Path:
    """A package keeps its builds in `lib/<framework>` and `runtimes/<platform>/lib/<framework>`."""
    if path.parent.parent.name != "lib":
        return path
    above = path.parents[2]
    return above.parent.parent if above.parent.name == "runtimes" else above


def _merit(file: AssemblyFile, is_named: bool) -> tuple[object, ...]:
    return file.image.version, not file.image.is_reference, is_named


def _is_base_library(image: Image) -> bool:
    """Whether it is a part of the base library, or a package that backports one."""
    public = image.public_types
    backports = base_library().type_names if is_of_platform(image) else ()
    return "System.Object" in public or all(name in backports for name in public)
