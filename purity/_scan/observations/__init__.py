"""Mutations that were witnessed at run time, kept for later scans. Nothing here runs code."""
