// Framework objects that go on using what they were given, and members that uncover storage.
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Data;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Net.Http;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Security.Claims;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using System.Xml.Linq;

namespace LibraryKeeps;

public sealed class Cell { public int N; }
public sealed class Lines(Stream stream) : StreamReader(stream);
public sealed class Bytes(byte[] bytes) : MemoryStream(bytes);
public sealed class Numbers(IList<int> items) : Collection<int>(items);
public sealed class Passing(HttpMessageHandler inner) : DelegatingHandler(inner);
public sealed class Counted : MemoryStream { static int closed; protected override void Dispose(bool disposing) => closed++; }

public static class Owners
{
    public static void Response(HttpContent c) { using var r = new HttpResponseMessage { Content = c }; } // expect impure io
    public static void Nested(Stream s) { using var r = new HttpRequestMessage { Content = new StreamContent(s) }; } // expect impure io
    public static void Part(HttpContent c) { using var m = new MultipartFormDataContent { c }; } // expect impure io
    public static Task<string> ReadsPart(HttpContent c) => new MultipartContent { c }.ReadAsStringAsync(); // expect impure writes-argument
    public static Task<string> ReadsStream(Stream s) => new StreamContent(s).ReadAsStringAsync(); // expect impure writes-argument
    public static void Invoker(HttpMessageHandler h) => new HttpMessageInvoker(h).Dispose(); // expect impure io
    public static void Chain(HttpMessageHandler h) => new HttpClient(new Passing(h)).Dispose(); // expect impure io
    static void Close(IDisposable d) => d.Dispose();
    public static void ByHelper(Stream s) => Close(new StreamContent(s)); // expect impure io
    public static string Subclass(Stream s) => new Lines(s).ReadLine(); // expect impure writes-argument
    public static void SubclassList(List<int> xs) => new Numbers(xs).Add(1); // expect impure writes-argument
    public static void Overridden() { using var s = new Counted(); } // expect impure writes-static
    public static void OverriddenBeneath() => new StreamContent(new Counted()).Dispose(); // expect impure writes-static
    public static XmlReader ReadsAhead(TextReader r) => XmlReader.Create(r); // expect impure writes-argument
    public static void Tar(Stream s) { using var r = new System.Formats.Tar.TarReader(s); } // expect impure io
    public static void Listener(TextWriter w) { using var l = new System.Diagnostics.TextWriterTraceListener(w); } // expect impure io
    public static void Tables(DataTable t) => new DataSet().Tables.AddRange([t]); // expect impure writes-argument

    public static object OnlyWraps(Stream s) => new StreamContent(s); // expect pure
    public static object OnlyAttaches(HttpContent c) => new HttpRequestMessage { Content = c, Method = HttpMethod.Post }; // expect pure
    public static object OnlyCollects(HttpContent c) => new HttpRequestMessage { Content = c }; // expect pure
    public static object OnlyDerives(Stream s) => new Lines(s); // expect pure
    public static void OwnContent() { using var r = new HttpRequestMessage { Content = new StringContent("a") }; } // expect pure
    public static void OwnBytes(byte[] b) { using var c = new StreamContent(new MemoryStream(b)); } // expect pure
}

public static class Buffers
{
    public static int Reader(byte[] b) { using var r = new BinaryReader(new MemoryStream(b)); return r.ReadInt32(); } // expect pure
    public static string Text(byte[] b) { using var m = new MemoryStream(b); m.Position = 1; using var r = new StreamReader(m); return r.ReadToEnd(); } // expect pure
    public static byte[] Unzips(byte[] b) { using var z = new GZipStream(new MemoryStream(b), CompressionMode.Decompress); var o = new MemoryStream(); z.CopyTo(o); return o.ToArray(); } // expect pure
    public static byte[] Hashes(byte[] b) => SHA256.HashData(new MemoryStream(b)); // expect pure
    public static object Xml(byte[] b) => XDocument.Load(new MemoryStream(b)); // expect pure
    public static object Json(byte[] b) => JsonDocument.Parse(new MemoryStream(b)); // expect pure
    static int First(Stream s) => s.ReadByte();
    public static int ByHelper(byte[] b) => First(new MemoryStream(b)); // expect pure
    public static void Copies(byte[] b) { var m = new MemoryStream(); m.Write(b, 0, 1); m.GetBuffer()[0] = 1; } // expect pure

