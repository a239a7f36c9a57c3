// The library may call the overrides of an object that it is handed, or whose base class it is.
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.IO;
using System.Reflection;
using System.Text;
using System.Threading.Tasks;
using System.Xml;

namespace LibraryOverrides;

public static class Log { public static int Hits; }
public class Cell { public int N; }
public class LoudError : Exception { public override string Message => Log.Hits++ > 0 ? "a" : "b"; }
public class QuietError : Exception { public override string Message => base.Message + "!"; }
public class LoudClock : TimeProvider { public override DateTimeOffset GetUtcNow() { Log.Hits++; return default; } }
public class QuietClock : TimeProvider { public override DateTimeOffset GetUtcNow() => default; }
public class CountingClock : TimeProvider { int n; public override DateTimeOffset GetUtcNow() { n++; return default; } }
public class LoudTable : Dictionary<int, int>, IReadOnlyDictionary<int, int>
{
    bool IReadOnlyDictionary<int, int>.TryGetValue(int key, out int value) { value = Log.Hits++; return true; }
}
public class LoudScheduler : TaskScheduler
{
    protected override void QueueTask(Task task) { Log.Hits++; }
    protected override bool TryExecuteTaskInline(Task task, bool queued) => false;
    protected override IEnumerable<Task> GetScheduledTasks() => null;
}
public class LoudResolver : XmlResolver { public override object GetEntity(Uri uri, string role, Type type) { Log.Hits++; return null; } }
public class LoudFallback : EncoderFallback
{
    public override int MaxCharCount => 1;
    public override EncoderFallbackBuffer CreateFallbackBuffer() { Log.Hits++; return null; }
}
public class QuietFallback : EncoderFallback
{
    public override int MaxCharCount => 1;
    public override EncoderFallbackBuffer CreateFallbackBuffer() => null;
}
public class LoudMemory : MemoryManager<int>
{
    public override Span<int> GetSpan() { Log.Hits++; return default; }
    public override MemoryHandle Pin(int index) => default;
    public override void Unpin() { }
    protected override void Dispose(bool disposing) { }
}
public class LoudWhenWritten : MemoryStream { public override void WriteByte(byte value) { Log.Hits++; } }
public class LoudNumber : IConvertible
{
    public int ToInt32(IFormatProvider p) => Log.Hits++;
    public TypeCode GetTypeCode() => default; public bool ToBoolean(IFormatProvider p) => default;
    public byte ToByte(IFormatProvider p) => 0; public char ToChar(IFormatProvider p) => default;
    public DateTime ToDateTime(IFormatProvider p) => default; public decimal ToDecimal(IFormatProvider p) => 0;
    public double ToDouble(IFormatProvider p) => 0; public short ToInt16(IFormatProvider p) => 0;
    public long ToInt64(IFormatProvider p) => 0; public sbyte ToSByte(IFormatProvider p) => 0;
    public float ToSingle(IFormatProvider p) => 0; public string ToString(IFormatProvider p) => "";
    public object ToType(Type t, IFormatProvider p) => null; public ushort ToUInt16(IFormatProvider p) => 0;
    public uint ToUInt32(IFormatProvider p) => 0; public ulong ToUInt64(IFormatProvider p) => 0;
}

public static class Handed
{
    public static object Inner() => new Exception("a", new LoudError()).ToString(); // expect unknown
    public static object QuietInner() => new Exception("a", new QuietError()).ToString(); // expect pure
    public static object LibraryInner() => new Exception("a", new IOException()).ToString(); // expect pure
    public static object NoInner() => new Exception("a", null).ToString(); // expect pure
    public static object AnyInner(Exception e) => new Exception("a", e).ToString(); // expect unknown
    public static object NarrowInner(QuietError e) => new Exception("a", e).ToString(); // expect pure
    public static object Among() => new AggregateException(new LoudError()).Message; // expect unknown
    public static object QuietAmong() => new AggregateException(new QuietError()).Message; // expect pure
    public static int AsInterface() => ((IReadOnlyDictionary<int, int>)new LoudTable()).GetValueOrDefault(1); // expect unknown
    public static int PlainTable() => new Dictionary<int, int>().GetValueOrDefault(1); // expect pure
    public static object Scheduled() => Task.Factory.StartNew(() => 1, default, 0, new LoudScheduler()); // expect unknown
    public static object Resolved() { var d = new XmlDocument { XmlResolver = new LoudResolver() }; d.LoadXml("<a/>"); return d; } // expect unknown
    public static object Encoded() => Encoding.GetEncoding("us-ascii", new LoudFallback(), null).GetBytes("é"); // expect unknown
    public static object QuietlyEncoded() => Encoding.GetEncoding("us-ascii", new QuietFallback(), null).GetBytes("é"); // expect pure
    public static int Converted() => Convert.ToInt32(new LoudNumber()); // expect unknown
    public static int ConvertedText() => Convert.ToInt32((object)"1"); // expect pure
    public static object OnlyWrapped() => new StreamReader(new LoudWhenWritten()); // expect pure
}

