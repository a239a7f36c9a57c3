using System.Globalization;

namespace Purity.Runner;

/// <summary>The constants that some code holds, has returned, or is given by the user's own tests.</summary>
internal sealed class Lore
{
    private const int MostOfAKind = 400;
    private readonly HashSet<object> known = [];
    private readonly HashSet<ProbedMethod> read = new(ReferenceEqualityComparer.Instance);

    public List<string> Texts { get; } = [];

    public List<double> Reals { get; } = [];

    public List<long> Integers { get; } = [];

    public bool IsEmpty => Texts.Count + Reals.Count + Integers.Count == 0;

    /// <summary>Once it is full, the text takes the place of any other.</summary>
    public void Keep(string text, Chance chance)
    {
        if (Texts.Count < MostOfAKind)
        {
            Texts.Add(text);
        }
        else
        {
            Texts[chance.Below(MostOfAKind)] = text;
        }
    }

    /// <summary>It has room for few, so what comes first, which is nearest the call, is what it keeps.</summary>
    public Lore Add(IEnumerable<ProbedMethod> methods, int room = MostOfAKind)
    {
        foreach (var method in methods.Where(read.Add))
        {
            Add(Texts, method.Texts.Select(text => (string)Literals.Parse(typeof(string), text)), room);
            Add(Reals, method.Reals.Select(real => double.Parse(real, CultureInfo.InvariantCulture)), room);
            Add(Integers, method.Integers, room);
        }
        return this;
    }

    /// <summary>One that reads as a number is that too.</summary>
    public Lore Add(string text)
    {
        Add(Texts, [text], MostOfAKind);
        if (long.TryParse(text, CultureInfo.InvariantCulture, out var integer))
        {
            Add(Integers, [integer], MostOfAKind);
        }
        else if (double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out var real))
        {
            Add(Reals, [real], MostOfAKind);
        }
        return this;
    }

    private void Add<T>(List<T> kept, IEnumerable<T> found, int room)
        where T : notnull => kept.AddRange(found.Where(value => kept.Count < room && known.Add(value)).ToList());
}
