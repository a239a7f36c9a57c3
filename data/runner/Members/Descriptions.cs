namespace Purity.Runner;

// The records of `purity/_uses/testing/operations.py`, which says what each field means.

internal enum Form { Constructor, Method, Getter, Setter, Operator, Field }

internal enum Shape { Object, Primitive, Enum, Nullable, Collection, Delegate }

internal sealed record Parameter(
    string Name, string Type, bool IsOut, bool IsRef, bool IsOptional, bool IsContested, bool IsMember = false);

internal sealed record Operation(
    string Id,
    string Handle,
    Form Form,
    string Owner,
    string Name,
    string[] TypeArguments,
    Parameter[] Parameters,
    string? Result,
    string? Receiver,
    string? Exact,
    bool IsOverloaded,
    bool IsHidden,
    bool IsFramework,
    string? Awaited = null);

internal sealed record TypeDescription(
    string Name,
    string Handle,
    Shape Shape,
    bool IsValueType,
    string[] Supertypes,
    string[] Parts,
    int Rank,
    string[] Constants);

internal sealed record Listing(List<Operation> Operations, List<Operation> Makers, List<TypeDescription> Types);
