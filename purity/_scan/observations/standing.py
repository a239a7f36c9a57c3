"""Which stored witnesses still stand, and what they do to a report."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Basis, Effect, EffectOrKind, Verdict
from purity._scan.analysis import Analysis
from purity._scan.observations.fingerprints import Fingerprints, Texts
from purity._scan.observations.presence import Presence
from purity._scan.observations.records import Observation, Witness
from purity._scan.observations.store import load_observations, save_observations
from purity._scan.records import Method


def witnesses_for(root: Path, analysis: Analysis) -> dict[Judgement, Witness]:
    """The stored witnesses of the methods whose code is as it was when they were seen."""
    stored = load_observations(root)
    if not stored:
        return {}
    standing = _standing(stored, Fingerprints(analysis, Texts(analysis)))
    return {each: found.witness for each, found in standing.items()}


def overturned(
    method: Method, witness: Witness | None, allowed: Collection[EffectOrKind]
) -> Method:
    """A method's record in the light of its witness. Its level stays static.

    A declaration is the user's last word, and a traced effect needs no witness.
    """
    is_traced = method.basis is Basis.STATIC and method.verdict is Verdict.IMPURE
    if witness is None or is_traced or method.basis is Basis.DECLARED:
        return method
    if all(each in allowed for each in witness.effects):
        return method
    return replace(
        method,
        verdict=Verdict.IMPURE,
        basis=Basis.OBSERVED,
        confidence=1.0,
        effects=tuple(each for each in Effect if each in witness.effects or each in method.effects),
        conditions=(),
    )


def keep(
    root: Path,
    analysis: Analysis,
    witnesses: Mapping[Judgement, Witness],
) -> None:
    """Stores new witnesses, and forgets those whose code has changed or gone.

    One whose code the analysis did not wholly see is left for one that does.
    """
    texts = Texts(analysis)
    fingerprints, presence = Fingerprints(analysis, texts), Presence(analysis, texts)
    stored = load_observations(root)
    kept = [each for each in stored if not _has_lapsed(each, fingerprints, presence)]
    standing = _standing(stored, fingerprints)
    kept += (replace(found, file=each.file) for each, found in standing.items())
    kept += (
        Observation(
            each.id,
            each.project,
            each.file,
            witness,
            fingerprints.behind(each),
            fingerprints.libraries(each.project),
        )
        for each, witness in witnesses.items()
    )
    save_observations(root, {(each.project, each.id): each for each in kept}.values())


def _has_lapsed(observation: Observation, fingerprints: Fingerprints, presence: Presence) -> bool:
    """Whether the code behind a witness has changed or gone.

    A callee that is not found does not count, since it may only have been excluded.
    """
    if fingerprints.has_other_library(observation):
        return True
    file = observation.file
    if not any(each.file == file for each in fingerprints.namesakes(observation.id)):
        # An ID names a parameter's type in full only if the scan had its library.
        is_respelled = observation.fingerprints[observation.id] in fingerprints.of_file(file)
        return not is_respelled and presence.has_lost(file, observation.id)
    return any(
        (namesakes := fingerprints.namesakes(member))
        and all(presence.is_whole(each.file) for each in namesakes)
        and not fingerprints.matching(member, fingerprint)
        for member, fingerprint in observation.fingerprints.items()
    )


def _standing(
    stored: Iterable[Observation], fingerprints: Fingerprints
) -> dict[Judgement, Observation]:
    return {
        judgement: observation
        for observation in stored
        for judgement in fingerprints.unchanged(observation.id, observation.fingerprints)
        if judgement.project == observation.project
        and not fingerprints.has_other_library(observation)
    }
