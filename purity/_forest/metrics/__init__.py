"""Turns a method into a row of numbers.

Each pass tallies named facts. The catalogue in `features/` says which tallies make each metric.
"""
