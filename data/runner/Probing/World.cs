namespace Purity.Runner;

/// <summary>The clock and the GUIDs that instrumented code gets. They are real until a world is entered.</summary>
/// <remarks>
/// A test may read them if it takes the same path in every world, and asserts only what all agree on.
/// </remarks>
public static class World
{
    /// <summary>Enough for every month, day, weekday, hour, minute and second, over the next hundred years.</summary>
    internal const int Count = 62;

    private static int? current;
    private static int readings;

    /// <summary>Whether the code has read the clock or made a GUID in this world.</summary>
    internal static bool WasConsulted => readings > 0;

    /// <summary>Whether it has read something that no world stands in for, such as the environment.</summary>
    internal static bool HasVaried { get; private set; }

    /// <summary>Whether it has drawn from a <see cref="Random"/>, which may or may not have had a seed.</summary>
    internal static bool HasDrawn { get; private set; }

    /// <summary>Whether it has asked for a hash code, other than to make up its own.</summary>
    internal static bool HasHashed { get; private set; }

    /// <summary>Whether it has used threads or tasks, other than to take a lock.</summary>
    internal static bool HasThreaded { get; private set; }

    internal static void Enter(int number) =>
        (current, readings, HasVaried, HasDrawn, HasHashed, HasThreaded) = (number, 0, false, false, false, false);

    public static void Thread() => HasThreaded = true;

    public static void Hash() => HasHashed = true;

    public static void Vary() => HasVaried = true;

    public static void Draw() => HasDrawn = true;

    public static DateTime DateTimeUtcNow() => current is { } world ? TimeIn(world) : DateTime.UtcNow;

    public static DateTime DateTimeNow() => DateTimeUtcNow().ToLocalTime();

    public static DateTime DateTimeToday() => DateTimeNow().Date;

    public static DateTimeOffset DateTimeOffsetUtcNow() => DateTimeUtcNow();

    public static DateTimeOffset DateTimeOffsetNow() => DateTimeNow();

    public static Guid GuidNewGuid()
    {
        if (current is not { } world)
        {
            return Guid.NewGuid();
        }
        var bytes = new byte[16];
        new Random((world << 16) + readings++).NextBytes(bytes);
        return new(bytes);
    }

    /// <summary>The second world is the latest. In some the clock stands still, as a coarse one may seem to.</summary>
    private static DateTime TimeIn(int world)
    {
        var years = world == 0 ? 0 : 100 - (3 * (world - 1) / 2);
        var month = new DateTime(2024 + years, 1 + (world % 12), 1, world % 24, world % 60, world * 7 % 60);
        var day = month.AddDays(Math.Min((world + 14) % 31, DateTime.DaysInMonth(month.Year, month.Month) - 1));
        var ticks = (world * 161_803L) + (world % 3 * 10_007L * readings++);
        return DateTime.SpecifyKind(day.AddTicks(ticks), DateTimeKind.Utc);
    }
}
