using System.Globalization;

namespace Purity.Runner;

/// <summary>A culture that notices being read, as by a sort of strings that comes out alike in most cultures.</summary>
internal sealed class WatchedCulture(string name) : CultureInfo(name, useUserOverride: false)
{
    public bool WasRead { get; private set; }

    public override string Name => Read(base.Name);

    public override CompareInfo CompareInfo => Read(base.CompareInfo);

    public override TextInfo TextInfo => Read(base.TextInfo);

    public override Calendar Calendar => Read(base.Calendar);

    public override NumberFormatInfo NumberFormat => Read(base.NumberFormat);

    public override DateTimeFormatInfo DateTimeFormat => Read(base.DateTimeFormat);

    /// <summary>The invariant one, if the machine has no culture data.</summary>
    public static WatchedCulture Named(string name)
    {
        try
        {
            return new(name);
        }
        catch (CultureNotFoundException)
        {
            return new("");
        }
    }

    public void Forget() => WasRead = false;

    private T Read<T>(T part)
    {
        WasRead = true;
        return part;
    }
}
