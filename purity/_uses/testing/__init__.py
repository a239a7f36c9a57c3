"""Runs the user's code, for `testgen` and `verify`. No other part of the product does."""
