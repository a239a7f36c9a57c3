"""What each effect, kind, cause and assumption means, in a few words."""

from collections.abc import Sequence

from purity._base.vocabulary import Assumption, Cause, Effect, EffectOrKind, Kind

EFFECTS: dict[EffectOrKind, str] = {
    Effect.USES_THIS: "uses its own object",
    Effect.WRITES_THIS: "changes its own object",
    Effect.WRITES_ARGUMENT: "changes an argument",
    Effect.WRITES_STATIC: "changes static state",
    Effect.READS_STATIC: "reads static state that can change",
    Effect.IO: "does input or output",
    Effect.LOGS: "writes to a log",
    Effect.NONDETERMINISTIC: "can answer differently each time",
    Effect.READS_CULTURE: "depends on the current culture",
    Effect.THROWS: "can throw",
    Effect.RAISES_EVENT: "raises an event",
    Effect.FILLS_CACHE: "fills a private cache",
    Kind.DATABASE: "reaches a database",
    Kind.NETWORK: "reaches the network",
    Kind.FILE: "reaches the file system",
    Kind.CONSOLE: "reaches the console",
    Kind.PROCESS: "deals with a process",
    Kind.UI: "reaches a window or a scene",
    Kind.WAIT: "sleeps or waits",
    Kind.OTHER: "does input or output",
    Kind.CLOCK: "depends on the time",
    Kind.RANDOM: "depends on chance",
    Kind.ENVIRONMENT: "depends on the environment",
    Kind.THREAD: "depends on threads",
    Kind.HASH: "depends on a hash that differs in each process",
}

CAUSES = {
    Cause.UNRESOLVED: "a name that is not in the scanned code or in .NET",
    Cause.UNCATALOGUED: "a library member whose effects are not known",
    Cause.EXTERN: "native code",
    Cause.DYNAMIC: "an operation on a dynamic value",
    Cause.REFLECTION: "a call or access through reflection",
    Cause.UNIMPLEMENTED: "a member that nothing scanned implements",
    Cause.OPEN_DELEGATE: "a delegate that outside code can set",
    Cause.AMBIGUOUS: "a choice between overloads or overrides that disagree",
    Cause.POINTER: "a write through a pointer of unknown origin",
    Cause.UNSUPPORTED: "C# that purity does not handle",
    Cause.VARIANT: "code that varies by build",
    Cause.SYNTAX_ERROR: "a syntax error",
    Cause.LIMIT: "code beyond a size limit",
    Cause.INTERNAL_ERROR: "a bug in purity",
}

ASSUMPTIONS = {
    Assumption.CLOSED_WORLD: "Virtual calls reach only the overrides in the scanned code.",
    Assumption.OBJECT_METHODS: (
        "ToString, Equals, GetHashCode and comparers of unknown types are harmless."
    ),
    Assumption.ENUMERATION: "Enumerating a sequence of unknown type is harmless.",
    Assumption.LOCK: "Taking a lock is not an effect.",
    Assumption.DECLARATION: "The effects declared in purity.toml are right.",
    Assumption.PACK: "Libraries do what their packs say.",
}


def meaning(word: EffectOrKind, written_arguments: Sequence[str]) -> str:
    """What follows `it`, for one method."""
    if word is not Effect.WRITES_ARGUMENT or not written_arguments:
        return EFFECTS[word]
    *others, last = written_arguments
    if others:
        return f"changes the arguments {', '.join(others)} and {last}"
    return f"changes the argument {last}"
