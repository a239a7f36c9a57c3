"""Tells which methods of a C# codebase are pure."""