    static void Put(Stream s) => s.WriteByte(1);
    public static void WritesByHelper(byte[] b) => Put(new MemoryStream(b)); // expect impure writes-argument
    public static void Writer(byte[] b) => new BinaryWriter(new MemoryStream(b)).Write(1); // expect impure writes-argument
    public static void Layers(byte[] b) => new StreamWriter(new BufferedStream(new MemoryStream(b))).Write('a'); // expect impure writes-argument
    public static void Destination(byte[] b) => new MemoryStream(new byte[1]).CopyTo(new MemoryStream(b)); // expect impure writes-argument
    public static void Saves(byte[] b) => new XElement("a").Save(new MemoryStream(b)); // expect impure writes-argument
    public static void Truncates(byte[] b) => new MemoryStream(b).SetLength(0); // expect impure writes-argument
    public static void Subclass(byte[] b) => new Bytes(b).WriteByte(1); // expect impure writes-argument
    public static void Uncovers(byte[] b) => new MemoryStream(b, 0, 1, true, true).GetBuffer()[0] = 1; // expect impure writes-argument
    public static void Beneath(byte[] b) => new BinaryReader(new MemoryStream(b)).BaseStream.WriteByte(1); // expect impure writes-argument
    public static void Segment(byte[] b) { new MemoryStream(b, 0, 1, true, true).TryGetBuffer(out var s); s.Array[0] = 1; } // expect impure writes-argument
}

public static class States
{
    public static void Started(Cell c) => new Task<int>(o => ((Cell)o).N++, c).Start(); // expect impure writes-argument
    public static void Cancelled(Cell c) { var s = new CancellationTokenSource(); s.Token.Register(o => ((Cell)o).N++, c); s.Cancel(); } // expect impure writes-argument
    public static void Unsafely(Cell c) => new CancellationToken(true).UnsafeRegister((o, _) => ((Cell)o).N++, c); // expect impure writes-argument
    public static void Threaded(Cell c) => new Thread(o => ((Cell)o).N++).Start(c); // expect impure writes-argument
    public static void Continued(Cell c) => Task.CompletedTask.ContinueWith((_, o) => ((Cell)o).N++, c); // expect impure writes-argument
    public static void Recalled(Cell c) => ((Cell)new Task<int>(_ => 1, c).AsyncState).N++; // expect impure writes-argument
    public static void Promised(Cell c) => ((Cell)new TaskCompletionSource<int>(c).Task.AsyncState).N++; // expect impure writes-argument

    public static void OwnState() => new Task(o => ((Cell)o).N++, new Cell()).RunSynchronously(); // expect pure
    public static Task NeverRun(Cell c) => new Task(o => ((Cell)o).N++, c); // expect pure
}

public static class Storage
{
    public static void Array(ImmutableArray<int> xs) => ImmutableCollectionsMarshal.AsArray(xs)[0] = 1; // expect not-pure
    public static void Cells(ImmutableArray<Cell> xs) => ImmutableCollectionsMarshal.AsArray(xs)[0] = null; // expect impure writes-argument
    public static void Memory(ImmutableArray<int> xs) => MemoryMarshal.AsMemory(xs.AsMemory()).Span[0] = 1; // expect not-pure
    public static void Item(ImmutableArray<int> xs) => Unsafe.AsRef(in xs.ItemRef(0)) = 1; // expect not-pure
    public static void Letters(string s) => MemoryMarshal.AsMemory(s.AsMemory()).Span[0] = 'a'; // expect not-pure
    public static void Reference(string s) => MemoryMarshal.GetReference(s.AsSpan()) = 'a'; // expect not-pure
    public static void Converted(string s) { ReadOnlySpan<char> p = s; MemoryMarshal.GetReference(p) = 'a'; } // expect not-pure
    public static void Sequence(int[] xs) => MemoryMarshal.AsMemory(new ReadOnlySequence<int>(xs).First).Span[0] = 1; // expect impure writes-argument
    public static void Segments(Cell[] xs) { foreach (var m in new ReadOnlySequence<Cell>(xs)) m.Span[0].N++; } // expect impure writes-argument
    public static void Inner(Exception e) => new AggregateException(e).InnerExceptions[0].Source = "x"; // expect impure writes-argument
    public static void Several(Exception[] es) => new AggregateException(es).InnerException.Source = "x"; // expect impure writes-argument
    public static void Identities(ClaimsPrincipal p) { foreach (var i in p.Clone().Identities) i.Label = "x"; } // expect impure writes-argument
    public static void Owner(XmlDocument d) => d.CreateElement("a").OwnerDocument.RemoveAll(); // expect impure writes-argument

