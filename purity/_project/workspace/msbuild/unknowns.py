"""Marks the parts of a value that could not be evaluated."""

from hashlib import blake2b

UNKNOWN = "\0"
"""Starts each such part. No XML text can hold it."""


def unknown(*origin: object) -> str:
    """Parts of the same origin are equal, so that conditions on them are guessed alike."""
    digest = blake2b(ascii(origin).encode(), digest_size=6)
    return UNKNOWN + digest.hexdigest()


SDK_PATCH = unknown("the last number of the SDK's version")
MSBUILD_MINOR = unknown("all but the first number of MSBuild's version")
_RANGES = {SDK_PATCH: ("100", "999"), MSBUILD_MINOR: ("0", "999")}


def extremes(version: str) -> tuple[str, str]:
    """The least and the greatest that a partly known version may be."""
    least = greatest = version
    for part, (low, high) in _RANGES.items():
        least, greatest = least.replace(part, low), greatest.replace(part, high)
    return least, greatest
