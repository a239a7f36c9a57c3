"""Turns each build into IR."""