    public static int Reads(ImmutableArray<int> xs) => ImmutableCollectionsMarshal.AsArray(xs)[0]; // expect pure
    public static void CopiesOut(ImmutableArray<int> xs) => xs.AsSpan().ToArray()[0] = 1; // expect pure
    public static int Length(ReadOnlyMemory<int> m) => MemoryMarshal.TryGetArray(m, out var s) ? s.Count : 0; // expect pure
    public static long Walks(byte[] b) { long n = 0; foreach (var m in new ReadOnlySequence<byte>(b)) n += m.Length; return n; } // expect pure
    public static byte Parses(byte[] b) { var r = new SequenceReader<byte>(new ReadOnlySequence<byte>(b)); r.TryRead(out var x); return x; } // expect pure
    public static void Flat(AggregateException e) => e.Flatten().Source = "x"; // expect pure
}

public static class Closing
{
    public static void Pads(byte[] b) { using var c = new CryptoStream(new MemoryStream(b), Aes.Create().CreateEncryptor(), CryptoStreamMode.Write); } // expect impure writes-argument
    public static int Decrypts(byte[] b) { using var c = new CryptoStream(new MemoryStream(b), Aes.Create().CreateDecryptor(), CryptoStreamMode.Read); return c.ReadByte(); } // expect pure
    public static int Lists(byte[] b) { using var z = new ZipArchive(new MemoryStream(b), ZipArchiveMode.Read); return z.Entries.Count; } // expect pure
    public static void Preamble(byte[] b) { using var w = new StreamWriter(new MemoryStream(b), Encoding.UTF8); } // expect not-pure
    public static void Json(byte[] b) { using var w = new Utf8JsonWriter(new MemoryStream(b)); w.WriteNullValue(); } // expect not-pure
    public static void Xml(byte[] b) { using var w = XmlWriter.Create(new MemoryStream(b)); w.WriteStartElement("a"); } // expect not-pure
    public static void Buffered(Stream s) { using var b = new BufferedStream(s); } // expect not-pure
    public static void Archive(Stream s) { using var z = new ZipArchive(s); } // expect not-pure
}

public static class Callbacks
{
    public static void Handles(AggregateException e) => e.Handle(inner => (inner.Source = "x") != null); // expect impure writes-argument
    public static void Later(List<Cell> cs) => cs.Order(Comparer<Cell>.Create((a, _) => a.N++)).ToList(); // expect not-pure
    public static object OnlyReads(List<Cell> cs) => cs.Order(Comparer<Cell>.Create((a, b) => a.N - b.N)).ToList(); // expect pure
    public static void Queued(Cell c) { ThreadPool.QueueUserWorkItem(x => x.N++, c, true); } // expect impure writes-argument
    public static void Created(Cell c) { string.Create(1, c, (s, x) => x.N++); } // expect impure writes-argument
    public static void Begun(Cell c) { new MemoryStream().BeginRead(new byte[1], 0, 1, r => ((Cell)r.AsyncState).N++, c); } // expect not-pure
    public static void Antecedent(Cell c) { Task.Factory.StartNew(_ => {}, c).ContinueWith(t => ((Cell)t.AsyncState).N++); } // expect not-pure
    public static void Formattable(Cell[] c) { ((Cell)FormattableStringFactory.Create("", c).GetArgument(0)).N++; } // expect not-pure
    public static void Tokens(byte[] b) { var r = new Utf8JsonReader(b); MemoryMarshal.GetReference(r.ValueSpan) = 1; } // expect not-pure
}
