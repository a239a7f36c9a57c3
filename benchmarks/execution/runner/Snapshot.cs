using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Runner;

/// <summary>
/// The value of every location reachable from a call's receiver, its arguments and some statics.
/// References are compared by identity, so replacing an object with an equal one is a change.
/// </summary>
sealed class Snapshot
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    sealed record Location(string Path, Type Type, object? Before, Func<object?> Read, Action<object?> Write);

    readonly List<Location> locations = [];
    readonly HashSet<object> seen = new(ReferenceEqualityComparer.Instance);

    public Snapshot(object receiver, ParameterInfo[] parameters, object?[] arguments, Type statics)
    {
        Enter("this", receiver);
        foreach (var parameter in parameters)
        {
            // Reflection copies each `ref` argument back into the array when the call returns.
            var type = parameter.ParameterType.IsByRef ? parameter.ParameterType.GetElementType()! : parameter.ParameterType;
            Record(parameter.Name!, type, () => arguments[parameter.Position], value => arguments[parameter.Position] = value);
        }
        foreach (var field in statics.GetFields(Declared | BindingFlags.Static))
            Record($"{statics.Name}.{field.Name}", field.FieldType, () => field.GetValue(null), value => field.SetValue(null, value));
    }

    /// <summary>Puts back every value that has changed, and returns their paths.</summary>
    public List<string> Undo()
    {
        var changed = locations.Where(location => !Same(location.Type, location.Before, location.Read())).ToList();
        foreach (var location in changed)
            location.Write(location.Before);
        return [.. changed.Select(location => location.Path)];
    }

    void Record(string path, Type type, Func<object?> read, Action<object?> write)
    {
        var value = read();
        locations.Add(new Location(path, type, value, read, write));
        Follow(path, type, value);
    }

    void Follow(string path, Type type, object? value)
    {
        if (value is null || type.IsPrimitive)
            return;
        if (!type.IsValueType)
        {
            Enter(path, value);
            return;
        }
        foreach (var field in FieldsOf(type))
            Follow($"{path}.{field.Name}", field.FieldType, field.GetValue(value));
    }

    void Enter(string path, object target)
    {
        if (target is string || !seen.Add(target))
            return;
        if (target is Array array)
        {
            foreach (var index in Enumerable.Range(0, array.Length))
                Record($"{path}[{index}]", array.GetType().GetElementType()!, () => array.GetValue(index), value => array.SetValue(value, index));
            return;
        }
        foreach (var field in FieldsOf(target.GetType()))
            Record($"{path}.{field.Name}", field.FieldType, () => field.GetValue(target), value => field.SetValue(target, value));
    }

    static bool Same(Type type, object? before, object? after) => type switch
    {
        { IsPrimitive: true } => Equals(before, after),
        { IsValueType: true } => FieldsOf(type).All(field => Same(field.FieldType, field.GetValue(before), field.GetValue(after))),
        _ => ReferenceEquals(before, after),
    };

    static IEnumerable<FieldInfo> FieldsOf(Type? type) =>
        type is null ? [] : type.GetFields(Declared | BindingFlags.Instance).Concat(FieldsOf(type.BaseType));
}
