"""The fields through which a change to a library's object has further consequences.

The library's models and the lowering store into them, and `solver/reactions.py` follows them.
"""

from typing import Final

WRAPPED: Final = "$wrapped"
"""What is changed, or disposed, along with the object."""
OWNED: Final = "$owned"
"""What is disposed along with the object."""
BUFFER: Final = "$buffer"
"""The storage under a stream. Writing to the stream changes it, and reading does not."""
FLUSHED: Final = "$flushed"
"""What disposing the object writes to."""
STATE: Final = "$state"
"""What the object passes to the delegates that it keeps."""
SUBSCRIPTIONS: Final = "$subscriptions"
"""Objects that each keep a handler, which a change to the object runs."""
LISTENERS: Final = "$listeners"
"""Other objects whose handlers a change to this one runs, such as a node's parent."""
CONSEQUENCES: Final = (WRAPPED, OWNED, FLUSHED, SUBSCRIPTIONS, LISTENERS)

CONCURRENT: Final = "$concurrent"
"""Among a call's `muted`, says that it runs beside other code. As a field, it marks a delegate that
always does, or an argument that such calls share."""


def exclusive(capture: str) -> str:
    """The field that marks a closure whose runs do not share what one of its captures leads to."""
    return f"$exclusive {capture}"
