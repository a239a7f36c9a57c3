"""Lets `python -m purity` stand in for the command where scripts are not on PATH."""

import sys

from purity._cli import main

# Worker processes import the main module again.
if __name__ == "__main__":
    sys.exit(main())
