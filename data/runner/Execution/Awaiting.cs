using System.Threading.Tasks;

namespace Purity.Runner;

/// <summary>Does what `await` does.</summary>
internal static class Awaiting
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(2);

    public static bool IsTask(Type type) =>
        type == typeof(Task) || type == typeof(ValueTask)
        || Layout.IsInstance(type, typeof(Task<>)) || Layout.IsInstance(type, typeof(ValueTask<>));

    /// <summary>The type of a call that returns this type, once awaited if need be. Null for none.</summary>
    public static Type? ResultOf(Type returned) =>
        IsTask(returned) ? returned.GenericTypeArguments.FirstOrDefault() : returned == typeof(void) ? null : returned;

    public static object? Await(object? awaitable, Type type)
    {
        var task = awaitable as Task ?? (Task)awaitable!.GetType().GetMethod("AsTask")!.Invoke(awaitable, null)!;
        if (!task.IsCompleted && !((IAsyncResult)task).AsyncWaitHandle.WaitOne(Patience))
        {
            throw new StalledException();
        }
        task.GetAwaiter().GetResult();
        return type.IsGenericType ? task.GetType().GetProperty("Result")!.GetValue(task) : null;
    }
}

/// <summary>A task has not finished in time.</summary>
internal sealed class StalledException : Exception;
