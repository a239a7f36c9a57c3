using System.Globalization;
using System.Threading;

namespace Purity.Runner;

internal sealed record ReplayRequest(string Type, string Method, string Culture);

/// <param name="Lines">Those of the assertions that failed.</param>
internal sealed record Failures(int[] Lines, bool Threw);

/// <summary>Runs one generated test that was compiled against a stand-in from `data/frameworks`.</summary>
internal static class Replayer
{
    public static Failures Run(ReplayRequest request)
    {
        var type = Subjects.Assemblies.Select(each => each.GetType(request.Type)).OfType<Type>().Last();
        var log = (List<int>)type.Assembly.GetType("Purity.Replay.Log")!.GetProperty("Failures")!.GetValue(null)!;
        log.Clear();
        CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = Culture(request.Culture);
        try
        {
            type.GetMethod(request.Method)!.Invoke(Activator.CreateInstance(type), null);
            return new([.. log], Threw: false);
        }
        catch (TargetInvocationException)
        {
            return new([.. log], Threw: true);
        }
        finally
        {
            FinishLeftovers();
        }
    }

    /// <summary>Input or output by a finaliser or a task must be blamed on the test that left it.</summary>
    private static void FinishLeftovers()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        SpinWait.SpinUntil(IsPoolIdle, TimeSpan.FromSeconds(1));
    }

    private static bool IsPoolIdle()
    {
        ThreadPool.GetMaxThreads(out var most, out _);
        ThreadPool.GetAvailableThreads(out var available, out _);
        return ThreadPool.PendingWorkItemCount == 0 && available == most;
    }

    private static CultureInfo Culture(string name)
    {
        try
        {
            return CultureInfo.GetCultureInfo(name);
        }
        catch (CultureNotFoundException)
        {
            // The machine has no culture data, so make one up.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = culture.NumberFormat.CurrencyDecimalSeparator = ",";
            culture.NumberFormat.NumberGroupSeparator = culture.NumberFormat.CurrencyGroupSeparator = ".";
            culture.NumberFormat.NegativeSign = "\u2212";
            culture.DateTimeFormat.DateSeparator = culture.DateTimeFormat.TimeSeparator = ".";
            return culture;
        }
    }
}
