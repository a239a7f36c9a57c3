"""The public records of a scan. The JSON output is these same records, field for field."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import force_setattr

from purity._analysis.verdicts.definitions import forbidden_by
from purity._base.errors import Notice
from purity._base.vocabulary import (
    EFFECTS_AND_KINDS,
    Basis,
    Cause,
    Definition,
    Effect,
    EffectOrKind,
    Kind,
    Level,
    StoredEffectOrKind,
    Verdict,
)


def _words(names: tuple[str, ...]) -> tuple[EffectOrKind, ...]:
    """A report that comes from the cache has plain strings."""
    return tuple(EFFECTS_AND_KINDS[name] for name in names)


class Blocker(Struct, frozen=True):
    """Something that the analysis could not see.

    The analyser's own is a tuple, which JSON would print as an array and which could never grow.
    """

    cause: Cause
    subject: str
    """The member, name or message concerned."""


class Method(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The answer for one method, constructor, finaliser, operator or accessor."""

    id: str
    """The compiler's documentation-comment ID."""
    project: str
    file: str
    """Relative to the scanned folder, with `/`."""
    line: int
    kind: str
    """`method`, `constructor`, `finalizer`, `operator` or `accessor`."""
    verdict: Verdict
    basis: Basis
    confidence: float | None
    """The probability that the verdict is right; `None` for `unknown`."""
    pure_probability: float | None = None
    """The forest's answer; `None` where it was not asked."""
    level: Level
    effects: tuple[Effect, ...]
    """Every effect that was traced, allowed or not."""
    kinds: tuple[Kind, ...]
    """The kinds of its `io` and `nondeterministic`."""
    conditions: tuple[str, ...]
    """The delegate parameters that a `conditional` verdict depends on."""
    blockers: tuple[Blocker, ...]
    """The nearest few things that the analysis could not see."""
    failure: Blocker | None = None
    """A syntax error, a limit or an internal error in this very member."""
    calls: tuple[str, ...] | None = None
    """The IDs that its written calls bind to; `None` unless they were asked for."""
    definition: Definition | None = None
    """This and `allowed` are what it was judged by; `None` where both are the report's."""
    allowed: tuple[StoredEffectOrKind, ...] | None = None

    def __post_init__(self) -> None:
        if self.allowed is not None:
            force_setattr(self, "allowed", _words(self.allowed))


class Endpoint(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The answer for one route of a controller's action, a page's handler or a mapped delegate."""

    route: str
    """A verb and a template, as in `GET /carts/{id}`. `{?}` is a part that is no constant."""
    file: str
    line: int
    member: str | None
    """The ID of its code; `None` for a lambda or a local function."""
    verdict: Verdict
    effects: tuple[Effect, ...]
    kinds: tuple[Kind, ...]
    basis: Basis = Basis.STATIC
    confidence: float | None = None
    """That of a prediction; `None` for any other basis."""


class Summary(Struct, frozen=True, kw_only=True):
    """A report's counts. `predicted` overlaps those of the verdicts."""

    files: int
    methods: int
    pure: int
    conditional: int
    impure: int
    unknown: int
    predicted: int
    packs: tuple[str, ...] = ()
    unknown_packages: tuple[str, ...] = ()


class Report(Struct, frozen=True, kw_only=True):
    """The result of one scan."""

    definition: Definition
    """The scanned folder's definition, which judged each method that names none of its own."""
    allowed: tuple[StoredEffectOrKind, ...]
    """What a pure method may have: the definition's effects, and any effects or kinds on top."""
    files: int
    methods: tuple[Method, ...]
    """Sorted by file and line."""
    notices: tuple[Notice, ...]
    """The parts of the input that could not be used."""
    packs: tuple[str, ...] = ()
    """The names of the packs that were used."""
    unknown_packages: tuple[str, ...] = ()
    """The packages that have neither a pack nor a DLL."""
    endpoints: tuple[Endpoint, ...] = ()
    """Sorted by file, line and route."""

    def __post_init__(self) -> None:
        force_setattr(self, "allowed", _words(self.allowed))

    def forbidden_for(self, method: Method) -> frozenset[EffectOrKind]:
        """The effects and kinds that would make the method impure."""
        return forbidden_by(frozenset(self.allowed if method.allowed is None else method.allowed))

    @property
    def summary(self) -> Summary:
        verdicts = Counter(method.verdict for method in self.methods)
        return Summary(
            files=self.files,
            methods=len(self.methods),
            pure=verdicts[Verdict.PURE],
            conditional=verdicts[Verdict.CONDITIONAL],
            impure=verdicts[Verdict.IMPURE],
            unknown=verdicts[Verdict.UNKNOWN],
            predicted=sum(method.basis is Basis.PREDICTED for method in self.methods),
            packs=self.packs,
            unknown_packages=self.unknown_packages,
        )
