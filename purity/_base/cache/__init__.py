"""Keeps results between runs, each under a digest of everything that it was made from."""
