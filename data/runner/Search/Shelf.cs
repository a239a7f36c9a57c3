namespace Purity.Runner;

/// <summary>A variable, as it is at the end of some steps.</summary>
internal sealed record Made(Input[] Steps, int Variable, int Cost);

/// <summary>The objects of one type that variables of one type have held.</summary>
/// <remarks>
/// They are grouped by the member that made or last changed each, so that the many cheap states which a constructor
/// gives do not crowd out the few that take work.
/// </remarks>
internal sealed class Shelf(Type declared, Type exact)
{
    private const int RoomInGroup = 8;

    private readonly Dictionary<string, List<(Made Made, long State)>> byMember = [];
    private readonly List<List<(Made Made, long State)>> groups = [];
    private readonly List<Made> notable = [];

    public Type Declared => declared;

    public Type Exact => exact;

    /// <summary>Whether it is worth the time to see if an object that this member made is in a new state.</summary>
    public bool MayWant(string member, int cost, Chance chance) =>
        byMember.GetValueOrDefault(member) is not { Count: RoomInGroup } group
        || (cost <= chance.Pick(group).Made.Cost + 10 && chance.Of(0.3));

    /// <param name="isNotable">Whether making it ran code that nothing had before. Then it is kept for good.</param>
    public void Add(string member, Made made, long state, bool isNotable, Chance chance)
    {
        if (isNotable)
        {
            notable.Add(made);
        }
        if (!byMember.TryGetValue(member, out var group))
        {
            groups.Add(byMember[member] = group = []);
        }
        var same = group.FindIndex(kept => kept.State == state);
        if (same < 0 && group.Count < RoomInGroup)
        {
            group.Add((made, state));
        }
        else if (same < 0 || made.Cost < group[same].Made.Cost)
        {
            // The costlier of two gives way, so that sequences stay short and still vary.
            int[] places = same < 0 ? [chance.Below(RoomInGroup), chance.Below(RoomInGroup)] : [same];
            group[places.MaxBy(place => group[place].Made.Cost)] = (made, state);
        }
    }

    public Made Pick(Chance chance)
    {
        Made Any() => chance.Pick(chance.Pick(groups)).Made;
        return notable.Count > 0 && chance.Of(0.25) ? chance.Pick(notable)
            : Enumerable.Range(0, chance.OneOf(1, 2, 4)).Select(_ => Any()).MinBy(made => made.Cost)!;
    }
}
