"""What the searches so far have left untested, as kept beside the tests.

A later run searches only where this no longer holds, so that an unrelated edit changes no test.
"""

from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError
from purity._project.workspace.json_files import read_json
from purity._uses.testing.generation.omissions import Omission, Reason

RECORD: Final = "untested.json"
_FORMAT: Final = 1


class Gap(Struct, frozen=True, omit_defaults=True):
    """A member with statements that no test runs."""

    statements: int
    missed: int
    is_barred: bool = False
    """Whether it was unsafe to call."""
    reason: str = ""
    """The name of the `Reason` why none of it is run."""
    detail: str = ""

    @property
    def omission(self) -> Omission | None:
        reason = Reason.__members__.get(self.reason.upper())
        return reason and Omission(reason, self.detail)


class Record(Struct, frozen=True):
    permits: tuple[str, ...] = ()
    factories: int = 0
    """A checksum of the user's."""
    may_do_io: bool = True
    """False if no generated test did input or output when it was written."""
    members: dict[str, Gap] = {}

    @property
    def text(self) -> str:
        """A line for each member, which merges well."""
        members = ",\n".join(
            f"  {_json(member)}: {_json(gap)}" for member, gap in sorted(self.members.items())
        )
        fields = _json(replace(self, members={}))[1:].partition(', "members"')[0]
        return f'{{"format": {_FORMAT}, {fields}, "members": {{\n{members}\n}}}}\n'


class _Versioned(Struct):
    format: int


def read_record(folder: Path) -> Record:
    file = folder / RECORD
    if not file.exists():
        return Record()
    try:
        version = read_json(str(file), _Versioned, "a record of purity testgen").format
        if version == _FORMAT:
            return read_json(str(file), Record, "a record of purity testgen")
    except InputError as error:
        raise InputError(f"{error}; delete it to have it written anew") from error
    raise InputError(f"{file}: has format {version}, which needs a later version of purity")


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
