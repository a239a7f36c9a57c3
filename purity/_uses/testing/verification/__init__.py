"""Checks verdicts by running methods between snapshots. `data/runner/Verification` takes them."""
