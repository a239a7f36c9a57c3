"""Has Linux confine the runner, by a seccomp filter, and says what the runner tried.

Landlock or a namespace would refuse a write too, but silently. Code that swallows the error would
then pass for harmless, and become a test that does harm wherever it is run unconfined.
"""
