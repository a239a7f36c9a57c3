"""Turns a path into projects, source files and decoded text."""
