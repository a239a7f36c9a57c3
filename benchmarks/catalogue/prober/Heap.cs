using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Prober;

/// <summary>
/// A deep snapshot: every field and element that can be reached from a value. Unlike the snapshots of
/// `purity verify`, it looks inside the framework's tasks, buffers and messages, which are the subject here.
/// </summary>
internal sealed class Heap
{
    private const int MostObjects = 1500;
    private const int MostElements = 128;
    private static readonly Dictionary<Type, FieldInfo[]> Fields = [];
    private static readonly HashSet<object> Statics = new(ReferenceEqualityComparer.Instance);

    private readonly Dictionary<object, object?[]> saved = new(ReferenceEqualityComparer.Instance);
    private readonly object? root;

    public Heap(object? root)
    {
        this.root = root is ValueType ? RuntimeHelpers.GetObjectValue(root) : root;
        var frontier = new Queue<object>();
        Follow(root, frontier);
        while (saved.Count < MostObjects && frontier.TryDequeue(out var target))
        {
            if (!saved.ContainsKey(target) && !Statics.Contains(target))
            {
                Array.ForEach(saved[target] = SlotsOf(target), slot => Follow(slot, frontier));
            }
        }
    }

    public IEnumerable<object> Objects => saved.Keys;

    /// <summary>Whether some of its state is in native memory, which no snapshot shows.</summary>
    public bool IsPartlyNative => Objects.Any(target => target is SafeHandle);

    public bool Contains(object target) => saved.ContainsKey(target);

    /// <summary>
    /// What two separately made values share, such as a culture, is static. No later snapshot enters it.
    /// </summary>
    public static void LearnStatics(object? one, object? other) =>
        Statics.UnionWith(new Heap(one).Objects.Where(new Heap(other).Contains));

    /// <summary>Whether the variable or any slot differs.</summary>
    public bool HasChanged(object? variable) =>
        !RuntimeHelpers.Equals(root, variable)
        || saved.Any(pair => !pair.Value.Zip(SlotsOf(pair.Key), RuntimeHelpers.Equals).All(same => same));

    public static bool IsAssignable(object target) =>
        target is Array array ? array.Length > 0 : FieldsOf(target.GetType()).Any(field => !field.IsInitOnly);

    /// <summary>Whether a value of this very type leads to nothing that a caller could change.</summary>
    public static bool IsInert(Type type) =>
        type.IsPrimitive || type.IsEnum || type == typeof(string) || type == typeof(Pointer)
        || type.IsAssignableTo(typeof(ICustomAttributeProvider))
        || (type.IsValueType && FieldsOf(type).All(field => IsInert(field.FieldType)));

    private static void Follow(object? value, Queue<object> frontier)
    {
        if (value is not null && !IsInert(value.GetType()))
        {
            if (value is ValueType)
            {
                Array.ForEach(SlotsOf(value), slot => Follow(slot, frontier));
            }
            else
            {
                frontier.Enqueue(value);
            }
        }
    }

    private static object?[] SlotsOf(object target) => target is Array array
        ? [.. array.Cast<object?>().Take(array.GetType().GetElementType()!.IsPointer ? 0 : MostElements)]
        : Array.ConvertAll(FieldsOf(target.GetType()), field => field.GetValue(target));

    private static FieldInfo[] FieldsOf(Type type)
    {
        const BindingFlags Own =
            BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        if (!Fields.TryGetValue(type, out var fields))
        {
            var own =
                type.GetFields(Own).Where(field => field.FieldType is { IsPointer: false, IsFunctionPointer: false });
            Fields[type] = fields = [.. own, .. type.BaseType is { } parent ? FieldsOf(parent) : []];
        }
        return fields;
    }
}
