"""Finds a build set's endpoints, and says which code to judge for each."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct

from purity._analysis.ir.program import id_of
from purity._analysis.verdicts.judging import Listing
from purity._analysis.verdicts.records import Judgement
from purity._base.spans import unpack
from purity._base.vocabulary import Basis, Blocker, Cause, Level, Verdict
from purity._csharp.endpoints.facts import Handler
from purity._csharp.endpoints.resolution import resolve
from purity._scan.compiling.members import Compiled
from purity._scan.reading.build_sets import Build, BuildSet
from purity._scan.running.options import Options

Identity: TypeAlias = tuple[str, int, str, str]

UNLISTED_KINDS: Final = ("lambda", "reference")
"""Those of code that no method's record stands for. The second is named by an ID of its own."""

_UNFOLLOWED: Final = Blocker(Cause.OPEN_DELEGATE, "the delegate that is mapped")


class Address(Struct, frozen=True, array_like=True):
    """Where an endpoint is, for a request and in the source."""

    route: str
    file: str
    line: int
    member: str | None
    aliases: tuple[str, ...]
    """The other routes that lead to it, as `GET /Index` does to `GET /`."""

    @property
    def identity(self) -> Identity:
        """What it is known by in all builds, and sorted by."""
        return self.file, self.line, self.route, self.member or ""


class Located(NamedTuple):
    address: Address
    project: str
    listing: Listing


def endpoints_in(
    build_set: BuildSet, code: Mapping[Build, Sequence[Compiled]], options: Options
) -> Iterator[Located]:
    """An endpoint belongs to the file that has its controller, its page or its delegate."""
    facts = {
        build.project.name: [piece.endpoints for piece in pieces] for build, pieces in code.items()
    }
    types = (outline for pieces in code.values() for piece in pieces for outline in piece.types)
    routes = resolve(facts, _hosts(build_set.builds), types)
    if not routes:
        return
    projects = {
        file: build.project.name
        for build in build_set.judged
        if not build.project.is_test
        for file in build_set.files_of(build, options)
    }
    listed = {source.name for build in code for source in build.target.sources if source.listed}
    members = {
        listing.key: (build.project.name, listing)
        for build, pieces in code.items()
        for piece in pieces
        for listing in piece.listings
        if listing.file in listed
    }
    for verb, templates, handler in routes:
        if handler.site.file in projects:
            unlisted = projects[handler.site.file], _listing_at_site(handler)
            project, listing = members.get(handler.key, unlisted)
            route, *aliases = (f"{verb} {template}" for template in templates)
            address = Address(route, listing.file, listing.line, handler.member, tuple(aliases))
            yield Located(address, project, listing)


def _hosts(builds: Sequence[Build]) -> dict[str, list[str]]:
    hosts = {build.project.name: {build.project.name} for build in builds}
    for build in reversed(builds):
        for reference in build.references:
            hosts.setdefault(reference.project.name, set()).update(hosts[build.project.name])
    return {name: sorted(names) for name, names in hosts.items()}


def _listing_at_site(handler: Handler) -> Listing:
    """A lambda has the ID of the member around it."""
    file, span = handler.site.file, unpack(handler.site.span)
    member_id = handler.member or id_of(handler.key).partition("/")[0]
    kind = "reference" if handler.member else "lambda"
    return Listing(handler.key, member_id, file, span, span, kind, None, ())


def unfollowed(project: str, listing: Listing) -> Judgement:
    """The judgement of a delegate whose code was not found."""
    return Judgement(
        id=listing.id,
        project=project,
        file=listing.file,
        span=listing.span,
        extent=listing.extent,
        kind=listing.kind,
        verdict=Verdict.UNKNOWN,
        basis=Basis.STATIC,
        level=Level.UNKNOWN,
        effects=(),
        conditions=(),
        blockers=(_UNFOLLOWED,),
        failure=None,
        calls=(),
    )
