"""How any stage says that the user's input is at fault."""

from msgspec import Struct


class InputError(Exception):
    """The input cannot be used at all. The message names the file and the cause."""


class Notice(Struct, frozen=True, order=True):
    """Part of the input could not be used, and the scan went on without it."""

    file: str
    message: str
