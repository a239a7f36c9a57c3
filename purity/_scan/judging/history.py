"""Keeps each build set's last solution in the cache, and finds what has been edited since."""

import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, msgpack

from purity._analysis.solver.reuse import Edits, Memo
from purity._base.cache.keys import Digest, digest_of, key_of
from purity._base.cache.store import Cache
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.members import Compiled
from purity._scan.compiling.pieces import Piece, unpack


class _Stored(Struct, frozen=True, array_like=True):
    types: Digest
    pieces: list[Digest]
    memo: bytes


class History(NamedTuple):
    """A build set's last solution, as it is sent to a worker, which has no cache."""

    stored: _Stored | None
    replaced: Sequence[bytes] = ()
    """The pieces that the stored solution had, and that the build set has no longer."""

    def earlier(self, code: Mapping[Piece, Compiled]) -> tuple[Memo, Edits] | None:
        if self.stored is None or self.stored.types != _types_in(code):
            return None
        known = set(self.stored.pieces)
        edits = Edits.between(
            (each for packed in self.replaced for each in unpack(packed).procedures),
            (each for piece in code if piece.key not in known for each in code[piece].procedures),
        )
        return msgpack.decode(zlib.decompress(self.stored.memo), type=Memo), edits


def history_key(codebase: Codebase, build_set: int) -> Digest:
    """The key of a build set's last solution. Edits keep it, so each replaces the entry.

    It names no folder, so a copy of the code, such as the base of a diff, starts from it too.
    """
    options = codebase.options
    targets = ((one.project.path.name, one.target) for one in codebase.build_sets[build_set].builds)
    builds = [(name, one.framework, one.variation, one.symbols) for name, one in targets]
    policies = codebase.build_sets[build_set].policy, options.policy, options.regions
    rules = policies, options.calls, codebase.packs.digest
    unread = codebase.unread_in(codebase.build_sets[build_set])
    return key_of("solution", builds, codebase.references.digest, rules, unread)


def read_history(key: Digest, pieces: Sequence[Piece], cache: Cache) -> History:
    if (entry := cache.get(key)) is None:
        return History(None)
    stored, current = msgpack.decode(entry, type=_Stored), {each.key for each in pieces}
    replaced = [cache.get(each) for each in stored.pieces if each not in current]
    return History(None) if None in replaced else History(stored, [*filter(None, replaced)])


def history_entry(memo: Memo, code: Mapping[Piece, Compiled]) -> bytes:
    packed = zlib.compress(msgpack.encode(memo), level=1)
    return msgpack.encode(_Stored(_types_in(code), [each.key for each in code], packed))


def _types_in(code: Mapping[Piece, Compiled]) -> Digest:
    outlines = [each for compiled in code.values() for each in compiled.types]
    return digest_of(msgpack.encode(outlines))
