using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <param name="Member">Null for a call through a function pointer.</param>
/// <param name="IsVirtual">Whether an override may run in its place.</param>
internal readonly record struct Mention(MemberInfo? Member, bool IsVirtual);

/// <summary>Reads from a method's IL which fields, methods and types it names.</summary>
internal static class Mentions
{
    private const byte Prefix = 0xFE;

    private static readonly Dictionary<short, OpCode> Codes =
        typeof(OpCodes).GetFields().Select(each => (OpCode)each.GetValue(null)!).ToDictionary(each => each.Value);

    private static readonly Dictionary<MethodBase, List<Mention>?> Known = [];

    /// <summary>Null if it has no IL, or names something that cannot be loaded.</summary>
    public static List<Mention>? In(MethodBase method) =>
        Known.TryGetValue(method, out var mentions) ? mentions : Known[method] = Read(method);

    private static List<Mention>? Read(MethodBase method)
    {
        try
        {
            var ofType = method.DeclaringType?.GetGenericArguments();
            var ofMethod = method.IsGenericMethod ? method.GetGenericArguments() : null;
            Mention Resolve((OpCode Code, int Token) use) => new(
                use.Code == OpCodes.Calli ? null : method.Module.ResolveMember(use.Token, ofType, ofMethod),
                use.Code == OpCodes.Callvirt || use.Code == OpCodes.Ldvirtftn || use.Code == OpCodes.Ldtoken);
            return method.GetMethodBody()?.GetILAsByteArray() is { } code
                ? [.. Tokens(code).Select(Resolve), .. Steppers(method)]
                : null;
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            return null;
        }
    }

    /// <summary>The compiler moves the body of an iterator or an asynchronous method there.</summary>
    private static IEnumerable<Mention> Steppers(MethodBase method) => method.CustomAttributes
        .Where(each => each.AttributeType.IsAssignableTo(typeof(StateMachineAttribute)))
        .Select(each => each.ConstructorArguments[0].Value as Type)
        .Select(type => type?.GetMethod("MoveNext", Layout.Declared | BindingFlags.Instance))
        .OfType<MethodInfo>()
        .Select(stepper => new Mention(stepper, IsVirtual: false));

    private static IEnumerable<(OpCode, int)> Tokens(byte[] code)
    {
        for (var at = 0; at < code.Length;)
        {
            var instruction = Codes[code[at] == Prefix ? (short)((Prefix << 8) | code[at + 1]) : code[at]];
            at += instruction.Size;
            if (instruction.OperandType is OperandType.InlineField or OperandType.InlineMethod
                or OperandType.InlineSig or OperandType.InlineTok or OperandType.InlineType)
            {
                yield return (instruction, BitConverter.ToInt32(code, at));
            }
            at += instruction.OperandType switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 + (4 * BitConverter.ToInt32(code, at)),
                _ => 4,
            };
        }
    }
}
