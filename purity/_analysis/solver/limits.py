"""The budgets that keep solving quick. Exceeding one costs precision, and never gives `pure`."""

from typing import Final

LONGEST_PATH: Final = 3
"""How many fields may name an object, from a parameter."""
WIDEST_SET: Final = 32
"""How many nodes a load may give before their paths are cut short."""
LARGE_RECURSION: Final = 200
"""How many procedures must call one another before the never-pure ones are evaluated roughly."""
STEPS_BEFORE_ROUGHNESS: Final = 10_000
"""How many steps a never-pure procedure may take before the rest of it is evaluated roughly."""
WIDEST_ROUGH_SET: Final = 4
"""How many nodes a variable of a rough frame may hold before it forgets their paths."""
WIDEST_ROUGH_FRESH: Final = 8
"""How many it may hold before it also forgets its new objects."""
MOST_ROUGH_FILLS: Final = 12
"""How many of a callee's fills of caches a rough frame follows."""

STEPS_PER_EVALUATION: Final = 1_000_000
STEPS_PER_INSTRUCTION: Final = 20
"""With the above, the steps that an evaluation may take before it tries a coarser grain."""
STEPS_PER_COMPONENT: Final = 5_000_000
SHARED_STEPS_PER_INSTRUCTION: Final = 2_000
"""Together, what a component may take before its summaries are made as coarse as they can be.

After as many again, its members that have not settled are unknown.
"""

MOST_PATHS: Final = 24
MOST_FRESH: Final = 16
MOST_STATICS: Final = 12
MOST_TOKENS: Final = 48
MOST_LINKS: Final = 96
MOST_NEVER_PURE_PATHS: Final = 10
MOST_NEVER_PURE_LINKS: Final = 24
"""These seven bound a summary."""
PATIENCE: Final = 6
NEVER_PURE_PATIENCE: Final = 1
"""How many times a summary may change before each further change costs it precision."""

MOST_QUESTIONS: Final = 12
FURTHEST_QUESTION: Final = 5
"""How many calls up a question may travel if it could be answered, less well, on the spot."""
MOST_EFFORT: Final = 2000
"""How many questions, raised by the answers to others, one evaluation may follow."""
MOST_NEVER_PURE_EFFORT: Final = 200
MOST_EFFORT_TO_DEFER: Final = 500
