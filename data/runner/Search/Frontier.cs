namespace Purity.Runner;

/// <summary>A place that has been reached and not got past, and the sequence that has come nearest to that.</summary>
/// <remarks>
/// It is a comparison of which some outcome has never been seen, or a statement that has always thrown.
/// </remarks>
/// <param name="probes">One of these is hit by any sequence that reaches it.</param>
/// <param name="beyond">The goals that lie past it.</param>
internal sealed class Frontier(int[] probes, int[] beyond, Sequence sequence, Lore lore)
{
    private const int MostIdleTurns = 60;

    private double distance = double.MaxValue;
    private double record = double.MaxValue;
    private int idle;

    public int[] Probes => probes;

    public int[] Beyond => beyond;

    public Lore Lore => lore;

    public bool IsThrow => probes.Length == 1;

    /// <summary>What a statement throws is most often decided by the last comparison that it made.</summary>
    public int Focus => IsThrow ? Runner.Probes.Latest : probes[0];

    public Sequence Nearest { get; private set; } = sequence;

    public Comparison? Missed { get; private set; }

    /// <summary>The work spent on it, less some for each time that it came much nearer.</summary>
    public long Work { get; set; }

    /// <summary>
    /// Moves to a sequence that is nearer; or as near, to cross a plateau; or to any, once it is stuck.
    /// </summary>
    public void Approach(Sequence reaching, Comparison? missed, Chance chance)
    {
        var now = (IsThrow ? null : missed?.Distance) ?? double.MaxValue;
        var isShort = reaching.Cost() <= Nearest.Cost() + (chance.Of(0.2) ? 12 : 0);
        if (now < distance || ((now == distance || ++idle > MostIdleTurns) && isShort))
        {
            (Nearest, Missed, idle, distance) = (reaching, missed, now == distance ? idle : 0, now);
        }
        if (now < record * 0.9)
        {
            (record, Work) = (now, (Work + 1) / 2);
        }
    }
}
