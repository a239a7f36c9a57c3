using Purity.Runner;

namespace Prober;

/// <summary>
/// Writes a trial as a C# method, to be scanned and never run. The value that changed is its one parameter and
/// every other operand is a new object, so only an effect on that value can make the method impure.
/// </summary>
internal sealed class Source(Trial trial, int changed)
{
    private const string Fresh = "Probes.Fresh.Object()";

    private static readonly Dictionary<string, string> Operators = new()
    {
        ["op_Addition"] = "{0} + {1}", ["op_Subtraction"] = "{0} - {1}", ["op_Multiply"] = "{0} * {1}",
        ["op_Division"] = "{0} / {1}", ["op_Modulus"] = "{0} % {1}", ["op_Equality"] = "{0} == {1}",
        ["op_Inequality"] = "{0} != {1}", ["op_LessThan"] = "{0} < {1}", ["op_GreaterThan"] = "{0} > {1}",
        ["op_LessThanOrEqual"] = "{0} <= {1}", ["op_GreaterThanOrEqual"] = "{0} >= {1}",
        ["op_BitwiseAnd"] = "{0} & {1}", ["op_BitwiseOr"] = "{0} | {1}", ["op_ExclusiveOr"] = "{0} ^ {1}",
        ["op_LeftShift"] = "{0} << {1}", ["op_RightShift"] = "{0} >> {1}", ["op_UnsignedRightShift"] = "{0} >>> {1}",
        ["op_UnaryNegation"] = "-{0}", ["op_UnaryPlus"] = "+{0}", ["op_OnesComplement"] = "~{0}",
        ["op_Implicit"] = "{0}", ["op_Explicit"] = "{0}",
    };

    public static bool CanSpell(MethodBase method) => method switch
    {
        ConstructorInfo => !method.DeclaringType!.IsAbstract,
        { IsStatic: true, IsVirtual: true } => false,
        _ => !method.Name.StartsWith("op_", StringComparison.Ordinal) || Operators.ContainsKey(method.Name),
    };

    /// <summary>The type of the variable that takes a call's result. A reference is kept as a span of one.</summary>
    public static Type ResultOf(MemberInfo member) =>
        member is MethodInfo { ReturnType.IsByRef: true } method
            ? (Framework.IsReadOnly(method.ReturnParameter) ? typeof(ReadOnlySpan<>) : typeof(Span<>))
                .MakeGenericType(method.ReturnType.GetElementType()!)
            : Invoker.ResultOf(member);

    public static string Of(Trial trial, int changed) => new Source(trial, changed).Method();

    private string Method()
    {
        var (member, operands) = trial.Steps[0];
        var modifier = Operand.TypesOf(member)[changed].IsByRef ? "ref " : "";
        var parameter = operands[changed] is Operand.Lambda
            ? "Probes.Cell calls"
            : $"{modifier}{Name(operands[changed].Type)} {Variable(0, changed)}";
        var statements = Enumerable.Range(0, trial.Steps.Length).SelectMany(Statements);
        return $"static void Run({parameter})\n{{\n{string.Concat(statements.Select(line => $"    {line};\n"))}}}";
    }

    private IEnumerable<string> Statements(int step)
    {
        var (member, operands) = trial.Steps[step];
        for (var position = 0; position < operands.Length; position++)
        {
            if (Initialiser(step, position) is { } value)
            {
                yield return $"{Name(operands[position].Type)} {Variable(step, position)} = {value}";
            }
        }
        var call = Call(member, [.. operands.Select((_, position) => Argument(step, position))]);
        var result = Name(ResultOf(member));
        yield return Invoker.ResultOf(member) switch
        {
            var type when type == typeof(void) => call,
            { IsByRef: true } => $"var {Variable(step, operands.Length)} = new {result}(ref {call})",
            _ when member.Name is "op_Implicit" or "op_Explicit" =>
                $"var {Variable(step, operands.Length)} = ({result}){call}",
            _ => $"var {Variable(step, operands.Length)} = {call}",
        };
    }

    private string? Initialiser(int step, int position) => trial.Steps[step].Operands[position] switch
    {
        Operand.Lambda lambda =>
            Lambda(lambda.Type, trial.Callbacks[step][position]!, (step, position) == (0, changed)),
        Operand.Made when (step, position) == (0, changed) => null,
        Operand.Made { Type.IsByRefLike: true } made => $"({Name(made.Type.GenericTypeArguments[0])}[]){Fresh}",
        Operand.Made made => $"({Name(made.Type)}){Fresh}",
        Operand.Output => "default",
        _ => null,
    };

    private static string Lambda(Type type, Callback callback, bool isWatched)
    {
        var signature = Callback.SignatureOf(type)!;
        var positions = Enumerable.Range(0, signature.GetParameters().Length).ToArray();
        var body = isWatched
            ? "calls.Touch(); "
            : string.Concat(positions.Where(bit => (callback.Touched >> bit & 1) == 1)
                .Select(bit => $"((Probes.Cell)p{bit}).Touch(); "));
        var result = signature.ReturnType == typeof(void) ? "" : "return default; ";
        return $"({string.Join(", ", positions.Select(position => $"p{position}"))}) => {{ {body}{result}}}";
    }

    private string Argument(int step, int position)
    {
        var (member, operands) = trial.Steps[step];
        var wanted = Operand.Referent(Operand.TypesOf(member)[position]);
        var value = operands[position] switch
        {
            Operand.Earlier earlier when earlier.Type == wanted => Variable(earlier.Step, earlier.Position),
            Operand.Earlier earlier => $"(({Name(wanted)}){Variable(earlier.Step, earlier.Position)})",
            _ => Variable(step, position),
        };
        return Operand.ParameterOf(member, position) switch
        {
            { ParameterType.IsByRef: true } parameter =>
                $"{(parameter.IsOut ? "out" : parameter.IsIn ? "in" : "ref")} {value}",
            _ => value,
        };
    }

    private static string Call(MemberInfo member, string[] operands)
    {
        var (target, arguments) = Operand.HasReceiver(member)
            ? (operands[0], operands[1..])
            : (Name(member.DeclaringType!), operands);
        if (member is not MethodInfo method)
        {
            return member is FieldInfo ? $"{target}.{member.Name}" : $"new {target}({string.Join(", ", arguments)})";
        }
        string Property(string name, string[] indices) =>
            indices is [] ? $"{target}.{name}" : $"{target}[{string.Join(", ", indices)}]";
        var generics =
            method.IsGenericMethod ? $"<{string.Join(", ", method.GetGenericArguments().Select(Name))}>" : "";
        return (method.IsSpecialName ? method.Name.Split('_', 2) : []) switch
        {
            ["get", var name] => Property(name, arguments),
            ["set", var name] => $"{Property(name, arguments[..^1])} = {arguments[^1]}",
            ["add", var name] => $"{target}.{name} += {arguments[0]}",
            ["remove", var name] => $"{target}.{name} -= {arguments[0]}",
            ["op", _] => string.Format(Operators[method.Name], arguments),
            _ => $"{target}.{method.Name}{generics}({string.Join(", ", arguments)})",
        };
    }

    private static string Variable(int step, int position) => $"{(char)('a' + step)}{position}";

    private static string Name(Type type) => type.IsArray
        ? $"{Name(type.GetElementType()!)}[{new string(',', type.GetArrayRank() - 1)}]"
        : $"{type.Namespace}." + string.Join('.', TypeNames.Nesting(type).Select(part =>
            part.Arguments is [] ? part.Name : $"{part.Name}<{string.Join(", ", part.Arguments.Select(Name))}>"));
}
