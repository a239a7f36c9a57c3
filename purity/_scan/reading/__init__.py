"""Reads and parses a workspace's files, and plans the builds."""
