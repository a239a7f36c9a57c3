"""Compares two snapshots, and groups what changed under the edits that caused it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Final, NamedTuple

from purity._base.errors import Notice
from purity._base.vocabulary import EFFECTS_AND_KINDS, Effect
from purity._uses.diff.changes import Comparison, Direction, Edit, Link, Status, Subject
from purity._uses.diff.gains import Gains, Origin
from purity._uses.diff.pairing import Side, paired
from purity._uses.diff.snapshot import UNKNOWN, Form, Routine, Site, Snapshot, Word, family_of
from purity._uses.diff.stored_lambdas import stored_gains

_ORDER: Final = (*EFFECTS_AND_KINDS, UNKNOWN)
_COMMONPLACE: Final = frozenset((Effect.USES_THIS, Effect.FILLS_CACHE))
"""Nearly any edit changes these, and no caller can tell."""


class _Cause(NamedTuple):
    """Where an edit is."""

    file: str
    line: int
    key: str


def compare(name: str, base: Snapshot, head: Snapshot, asked: Collection[str]) -> Comparison:
    """`asked` are effects that matter to the user, whatever the definition says of them."""
    ignored = _COMMONPLACE - head.forbidden - set(asked)
    old, new = paired(base, head)
    edits = (*_edits(new, ignored), *_edits(old, ignored))
    return Comparison(base=name, edits=edits, notices=_new_notices(base, head, new))


def _edits(side: Side, ignored: Collection[Word]) -> Iterator[Edit]:
    gains = Gains(side)
    affected: dict[_Cause, dict[str, set[Word]]] = defaultdict(lambda: defaultdict(set))
    origins: dict[_Cause, dict[Word, Origin]] = defaultdict(dict)
    gainers: dict[Word, list[str]] = defaultdict(list)
    for key, routine in side.routines.items():
        for word in gains.of(key).difference(ignored) if routine.is_shown else ():
            gainers[word].append(key)
    for key, word in stored_gains(side, gains):
        gainers[word].append(key)
    for word, keys in gainers.items():
        for origin, followers in gains.origins(word, keys):
            cause = _cause(side, origin, gains.editor(origin, word))
            origins[cause].setdefault(word, origin)
            for follower in followers:
                affected[cause][side.routines[follower].owner or follower].add(word)
    for cause in sorted(affected):
        words = _in_order(origins[cause])
        subjects = {key: _subject(side, key, own) for key, own in affected[cause].items()}
        # The edited member leads, since the others only follow it.
        keys = sorted(subjects, key=lambda key: (key != cause.key, *_place(subjects[key])))
        is_endpoint = {key: side.routines[key].form is Form.ENDPOINT for key in keys}
        yield Edit(
            change=Direction.LOST if side.is_base else Direction.GAINED,
            effects=words,
            member=side.routines[cause.key].id,
            file=cause.file,
            line=cause.line,
            chain=tuple(_chain(side, cause, origins[cause][words[0]], words[0])),
            members=tuple(subjects[key] for key in keys if not is_endpoint[key]),
            endpoints=tuple(subjects[key] for key in keys if is_endpoint[key]),
        )


def _cause(side: Side, origin: Origin, editor: str | None) -> _Cause:
    if editor is None:
        return _Cause(origin.site.file, origin.site.line, origin.key)
    routine = side.routines[editor]
    writes = (site for site in routine.sites if site.operation == f"{origin.site.operation}=")
    place = next(writes, routine)
    return _Cause(place.file, place.line, editor)


def _chain(side: Side, cause: _Cause, origin: Origin, word: Word) -> Iterator[Link]:
    """The shortest way from the edit to where the effect happens."""
    if cause.key != origin.key:
        yield Link(side.routines[cause.key].id, cause.file, cause.line, "has changed")
    family = family_of(word)
    paths, seen = [[origin]], {origin.key}
    for path in paths:
        callee = path[-1].site.callee
        if callee is None or callee not in side.routines:
            break
        if callee not in seen:
            seen.add(callee)
            sites = (site for site in side.routines[callee].sites if site.words & family)
            paths += ([*path, Origin(callee, site)] for site in sites)
    yield from (_link(side.routines[key], site) for key, site in path)


def _link(routine: Routine, site: Site) -> Link:
    return Link(routine.id, site.file, site.line, site.action)


def _subject(side: Side, key: str, words: Iterable[Word]) -> Subject:
    own, other = side.routines[key], side.counterpart(key)
    now, then = (other, own) if side.is_base else (own, other)
    if now is None or then is None:
        status = Status.REMOVED if side.is_base else Status.NEW
    else:
        status = Status.KEPT if now.id == then.id else Status.RENAMED
    shown = now or own
    return Subject(
        id=shown.id,
        project=shown.project,
        file=shown.file,
        line=shown.line,
        status=status,
        was=then.id if then and status is Status.RENAMED else None,
        effects=_in_order(words),
    )


def _place(subject: Subject) -> tuple[str, int, str]:
    return subject.file, subject.line, subject.id


def _in_order(words: Iterable[Word]) -> tuple[Word, ...]:
    return tuple(sorted(words, key=_ORDER.index))


def _new_notices(base: Snapshot, head: Snapshot, new: Side) -> tuple[Notice, ...]:
    """A warning that has only moved to another line is not new, unless it now hides more."""

    def gist(notice: Notice) -> tuple[str, str]:
        return notice.file, re.sub(r"^line \d+: ", "", notice.message)

    known = set(map(gist, base.notices))
    worsened = {routine.file for routine in _newly_unread(new)}
    return tuple(
        notice
        for notice in head.notices
        if gist(notice) not in known or (notice.unread and notice.file in worsened)
    )


def _newly_unread(new: Side) -> Iterator[Routine]:
    for key, routine in new.routines.items():
        if routine.is_unread and routine.is_shown:
            before = new.counterpart(key)
            if not (before and before.is_unread):
                yield routine
