"""Finds what each call may run, from the whole program's IR and before any is solved."""
