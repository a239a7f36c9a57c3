"""Checks the library table by calling the framework's members."""
