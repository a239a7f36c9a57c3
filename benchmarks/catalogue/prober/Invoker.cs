using System.Reflection.Emit;
using System.Threading;
using System.Threading.Tasks;

namespace Prober;

/// <summary>Calls a member on boxed operands, the receiver first. By-reference operands are copied back.</summary>
internal static class Invoker
{
    private const int EffortOfAWait = 400;

    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(8);
    private static readonly Dictionary<MethodBase, Func<object?[], object?>> Thunks = [];
    private static volatile object?[]? running;

    /// <summary>Counts calls and waits, so that limits on work do not depend on how busy the machine is.</summary>
    public static long Effort { get; private set; }

    public static Type ResultOf(MemberInfo member) => member switch
    {
        MethodInfo method => method.ReturnType,
        FieldInfo field => field.FieldType,
        _ => member.DeclaringType!,
    };

    /// <summary>Makes a call that blocks this thread throw, since nothing would ever wake it.</summary>
    public static void InterruptWaits()
    {
        var caller = Thread.CurrentThread;
        new Thread(Patrol) { IsBackground = true }.Start();

        void Patrol()
        {
            for (var seen = running; ; seen = running)
            {
                Thread.Sleep(Patience);
                if (seen is not null && seen == running && caller.ThreadState.HasFlag(ThreadState.WaitSleepJoin))
                {
                    Effort += EffortOfAWait;
                    caller.Interrupt();
                }
            }
        }
    }

    /// <summary>Gives a task's callback a moment to run.</summary>
    public static void Await(Task task)
    {
        if (!task.IsCompleted)
        {
            Effort += EffortOfAWait;
            Task.WaitAny([task], Patience * 2);
        }
    }

    public static object? Call(MemberInfo member, object?[] operands)
    {
        Effort++;
        running = operands;
        try
        {
            return member is FieldInfo field ? field.GetValue(operands[0]) : Call((MethodBase)member, operands);
        }
        finally
        {
            running = null;
        }
    }

    private static object? Call(MethodBase method, object?[] operands)
    {
        if (!Thunks.TryGetValue(method, out var thunk))
        {
            var result = ResultOf(method);
            var needsCode = result.IsByRef
                || Operand.TypesOf(method).Append(result).Select(Operand.Referent).Any(Window.IsSpan);
            Thunks[method] = thunk = needsCode ? Emit(method) : values => Reflect(method, values);
        }
        return thunk(operands);
    }

    private static object? Reflect(MethodBase method, object?[] operands)
    {
        const BindingFlags Plainly = BindingFlags.DoNotWrapExceptions;
        if (method is ConstructorInfo constructor)
        {
            return constructor.Invoke(Plainly, null, operands, null);
        }
        var arguments = method.IsStatic ? operands : operands[1..];
        var result = method.Invoke(method.IsStatic ? null : operands[0], Plainly, null, arguments, null);
        arguments.CopyTo(operands, operands.Length - arguments.Length);
        return result;
    }

    /// <summary>Reflection can neither pass a span nor return a reference.</summary>
    private static Func<object?[], object?> Emit(MethodBase method)
    {
        var thunk = new DynamicMethod(method.Name, typeof(object), [typeof(object[])], typeof(Invoker).Module, true);
        var il = thunk.GetILGenerator();
        var types = Operand.TypesOf(method);
        var locals = Array.ConvertAll(types, type => il.DeclareLocal(Operand.Referent(type)));
        foreach (var local in locals)
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, local.LocalIndex);
            il.Emit(OpCodes.Ldelem_Ref);
            Unbox(il, local.LocalType);
            il.Emit(OpCodes.Stloc, local);
        }
        foreach (var local in locals)
        {
            il.Emit(types[local.LocalIndex].IsByRef ? OpCodes.Ldloca : OpCodes.Ldloc, local);
        }
        if (method is MethodInfo called)
        {
            il.Emit(called.IsStatic || called.DeclaringType!.IsValueType ? OpCodes.Call : OpCodes.Callvirt, called);
        }
        else
        {
            il.Emit(OpCodes.Newobj, (ConstructorInfo)method);
        }
        Box(il, ResultOf(method));
        // A span that is passed by reference is the caller's own variable, and only its elements are watched.
        foreach (var local in locals.Where(local => types[local.LocalIndex].IsByRef && !Window.IsSpan(local.LocalType)))
        {
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, local.LocalIndex);
            il.Emit(OpCodes.Ldloc, local);
            Box(il, local.LocalType);
            il.Emit(OpCodes.Stelem_Ref);
        }
        il.Emit(OpCodes.Ret);
        return thunk.CreateDelegate<Func<object?[], object?>>();
    }

    private static void Unbox(ILGenerator il, Type type)
    {
        if (Window.IsSpan(type))
        {
            Convert(il, IsWritable(type) ? nameof(Window.Open) : nameof(Window.OpenReadOnly),
                type.GenericTypeArguments[0]);
        }
        else
        {
            il.Emit(OpCodes.Unbox_Any, type);
        }
    }

    private static void Box(ILGenerator il, Type type)
    {
        if (type == typeof(void))
        {
            il.Emit(OpCodes.Ldnull);
        }
        else if (type.IsByRef)
        {
            Convert(il, nameof(Window.OverReference), type.GetElementType()!);
        }
        else if (Window.IsSpan(type))
        {
            Convert(il, IsWritable(type) ? nameof(Window.OverSpan) : nameof(Window.OverReadOnlySpan),
                type.GenericTypeArguments[0]);
        }
        else
        {
            il.Emit(OpCodes.Box, type);
        }
    }

    private static bool IsWritable(Type span) => span.GetGenericTypeDefinition() == typeof(Span<>);

    private static void Convert(ILGenerator il, string name, Type element) =>
        il.Emit(OpCodes.Call, typeof(Window).GetMethod(name)!.MakeGenericMethod(element));
}
