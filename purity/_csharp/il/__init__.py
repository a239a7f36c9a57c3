"""Compiled dependencies: raises their IL to the bound tree, which is then lowered as source is."""
