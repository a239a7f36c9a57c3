"""The effect IR: what source, library models and the solver have in common."""
