"""Predicts what the analysis leaves unknown. Nothing here feeds a static verdict."""
