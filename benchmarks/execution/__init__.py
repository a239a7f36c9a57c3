"""Execution as the judge of effects: generate methods, run them, and see what changed."""
