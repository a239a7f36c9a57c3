"""How well a model did on some methods."""

from msgspec import Struct


class Scores(Struct, frozen=True):
    """A share is `None` where there was nothing to take a share of."""

    methods: int
    pure: int
    precision: float | None
    """Of the methods predicted pure, those that are."""
    recall: float | None
    """Of the pure methods, those predicted pure."""
    coverage: float | None
    """Of all methods, those given either verdict."""
    calibration_error: float | None
    brier: float | None
    """The mean squared error of the probabilities: lower is both sharper and better calibrated."""
