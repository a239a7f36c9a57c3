"""Adds to a C# file's types the members that source generators make for their attributes.

An attribute is known by its last name, since nothing is bound yet.
"""
