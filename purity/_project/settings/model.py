"""What a user may choose about a scan, whether in `purity.toml`, by a flag or through the API."""

from enum import StrEnum
from pathlib import Path
from typing import Self, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from purity._base.vocabulary import Definition, EffectOrKind

_Value = TypeVar("_Value")
_Table: TypeAlias = tuple[tuple[str, _Value], ...]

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


class Preset(StrEnum):
    """A ready set of terms for a contract."""

    WORKFLOW = "workflow"


class Contract(Struct, frozen=True, kw_only=True):
    """One `[[check.contracts]]`: some members, and what they must not do at any depth."""

    name: str
    members: tuple[str, ...] = ()
    """This and the next four select. A member must match a pattern of each that has any."""
    projects: tuple[str, ...] = ()
    implements: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    endpoints: tuple[str, ...] = ()
    except_: tuple[str, ...] = ()
    forbid: tuple[EffectOrKind, ...] = ()
    forbid_calls: tuple[str, ...] = ()
    through: tuple[str, ...] = ()
    require_proof: bool = False
    preset: Preset | None = None
    file: str = ""
    """The path of the settings that hold it."""
    position: int = 0
    """Among the contracts of that file."""

    @property
    def selectors(self) -> dict[str, tuple[str, ...]]:
        """Those that are given, by their keys."""
        keys = ("members", "projects", "implements", "attributes", "endpoints")
        return {key: patterns for key in keys if (patterns := getattr(self, key))}


class CheckSettings(Struct, frozen=True, kw_only=True):
    """The table `[check]`. Rules are named by their codes."""

    pure_attributes: tuple[str, ...] | None = None
    rules: tuple[tuple[str, Severity], ...] = ()
    ignore: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each rule with patterns of the members that it passes over."""
    contracts: tuple[tuple[str, Contract], ...] = ()
    """By name."""

    def overridden_by(self, other: Self) -> Self:
        attributes = other.pure_attributes
        return replace(
            self,
            pure_attributes=self.pure_attributes if attributes is None else attributes,
            rules=_merged(self.rules, other.rules),
            ignore=_merged(self.ignore, other.ignore),
            contracts=_merged(self.contracts, other.contracts),
        )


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
    root: bool = False
    """Whether the files above this one are passed over."""

    def overridden_by(self, other: Self) -> Self:
        """Key by key, in the tables too. A list is one value, and is replaced whole."""
        unset = asdict(Settings())
        chosen = {name: value for name, value in asdict(other).items() if value != unset[name]}
        if self.declare and other.declare is not None:
            chosen["declare"] = _merged(self.declare, other.declare)
        return replace(self, **chosen | {"check": self.check.overridden_by(other.check)})


def _merged(outer: _Table[_Value], inner: _Table[_Value]) -> _Table[_Value]:
    """The inner rows come last, since the last declaration that matches wins."""
    replaced = dict(inner)
    return (*(row for row in outer if row[0] not in replaced), *inner)
