"""Adds `[Pure]` to source text. It only ever inserts, so the rest of a file keeps its bytes."""
