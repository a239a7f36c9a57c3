"""The compiler's options that change what the same text means."""

from enum import IntEnum

from msgspec import Struct


class Version(IntEnum):
    """The versions of C# that bind valid code otherwise than the one before."""

    EARLY = 1
    HANDLERS = 10
    """An interpolated string converts to a handler."""
    PARAMS_COLLECTIONS = 13
    """`params` takes any collection, and `OverloadResolutionPriority` counts."""
    SPANS = 14
    """Span conversions are built in, `field` is a keyword, and `+=` may be an operator itself."""

    @classmethod
    def of(cls, major: int) -> "Version":
        return max((version for version in cls if version <= major), default=cls.EARLY)


class Language(Struct, frozen=True):
    version: Version = Version.SPANS
    is_checked: bool = False
    """Whether code outside `checked` and `unchecked` uses the checked operators."""
    older: tuple[Version, ...] = ()
    """The other versions that may compile the code, since `latest` depends on the SDK."""
