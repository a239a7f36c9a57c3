namespace Purity.Runner;

// The records of `purity/_uses/testing/generation/stubs.py`, which says what each field means.

internal sealed record StubParameter(string Name, string Type, bool IsNoted);

internal sealed record StubMethod(
    string Owner, string Name, bool IsAccessor, StubParameter[] Parameters, string? Returned, string? Result);

internal sealed record StubDescription(string Interface, bool HasNamesake, StubMethod[] Methods);

/// <summary>Describes the members, types and stubs that some tests name.</summary>
/// <param name="Operations">By the key of each callable.</param>
internal sealed record Glossary(
    Dictionary<string, Operation> Operations, List<TypeDescription> Types, StubDescription[] Stubs)
{
    public static Glossary Of(Test[] tests)
    {
        var describer = new Describer();
        var assertions = tests.SelectMany(test => test.Assertions).ToList();
        var inputs = tests.SelectMany(test => test.Sequence.Steps)
            .Concat(assertions.SelectMany(assertion => new[] { assertion.Actual, assertion.Expected }.OfType<Input>()))
            .SelectMany(input => input.Flatten()).ToList();
        var thrown = tests.Select(test => test.Throws).Concat(assertions.Select(assertion => assertion.Throws));
        inputs.Select(input => input.Type).Concat(thrown).OfType<Type>().Distinct().ToList()
            .ForEach(type => describer.Mention(type));
        var callees = inputs.Select(input => input.Callee).OfType<Callable>().Distinct();
        var stubs = inputs.Where(input => input.Kind == InputKind.Stub).Select(input => input.Type!).Distinct();
        var operations = callees.ToDictionary(callee => callee.Key, describer.Describe);
        return new(operations, describer.Listing.Types, [.. stubs.Select(Describe)]);
    }

    private static StubDescription Describe(Type face) => new(
        TypeNames.Of(face),
        Subjects.Assemblies.SelectMany(Subjects.TypesOf)
            .Any(other => other.Name == face.Name && other.Namespace != face.Namespace),
        [.. Stub.MethodsOf(face)!.Select(Describe)]);

    private static StubMethod Describe(MethodInfo method) => new(
        TypeNames.Of(method.DeclaringType!),
        method.Name,
        method.IsSpecialName,
        [.. method.GetParameters().Select(formal =>
            new StubParameter(formal.Name!, TypeNames.Of(formal.ParameterType), Stub.IsNoted(formal)))],
        method.ReturnType == typeof(void) ? null : TypeNames.Of(method.ReturnType),
        Stub.ResultOf(method) is { } result ? TypeNames.Of(result) : null);
}
