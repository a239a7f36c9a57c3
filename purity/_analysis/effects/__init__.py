"""Turns the solver's summaries and facts into each member's effects."""
