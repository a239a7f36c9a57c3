"""What a user may choose about a scan, whether in `purity.toml`, by a flag or through the API."""

from typing import Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from purity._vocabulary import Definition, Effect


class Settings(Struct, frozen=True, kw_only=True):
    """`None` means that nothing was chosen, which for `define` differs from choosing no symbols."""

    definition: Definition | None = None
    allow: tuple[Effect, ...] | None = None
    define: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    framework: str | None = None
    declare: tuple[tuple[str, frozenset[Effect]], ...] | None = None
    """Name patterns with the effects declared for them, in the order written."""

    def overridden_by(self, other: Self) -> Self:
        chosen = {name: value for name, value in asdict(other).items() if value is not None}
        return replace(self, **chosen)
