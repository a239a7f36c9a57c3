"""Finds and reads `purity.toml`."""
