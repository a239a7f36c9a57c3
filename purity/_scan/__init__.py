"""Runs the stages in order, from a path to a report. It prints nothing."""
