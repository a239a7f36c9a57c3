"""Asks the forest about a scan, and trains one on it."""
