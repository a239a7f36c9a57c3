using System.Diagnostics;
using System.Threading;

namespace Purity.Runner;

/// <summary>Ends the process when a request takes too much processor time or memory.</summary>
/// <remarks>Processor time, unlike the clock's, does not depend on how busy the machine is.</remarks>
internal sealed class Watchdog
{
    private const long MostBytes = 2L << 30;
    private const int PatrolsWhileBlocked = 100;
    private static readonly TimeSpan LimitOfTrial = TimeSpan.FromSeconds(3);
    private static Watchdog? running;

    private readonly Thread watched = Thread.CurrentThread;
    private volatile Lease? current;

    public static Watchdog Start()
    {
        var watchdog = running = new Watchdog();
        new Thread(watchdog.Patrol) { IsBackground = true }.Start();
        return watchdog;
    }

    public IDisposable Watch(double seconds) => current = new Lease(this, TimeSpan.FromSeconds(seconds), true);

    /// <summary>
    /// Starts one of a request's many trials, which has a limit of its own, and may not block for long.
    /// </summary>
    public static void Renew() => running!.current = new Lease(running, LimitOfTrial, mayBlock: false);

    /// <summary>Ends the trials. Until the next, the runner's own work may take as long as it needs.</summary>
    public static void Relax() => running!.current = null;

    private void Patrol()
    {
        using var process = Process.GetCurrentProcess();
        Lease? earlier = null;
        var (start, blocked) = (TimeSpan.Zero, 0);
        while (true)
        {
            Thread.Sleep(50);
            if (current is not { } lease)
            {
                continue;
            }
            process.Refresh();
            if (lease != earlier)
            {
                (earlier, start, blocked) = (lease, process.TotalProcessorTime, 0);
            }
            var isWaiting = watched.ThreadState.HasFlag(System.Threading.ThreadState.WaitSleepJoin);
            blocked += isWaiting && !lease.MayBlock ? 1 : 0;
            if (process.TotalProcessorTime - start > lease.Limit || process.WorkingSet64 > MostBytes
                || blocked > PatrolsWhileBlocked)
            {
                process.Kill();
            }
        }
    }

    private sealed class Lease(Watchdog owner, TimeSpan limit, bool mayBlock) : IDisposable
    {
        public TimeSpan Limit => limit;

        public bool MayBlock => mayBlock;

        public void Dispose() => owner.current = null;
    }
}
