using System.Collections;
using System.Runtime.CompilerServices;
using System.Text.Json.Serialization;

namespace Purity.Runner;

internal enum InputKind { Variable, Constant, Null, Collection, Function, Parameter, Formula, Stub, Call, Omitted }

/// <summary>What an expression can name: the results of earlier steps, and the arguments of its lambda.</summary>
internal readonly record struct Frame(List<object?> Variables, object?[]? Arguments = null);

/// <summary>An expression, as `purity/_uses/testing/sequences.py` describes it.</summary>
/// <param name="Type">The type that C# gives it. Null for a call with no result.</param>
internal sealed record Input(
    InputKind Kind, Type? Type, string? Text = null, int? Index = null, Input[]? Items = null, Callable? Callee = null)
{
    private object? constant;

    [JsonIgnore]
    public Input[] Parts => Items ?? [];

    /// <summary>Stands for a member that an object initialiser leaves alone.</summary>
    public static Input Omitted => new(InputKind.Omitted, null);

    public static Input Of(object literal) =>
        new(InputKind.Constant, literal.GetType(), Literals.Spell(literal)) { constant = literal };

    public static Input Variable(int index, Type type) => new(InputKind.Variable, type, Index: index);

    public static Input Call(Callable callee, params Input[] inputs) =>
        new(InputKind.Call, callee.Result, Items: inputs, Callee: callee);

    /// <summary>`null`, or the `default` of a struct.</summary>
    public static Input Nothing(Type type) => type.IsValueType && Nullable.GetUnderlyingType(type) is null
        ? Formulas.Default.Of(type)
        : new(InputKind.Null, type);

    public object? Evaluate(Frame frame) => Kind switch
    {
        InputKind.Variable => frame.Variables[Index!.Value],
        InputKind.Parameter => frame.Arguments![Index!.Value],
        InputKind.Constant => constant ??= Literals.Parse(Type!, Text!),
        InputKind.Collection => Collect(Type!, EvaluateItems(frame)),
        InputKind.Function => Lambdas.Of(Type!, arguments =>
            Items is [var body] ? body.Evaluate(frame with { Arguments = arguments }) : null),
        InputKind.Formula => Formulas.Evaluate(this, EvaluateItems(frame)),
        InputKind.Stub => Stub.Of(Type!, EvaluateItems(frame)),
        InputKind.Call => Callee!.Invoke(Parts, frame),
        _ => null,
    };

    /// <summary>Itself, and all the expressions in it.</summary>
    public List<Input> Flatten(List<Input>? found = null)
    {
        (found ??= []).Add(this);
        foreach (var item in Parts)
        {
            item.Flatten(found);
        }
        return found;
    }

    public bool Uses(int variable) =>
        Kind == InputKind.Variable ? Index == variable : Array.Exists(Parts, item => item.Uses(variable));

    /// <summary>A copy in which each expression that has a replacement gives way to it.</summary>
    public Input Replace(Func<Input, Input?> replacement) => replacement(this)
        ?? (Items is null ? this : this with { Items = Array.ConvertAll(Items, item => item.Replace(replacement)) });

    public Input With(int place, Input item) =>
        this with { Items = [.. Parts[..place], item, .. Parts[(place + 1)..]] };

    public bool Matches(Input? other) =>
        other is not null
        && (Kind, Type, Text, Index, Callee) == (other.Kind, other.Type, other.Text, other.Index, other.Callee)
        && Parts.Length == other.Parts.Length
        && Parts.Zip(other.Parts).All(pair => pair.First.Matches(pair.Second));

    /// <summary>A struct is passed by value.</summary>
    private object?[] EvaluateItems(Frame frame) =>
        Array.ConvertAll(Parts, item => RuntimeHelpers.GetObjectValue(item.Evaluate(frame)));

    private static IList Collect(Type type, object?[] items)
    {
        var element = Shapes.ElementOf(type)!;
        if (type.IsArray && type.GetArrayRank() == 2)
        {
            var side = (int)Math.Sqrt(items.Length);
            var square = Array.CreateInstance(element, side, side);
            for (var index = 0; index < items.Length; index++)
            {
                square.SetValue(items[index], index / side, index % side);
            }
            return square;
        }
        var array = Array.CreateInstance(element, items.Length);
        for (var index = 0; index < items.Length; index++)
        {
            array.SetValue(items[index], index);
        }
        return type.IsArray ? array : (IList)Activator.CreateInstance(type, [array])!;
    }
}
