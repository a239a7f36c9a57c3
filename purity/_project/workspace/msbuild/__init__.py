"""Evaluates project files as MSBuild does, without running a target or any of their code."""
