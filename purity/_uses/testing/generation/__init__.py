"""Turns the sequences that ran into regression tests."""
