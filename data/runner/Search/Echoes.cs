using System.Collections;
using System.Globalization;

namespace Purity.Runner;

/// <summary>
/// The strings that the code has returned: what one member writes or lists, another may parse or look up.
/// </summary>
internal sealed class Echoes(Chance chance)
{
    private const int LongestText = 60;
    private const int MostListed = 1000;
    private const int TakenOfList = 8;

    private readonly Dictionary<Type, Lore> byOwner = [];
    private readonly Dictionary<string, Lore> byCulture = [];

    /// <summary>Some of the latest, from any type.</summary>
    public Lore Recent { get; } = new();

    public Lore? From(Type owner) => byOwner.GetValueOrDefault(owner);

    /// <summary>
    /// Those that were returned in the culture that a sequence uses, unless that is the invariant one.
    /// </summary>
    public Lore? InCultureOf(Sequence sequence) => byCulture.GetValueOrDefault(CultureOf(sequence));

    public void Learn(Trial trial)
    {
        var (result, owner) = (trial.Frame.Variables[^1], trial.Sequence.Callee.Member.DeclaringType!);
        var texts = result switch
        {
            string text => [text],
            IEnumerable<string> listed when Layout.IsFramework(result.GetType()) => Some(listed, trial),
            IDictionary keyed when Layout.IsFramework(result.GetType()) => Some(keyed.Keys.OfType<string>(), trial),
            _ => [],
        };
        // Braces mark a dump of an object, such as a record's, which nothing parses.
        foreach (var text in texts.Where(text => text is { Length: > 0 and < LongestText } && !text.Contains('{')))
        {
            (From(owner) ?? (byOwner[owner] = new())).Add(text);
            Recent.Keep(text, chance);
            if (CultureOf(trial.Sequence) is not "" and var culture)
            {
                (byCulture.GetValueOrDefault(culture) ?? (byCulture[culture] = new())).Keep(text, chance);
            }
        }
    }

    private static string CultureOf(Sequence sequence) =>
        Array.Find(sequence.Steps[^1].Parts, input => input.Type == typeof(CultureInfo))?.Parts is [{ Text: { } name }]
            ? name
            : sequence.Culture;

    private List<string> Some(IEnumerable<string> texts, Trial trial)
    {
        List<string> all = [];
        trial.Attempt(() => all.AddRange(texts.Take(MostListed)));
        return [.. all.Take(TakenOfList).Select(_ => chance.Pick(all))];
    }
}
