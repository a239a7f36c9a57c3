using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Prober;

/// <summary>A span or a reference that a call returned, kept on the heap as a part of some array.</summary>
internal abstract class Window
{
    /// <summary>The arrays that a result may point into.</summary>
    public static IEnumerable<Array> Candidates { get; set; } = [];

    public static bool IsSpan(Type type) =>
        type.IsGenericType
        && type.GetGenericTypeDefinition() is var generic
        && (generic == typeof(Span<>) || generic == typeof(ReadOnlySpan<>));

    /// <param name="value">An array or a window.</param>
    public static Span<T> Open<T>(object value) => value is T[] array ? array : ((Part<T>)value).Span;

    public static ReadOnlySpan<T> OpenReadOnly<T>(object value) => Open<T>(value);

    public static object OverSpan<T>(Span<T> span) => OverReadOnlySpan<T>(span);

    public static object OverReference<T>(ref T target) =>
        OverReadOnlySpan<T>(Unsafe.IsNullRef(ref target) ? [] : new(in target));

    /// <summary>Storage that is in no known array is copied, which keeps the objects that it holds.</summary>
    public static object OverReadOnlySpan<T>(ReadOnlySpan<T> span)
    {
        ref var start = ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span));
        foreach (var array in span.IsEmpty ? [] : Candidates)
        {
            var offset = Unsafe.ByteOffset(ref MemoryMarshal.GetArrayDataReference(array), ref start);
            var size = (long)array.Length * RuntimeHelpers.SizeOf(array.GetType().GetElementType()!.TypeHandle);
            if (offset >= 0 && offset + ((long)span.Length * Unsafe.SizeOf<T>()) <= size)
            {
                return new Part<T>(array, (int)offset, span.Length);
            }
        }
        return span.ToArray();
    }

    private sealed class Part<T>(Array array, int byteOffset, int length) : Window
    {
        public Span<T> Span => MemoryMarshal.CreateSpan(
            ref Unsafe.As<byte, T>(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), byteOffset)), length);
    }
}
