"""Runs the stages in order. Reading files and starting processes happen here, and not below."""
