"""Deep recursion is allowed only while it is needed, since other threads have small stacks."""

import sys

from purity._base.deep_stack import run_deep


def test_the_recursion_limit_is_raised_and_then_restored():
    before = sys.getrecursionlimit()
    assert run_deep(sys.getrecursionlimit) > before
    assert sys.getrecursionlimit() == before
