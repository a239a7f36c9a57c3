from tests.cli.conftest import folder, run, write

__all__ = ["folder", "run", "write"]
