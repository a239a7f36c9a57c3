"""Turns what members do into verdicts, levels and explanations."""
