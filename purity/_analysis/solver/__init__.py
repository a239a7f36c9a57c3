"""Computes a summary and the facts of each procedure, to a fixpoint."""
