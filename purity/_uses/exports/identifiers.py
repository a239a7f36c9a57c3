"""The IDs of proven methods, for tools that know a method by nothing else."""

from collections.abc import Iterable

from purity._uses.claims.proofs import Candidate


def proven_ids(candidates: Iterable[Candidate]) -> list[str]:
    """Sorted. Builds and projects may share an ID, and then it must be proven in each."""
    ids: dict[str, bool] = {}
    for each in candidates:
        ids[each.method.id] = ids.get(each.method.id, True) and each.is_proven and _is_exact(each)
    return sorted(each for each, is_proven in ids.items() if is_proven)


def count_inexact(candidates: Iterable[Candidate]) -> int:
    return len({each.method.id for each in candidates if each.is_proven and not _is_exact(each)})


def _is_exact(candidate: Candidate) -> bool:
    """A missing type is known only as it was written, which is seldom its full name."""
    return not any(each.type.has_missing_part for each in candidate.method.parameters)
