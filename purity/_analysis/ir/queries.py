"""How an `IQueryable` is represented.

A query is no single object. Its variable holds its origins, and a **step** for each operator that
was applied. An origin is one of the two tokens, or a query that existed before the call. Operators
therefore only add to a set, and a token outlives any merging of objects.
"""

from typing import Final

from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import Protocol, TypeRef, Variable

DATABASE: Final = TypeRef("$database query")
MEMORY: Final = TypeRef("$memory query")
ORIGINS: Final = (DATABASE, MEMORY)

STEP: Final = "$step"
"""The field that marks a library object as a step. The fields below are a step's."""
SEQUENCES: Final = "$sequences"
"""The collections in memory that supply elements."""
EXPRESSIONS: Final = "$expressions"
REGROUPS: Final = "$regroups"
"""Marks a step that puts elements into groups or tuples, or takes them out of sequences."""
COMPARISONS: Final = (Protocol.EQUATE.value, Protocol.COMPARE.value)
"""The protocols that compare elements.

Each also names a step's field, which holds tokens of the types that it is called on.
"""
FIELDS: Final = (STEP, SEQUENCES, EXPRESSIONS, REGROUPS, *COMPARISONS)


def new_step(builder: Builder) -> Variable:
    step = builder.new()
    builder.link(step, STEP, step)
    return step


def new_query(builder: Builder, origin: TypeRef) -> Variable:
    """Emits a query of this origin.

    It gets one step, so that there is an object to call the query's own members on.
    """
    return builder.union(builder.type_token(origin), new_step(builder))
