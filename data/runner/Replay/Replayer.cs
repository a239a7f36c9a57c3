using System.Diagnostics;
using System.Globalization;
using System.Threading;
using System.Threading.Tasks;

namespace Purity.Runner;

/// <param name="Culture">Null for the machine's own.</param>
internal sealed record ReplayRequest(string Type, string Method, string? Culture);

/// <summary>An assertion that failed, or an exception that ended the test.</summary>
/// <param name="Line">Zero if it is not known.</param>
/// <param name="Code">The expression asserted on, or null if the failure is about an exception.</param>
/// <param name="Expected">Null if no exception was expected.</param>
/// <param name="Actual">Null if none was thrown.</param>
internal sealed record Failure(int Line, string? Code, Shown? Expected, Shown? Actual, string? Message = null);

internal sealed record Ending(Failure[] Failures, bool ReadsCulture);

/// <summary>Runs one test that was compiled against the stand-ins in `data/frameworks`.</summary>
internal static class Replayer
{
    private static readonly Lazy<bool> HasFinalisers = new(() => Subjects.Assemblies
        .SelectMany(Subjects.TypesOf)
        .Any(type => type.GetMember("Finalize", Layout.Declared | BindingFlags.Instance) is not []));

    public static Ending Run(ReplayRequest request)
    {
        var type = StoredTests.Assembly.GetType(request.Type)!;
        var log = (List<(int Line, string? Code, object? Expected, object? Actual)>)StoredTests.Assembly
            .GetType("Purity.Replay.Log")!.GetProperty("Failures")!.GetValue(null)!;
        log.Clear();
        var watched = request.Culture is null ? null : WatchedCulture.Named(request.Culture);
        CultureInfo.CurrentCulture = watched ?? CultureInfo.InstalledUICulture;
        // The framework reads this one for the message of each exception, so it is not watched.
        CultureInfo.CurrentUICulture = CultureInfo.GetCultureInfo(CultureInfo.CurrentCulture.Name);
        watched?.Forget();
        List<Failure> ending = [];
        try
        {
            Invoke(type, type.GetMethod(request.Method, Type.EmptyTypes)!);
        }
        catch (Exception error)
        {
            ending.Add(new(LineIn(type, error), null, null, Shown.Name(error.GetType()), Complaints.Of(error)));
        }
        var readsCulture = watched?.WasRead ?? false;
        FinishLeftovers();
        var failures = log.Select(entry => entry.Code is null
            ? new Failure(entry.Line, null, Shown.Name((Type)entry.Expected!),
                entry.Actual is null ? null : Shown.Name(entry.Actual.GetType()))
            : new Failure(entry.Line, entry.Code, Shown.Of(entry.Expected), Shown.Of(entry.Actual)));
        return new([.. failures, .. ending], readsCulture);
    }

    private static void Invoke(Type type, MethodInfo test)
    {
        const BindingFlags Unwrapped = BindingFlags.DoNotWrapExceptions;
        var fixture = test.IsStatic ? null : type.GetConstructor([])!.Invoke(Unwrapped, null, [], null);
        using (fixture as IDisposable)
        {
            (test.Invoke(fixture, Unwrapped, null, [], null) as Task)?.GetAwaiter().GetResult();
        }
    }

    private static int LineIn(Type tests, Exception error) => new StackTrace(error, fNeedFileInfo: true)
        .GetFrames()
        .LastOrDefault(frame => frame.GetMethod()?.DeclaringType is { } type
            && (type == tests || type.DeclaringType == tests))
        ?.GetFileLineNumber() ?? 0;

    /// <summary>Input or output by a finaliser or a task must be blamed on the test that left it.</summary>
    private static void FinishLeftovers()
    {
        if (HasFinalisers.Value)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        SpinWait.SpinUntil(IsPoolIdle, TimeSpan.FromSeconds(1));
    }

    private static bool IsPoolIdle()
    {
        ThreadPool.GetMaxThreads(out var most, out _);
        ThreadPool.GetAvailableThreads(out var available, out _);
        return ThreadPool.PendingWorkItemCount == 0 && available == most;
    }
}
