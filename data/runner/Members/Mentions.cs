using System.Reflection.Emit;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <param name="Member">Null for a call through a function pointer.</param>
/// <param name="IsVirtual">Whether an override may run in its place.</param>
internal readonly record struct Mention(MemberInfo? Member, bool IsVirtual);

/// <summary>Reads from a method's IL which fields, methods and types it names.</summary>
internal static class Mentions
{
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
            Mention Resolve(Instruction use) => new(
                use.Code == OpCodes.Calli ? null : method.Module.ResolveMember(use.Token, ofType, ofMethod),
                use.Code == OpCodes.Callvirt || use.Code == OpCodes.Ldvirtftn || use.Code == OpCodes.Ldtoken);
            if (method.GetMethodBody()?.GetILAsByteArray() is not { } il)
            {
                return null;
            }
            var mentions = Instruction.AllIn(il).Where(instruction => instruction.HasToken).Select(Resolve);
            return [.. mentions.Where(mention => !IsProbe(mention.Member)), .. Steppers(method)];
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            return null;
        }
    }

    private static bool IsProbe(MemberInfo? member) =>
        member?.DeclaringType == typeof(Probes) || member?.DeclaringType == typeof(World);

    /// <summary>The compiler moves the body of an iterator or an asynchronous method there.</summary>
    private static IEnumerable<Mention> Steppers(MethodBase method) => method.CustomAttributes
        .Where(each => each.AttributeType.IsAssignableTo(typeof(StateMachineAttribute)))
        .Select(each => each.ConstructorArguments[0].Value as Type)
        .Select(type => type?.GetMethod("MoveNext", Layout.Declared | BindingFlags.Instance))
        .OfType<MethodInfo>()
        .Select(stepper => new Mention(stepper, IsVirtual: false));
}