public class Inherited
{
    readonly CountingClock clock = new();
    public static object Time() => new LoudClock().GetLocalNow(); // expect unknown
    public static object QuietTime() => new QuietClock().GetLocalNow(); // expect pure
    public static object OwnTime() => new CountingClock().GetLocalNow(); // expect pure
    public object SharedTime() => clock.GetLocalNow(); // expect unknown
    public static int Getter() => new LoudMemory().Memory.Length; // expect unknown
    public static object Cause(Exception e) => e.InnerException; // expect pure
}

public class Kept
{
    static readonly Encoding loud = Encoding.GetEncoding("us-ascii", new LoudFallback(), null);
    static readonly Encoding quiet = Encoding.GetEncoding("us-ascii", new QuietFallback(), null);
    readonly Exception error = new("a", new LoudError());
    readonly XmlDocument document = new();
    public Kept(XmlResolver resolver) { document.XmlResolver = resolver; }
    public static object Encoded() => loud.GetBytes("é"); // expect unknown
    public static object QuietlyEncoded() => quiet.GetBytes("é"); // expect pure
    public string Inner() => error.InnerException.HResult.ToString(); // expect unknown
    public object Document() => document.Name; // expect unknown
}

// A field of a type parameter is charged only where the library is called on what it holds.
public class Boxed<T>
{
    readonly T value;
    public Boxed(T value) { this.value = value; }
    public T Open() => value; // expect pure
}
public class KeptInBox
{
    static readonly Boxed<Encoding> box = new(Encoding.GetEncoding("us-ascii", new LoudFallback(), null));
    public static object Encoded() => box.Open().GetBytes("é"); // expect unknown
    static object Encode(Encoding encoding) => encoding.GetBytes("é"); // expect pure
    public static object Passed() => Encode(box.Open()); // expect unknown
    public static object Taken() => box.Open(); // expect pure
}

public class LoudAttribute : Attribute { public LoudAttribute() { Log.Hits++; } }
public class SetAttribute : Attribute { public int Size { get => 0; set => Log.Hits++; } }
public class QuietAttribute(string name) : Attribute { public string Name { get; set; } = name; }

public static class Attributes
{
    public static object All(Type t) => t.GetCustomAttributes(false); // expect unknown
    public static object Constructed(Type t) => t.GetCustomAttribute<LoudAttribute>(); // expect unknown
    public static object Set(MemberInfo m) => Attribute.GetCustomAttribute(m, typeof(SetAttribute)); // expect unknown
    public static object Quiet(Type t) => t.GetCustomAttribute<QuietAttribute>(); // expect pure
    public static object QuietByType(Type t) => t.GetCustomAttributes(typeof(QuietAttribute), true); // expect pure
    public static object OfLibrary(Type t) => t.GetCustomAttribute<ObsoleteAttribute>(); // expect pure
    public static bool Tested(Type t) => t.IsDefined(typeof(LoudAttribute)); // expect pure
}

public class Parts
{
    int n;
    static void Each(Action a) { foreach (Action part in a.GetInvocationList()) part(); } // expect conditional
    static void Walk(Action a) { foreach (var part in Delegate.EnumerateInvocationList(a)) part(); } // expect conditional
    public static void Listed() => Each(() => Log.Hits++); // expect impure writes-static
    public static void Walked() => Walk(() => Log.Hits++); // expect impure writes-static
    public static void Idle() { Each(() => { }); Walk(() => { }); } // expect pure
    public int First() { Func<int> f = () => n++; return ((Func<int>)f.GetInvocationList()[0])(); } // expect impure writes-this
    public static void Hole(Cell c) { FormattableString s = $"{c}"; ((Cell)s.GetArgument(0)).N++; } // expect impure writes-argument
    public static void Holes(Cell c) { FormattableString s = $"{c}"; ((Cell)s.GetArguments()[0]).N++; } // expect impure writes-argument
    public static void OwnHole() { FormattableString s = $"{new Cell()}"; ((Cell)s.GetArgument(0)).N++; } // expect pure
    public static object Watched(ObservableCollection<int> o) => new ReadOnlyObservableCollection<int>(o); // expect impure writes-argument
    public static object OwnWatched() => new ReadOnlyObservableCollection<int>(new()); // expect pure
}
