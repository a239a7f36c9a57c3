"""Where the checkout is, and the C# that several tests read."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
CONFORMANCE = CHECKOUT / "tests" / "analysis" / "conformance"
CASES = CHECKOUT / "tests" / "analysis" / "semantics" / "cases"
