"""Measures the language server, through the protocol."""
