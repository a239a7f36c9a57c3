"""Reads a file that has errors, one declaration at a time.

The grammar's own recovery is not used: one error there can swallow the rest of the file.
"""
