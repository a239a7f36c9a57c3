"""Writes the tables that are derived: signatures, effects and the metrics' page."""
