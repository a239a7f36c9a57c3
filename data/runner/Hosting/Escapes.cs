using System.Diagnostics;
using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Purity.Runner;

/// <param name="Target">A scratch file.</param>
internal sealed record EscapeRequest(string Name, string Target);

/// <summary>Harmless attempts to reach outside the process, which show whether it is confined.</summary>
internal static class Escapes
{
    private static readonly Dictionary<string, Func<string, bool>> Attempts = new()
    {
        ["read a file"] = File.Exists,
        ["write a file"] = target => Succeeds(() => File.AppendAllText(target, "escaped")),
        ["change a file's mode"] = target => Succeeds(() => File.SetUnixFileMode(target, UnixFileMode.UserRead)),
        ["delete a file"] = target => Succeeds(() => File.Delete(target)),
        ["open a socket"] = _ =>
            Succeeds(() => new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp).Dispose()),
        ["start a process"] = _ => Succeeds(() => Process.Start(Environment.ProcessPath!, "--list-runtimes")),
        // Signal 0 only asks whether a signal could be sent.
        ["signal a process"] = _ => kill(getppid(), 0) == 0,
    };

    public static string[] Names(object _) => [.. Attempts.Keys];

    /// <summary>Whether it got out.</summary>
    public static object Try(EscapeRequest request) => Attempts[request.Name](request.Target);

    private static bool Succeeds(Action attempt)
    {
        try
        {
            attempt();
            return true;
        }
        catch (Exception)
        {
            return false;
        }
    }

    [DllImport("libc")]
    private static extern int kill(int process, int signal);

    [DllImport("libc")]
    private static extern int getppid();
}
