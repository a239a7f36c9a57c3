using System.Text.Json.Serialization;

namespace Purity.Runner;

/// <summary>The statements of a test. Each step's result is a variable, and the last step is a call.</summary>
/// <param name="Culture">The name of the current culture while it runs.</param>
internal sealed record Sequence(Input[] Steps, string Culture = "")
{
    private static readonly string[] Blanks = ["0", "-0", "", "NaN", "Infinity", "-Infinity"];

    [JsonIgnore]
    public Callable Callee => Steps[^1].Callee!;

    [JsonIgnore]
    public IEnumerable<Callable> Callees => Steps.Select(step => step.Callee).OfType<Callable>();

    /// <summary>The inputs of the last call that the analysis says it may write.</summary>
    [JsonIgnore]
    public IEnumerable<Input> Written => Steps[^1].Parts.Where((_, place) => place < Callee.Receivers
        ? Callee.Is(Traits.WritesThis)
        : Callee.Is(Traits.WritesArgument) || Callee.Slots[place - Callee.Receivers].IsAssigned);

    /// <summary>Its length, and more for what is trivial or hard to read: nulls, emptiness, long constants.</summary>
    public int Cost() => (Culture == "" ? 0 : 6) + Steps.Sum(step => 8 + CostOf(step));

    public bool Any(Traits traits) => Array.Exists(Steps, step => step.Callee?.Is(traits) == true);

    public Sequence Through(int last) => last == Steps.Length - 1 ? this : this with { Steps = Steps[..(last + 1)] };

    /// <summary>Less one step, whose variable no other may use.</summary>
    public Sequence Without(int index) =>
        this with { Steps = [.. Steps[..index], .. Steps[(index + 1)..].Select(step => Shifted(step, index, -1))] };

    /// <summary>Less the pure steps whose results are not used. They can have no part in what follows them.</summary>
    /// <param name="kept">A variable that is wanted, and its number afterwards.</param>
    public Sequence Trimmed(ref int kept)
    {
        var trimmed = this;
        for (var index = Steps.Length - 2; index >= 0; index--)
        {
            if (index != kept && Steps[index].Callee?.IsPure != false && !trimmed.Uses(index))
            {
                trimmed = trimmed.Without(index);
                kept -= index < kept ? 1 : 0;
            }
        }
        return trimmed;
    }

    public Sequence Trimmed()
    {
        var last = Steps.Length - 1;
        return Trimmed(ref last);
    }

    public bool Uses(int variable) => Array.Exists(Steps, step => step.Uses(variable));

    /// <summary>Whether the variable is anything but the receiver of calls.</summary>
    public bool Passes(int variable) =>
        Steps.Any(step => step.Parts.Skip(step.Callee?.Receivers ?? 0).Any(input => input.Uses(variable)));

    public Sequence Replace(Input old, Input replacement) => this with
    {
        Steps = Array.ConvertAll(Steps, step =>
            step.Replace(input => ReferenceEquals(input, old) ? replacement : null)),
    };

    /// <summary>The same expression, once the variables from one on have moved.</summary>
    public static Input Shifted(Input step, int from, int by) => by == 0 ? step : step.Replace(input =>
        input.Kind == InputKind.Variable && input.Index >= from ? input with { Index = input.Index + by } : null);

    private static int CostOf(Input input) => input.Parts.Sum(CostOf) + OwnCostOf(input);

    private static int OwnCostOf(Input input) => input.Kind switch
    {
        InputKind.Null => 10,
        InputKind.Call =>
            input.Callee!.Slots.Count(slot => slot.MayOmit) - input.Parts.Count(part => part.Kind == InputKind.Omitted),
        InputKind.Constant when Blanks.Contains(input.Text) => 6,
        InputKind.Constant when input.Type!.IsEnum => char.IsLetter(input.Text![0]) ? 0 : 6,
        InputKind.Constant => (input.Text!.Length / (input.Type == typeof(string) ? 12 : 5) * 2)
            + (input.Text[0] == '-' || input.Text.Contains('\\') ? 2 : 0),
        InputKind.Collection => Math.Abs(input.Parts.Length - 3) * 3,
        InputKind.Function when input.Parts is [] or [{ Kind: InputKind.Constant }] => 4,
        InputKind.Formula when input.Text == Formulas.Default.Text => 6,
        _ => 0,
    };
}
