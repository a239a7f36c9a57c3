"""What a user may choose about a scan, whether in `purity.toml`, by a flag or through the API."""

from enum import StrEnum
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import asdict, replace

from purity._base.vocabulary import Definition, EffectOrKind

SHIPPED = "shipped"


class ForestChoice(Struct, frozen=True):
    """Which forest is asked about unknown methods, and how sure of purity it must be."""

    model: str | None = None
    """A path or `SHIPPED`. By default, the project's own forest if it has one."""
    threshold: float | None = None


class Severity(StrEnum):
    """What becomes of a rule's findings."""

    WARNING = "warning"
    """They fail the run."""
    NOTE = "note"
    OFF = "off"


class CheckSettings(Struct, frozen=True, kw_only=True):
    """The table `[check]`. Rules are named by their codes."""

    pure_attributes: tuple[str, ...] = ()
    rules: tuple[tuple[str, Severity], ...] = ()
    ignore: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each rule with patterns of the members that it passes over."""


class Settings(Struct, frozen=True, kw_only=True):
    """`None` means that nothing was chosen, which for `define` differs from choosing no symbols."""

    definition: Definition | None = None
    allow: tuple[EffectOrKind, ...] | None = None
    define: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None
    framework: str | None = None
    declare: tuple[tuple[str, frozenset[EffectOrKind]], ...] | None = None
    """Name patterns with the effects declared for them, in the order written."""
    reference: tuple[Path, ...] | None = None
    packs: tuple[Path, ...] | None = None
    cache: bool | None = None
    jobs: int | None = None
    calls: bool | None = None
    check: CheckSettings = CheckSettings()

    def overridden_by(self, other: Self) -> Self:
        unset = asdict(Settings())
        chosen = {name: value for name, value in asdict(other).items() if value != unset[name]}
        return replace(self, **chosen)
