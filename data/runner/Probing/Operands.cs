using System.Reflection.Emit;

namespace Purity.Runner;

/// <summary>What an instruction takes from the stack.</summary>
/// <param name="Number">`int`, `long` or `double` if it takes two numbers of that kind.</param>
/// <param name="Member">The method or field that it names.</param>
internal readonly record struct Operands(int Count, Type? Number, MemberInfo? Member)
{
    /// <summary>For each instruction. Null if the method names something that cannot be loaded.</summary>
    /// <remarks>One pass is enough: the stack is empty wherever only a backward branch leads.</remarks>
    public static Operands[]? In(MethodBase method, List<Instruction> instructions)
    {
        try
        {
            return instructions.Exists(instruction => instruction.Code == OpCodes.Calli)
                ? null
                : [.. new Simulation(method).Run(instructions)];
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            return null;
        }
    }

    private sealed class Simulation(MethodBase method)
    {
        private readonly MethodBody body = method.GetMethodBody()!;
        private readonly Type[]? ofType = method.DeclaringType?.GetGenericArguments();
        private readonly Type[]? ofMethod = method.IsGenericMethod ? method.GetGenericArguments() : null;
        private readonly Dictionary<int, List<Type?>> arriving = [];

        public IEnumerable<Operands> Run(List<Instruction> instructions)
        {
            foreach (var clause in body.ExceptionHandlingClauses)
            {
                if (clause.Flags is ExceptionHandlingClauseOptions.Clause or ExceptionHandlingClauseOptions.Filter)
                {
                    var isFilter = clause.Flags is ExceptionHandlingClauseOptions.Filter;
                    arriving[clause.HandlerOffset] = [null];
                    arriving[isFilter ? clause.FilterOffset : clause.HandlerOffset] = [null];
                }
            }
            List<Type?>? stack = null;
            foreach (var instruction in instructions)
            {
                stack = Joined(stack, arriving.GetValueOrDefault(instruction.Offset));
                yield return Step(instruction, stack);
                foreach (var target in instruction.Targets)
                {
                    arriving[target] = Joined([.. stack], arriving.GetValueOrDefault(target));
                }
                if (instruction.Code.FlowControl is FlowControl.Branch or FlowControl.Return or FlowControl.Throw)
                {
                    stack = null;
                }
            }
        }

        private static List<Type?> Joined(List<Type?>? one, List<Type?>? other) =>
            one is null || other is null
                ? one ?? [.. other ?? []]
                : [.. one.Zip(other, (first, second) => first == second ? first : null)];

        private Operands Step(Instruction instruction, List<Type?> stack)
        {
            var code = instruction.Code;
            var member = instruction.HasToken ? method.Module.ResolveMember(instruction.Token, ofType, ofMethod) : null;
            var count = code.StackBehaviourPop switch
            {
                _ when instruction.Name is "ret" or "leave" => stack.Count,
                StackBehaviour.Pop0 => 0,
                StackBehaviour.Varpop when member is MethodBase callee =>
                    callee.GetParameters().Length + (callee.IsStatic || code == OpCodes.Newobj ? 0 : 1),
                var behaviour => behaviour.ToString().Count('_'.Equals) + 1,
            };
            var taken = stack.GetRange(stack.Count - count, count);
            stack.RemoveRange(stack.Count - count, count);
            var number = taken is [var left, var right] && left == right ? left : null;
            if (code == OpCodes.Dup)
            {
                stack.AddRange([taken[0], taken[0]]);
            }
            else if (code.StackBehaviourPush != StackBehaviour.Push0
                && (code.StackBehaviourPush != StackBehaviour.Varpush || ResultOf(member) != typeof(void)))
            {
                stack.Add(Pushed(instruction, member, taken.FirstOrDefault(), number));
            }
            return new(count, number, member);
        }

        private Type? Pushed(Instruction instruction, MemberInfo? member, Type? first, Type? number) =>
            instruction.Name.Split('.') switch
            {
                ["ldarg", .. var rest] => NumberIn(Argument(IndexOf(instruction, rest))),
                ["ldloc", .. var rest] => NumberIn(body.LocalVariables[IndexOf(instruction, rest)].LocalType),
                ["call" or "callvirt"] => NumberIn(ResultOf(member)),
                ["ldfld" or "ldsfld"] => NumberIn(((FieldInfo)member!).FieldType),
                ["ldobj" or "ldelem"] or ["unbox", "any"] => NumberIn((Type)member!),
                ["ceq" or "cgt" or "clt" or "sizeof", ..] => typeof(int),
                ["shl" or "shr" or "neg" or "not", ..] => first,
                ["add" or "sub" or "mul" or "div" or "rem" or "and" or "or" or "xor", ..] => number,
                var parts when parts.Any(part => part is "i1" or "i2" or "i4" or "u1" or "u2" or "u4") => typeof(int),
                var parts when parts.Any(part => part is "i8" or "u8") => typeof(long),
                var parts when parts.Any(part => part is "r" or "r4" or "r8") => typeof(double),
                _ => null,
            };

        private static int IndexOf(Instruction instruction, string[] suffix) =>
            suffix is [var digit] ? digit[0] - '0' : (int)instruction.Operand;

        private Type Argument(int index) => method.IsStatic ? method.GetParameters()[index].ParameterType
            : index == 0 ? typeof(object)
            : method.GetParameters()[index - 1].ParameterType;

        private static Type ResultOf(MemberInfo? callee) => (callee as MethodInfo)?.ReturnType ?? typeof(void);

        private static Type? NumberIn(Type type) =>
            (type.IsGenericParameter ? TypeCode.Object : Type.GetTypeCode(type)) switch
            {
                >= TypeCode.Boolean and <= TypeCode.UInt32 => typeof(int),
                TypeCode.Int64 or TypeCode.UInt64 => typeof(long),
                TypeCode.Single or TypeCode.Double => typeof(double),
                _ => null,
            };
    }
}
