"""Guesses what an unseen member does, and what that would mean for the methods that reach it."""
