namespace Purity.Runner;

/// <summary>Says what is about to run, so that it can be blamed if the process ends.</summary>
/// <remarks>That costs a system call each time, so it starts only once a process has been lost.</remarks>
internal static class Culprit
{
    private static string? announced;
    private static bool isMutant;

    public static bool IsWanted { get; set; }

    public static void Note(Callable callee)
    {
        if (IsWanted && !isMutant)
        {
            Announce(callee.Id);
        }
    }

    public static void NoteMutant(int mutant)
    {
        isMutant = mutant != Probes.None;
        if (IsWanted && isMutant)
        {
            Announce($"{mutant:D}");
        }
    }

    private static void Announce(string name)
    {
        if (name != announced)
        {
            Channel.Announce(announced = name);
        }
    }
}
