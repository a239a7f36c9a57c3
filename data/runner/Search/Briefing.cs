namespace Purity.Runner;

/// <summary>What the scan says of a member. `Trait` in `generation/knowledge.py` says what each means.</summary>
[Flags]
internal enum Traits
{
    None = 0,
    Safe = 1 << 0,
    Usable = 1 << 1,
    Selected = 1 << 2,
    Untested = 1 << 3,
    Observer = 1 << 4,
    WritesThis = 1 << 5,
    WritesArgument = 1 << 6,
    WritesStatic = 1 << 7,
    ReadsCulture = 1 << 8,
    Hashes = 1 << 9,
    Races = 1 << 10,
    Risky = 1 << 11,
}

/// <summary>What a search is to do, and what it may.</summary>
/// <param name="Members">By the ID of each scanned member, as it is built.</param>
/// <param name="Types">The full names of the scanned types.</param>
/// <param name="Unwanted">The indices of the methods in the map whose code needs no test.</param>
/// <param name="Barred">Those of the methods that read the environment.</param>
/// <param name="Covered">The probes that existing tests hit.</param>
/// <param name="IsContained">
/// Whether no call can do harm, whatever it is given. Otherwise no mutant is run, and no constant is taken from the
/// code, since one may name a file or a host.
/// </param>
/// <param name="Tolerated">The hazards that code which was not scanned may have.</param>
/// <param name="Literals">The constants in the user's own tests, by the names that those call.</param>
/// <param name="Factories">The name of the assembly of the user's factories.</param>
internal sealed record Briefing(
    ProbeMap Map,
    Dictionary<string, Traits> Members,
    HashSet<string> Types,
    int[] Unwanted,
    int[] Barred,
    int[] Covered,
    bool IsContained,
    Hazard Tolerated,
    Dictionary<string, string[]> Literals,
    string? Factories)
{
    public static Briefing Current { get; set; } = null!;
}
