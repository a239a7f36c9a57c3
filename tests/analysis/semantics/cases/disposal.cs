// Streams and other resources: in-memory ones belong to their maker, and the rest are the outside world.
using System;
using System.Collections.Generic;
using System.Data;
using System.Diagnostics;
using System.IO;
using System.IO.Compression;
using System.Net.Http;
using System.Threading;
using System.Threading.Channels;
using System.Threading.Tasks;
using System.Xml;
namespace Disposal;

public sealed class Owner(Stream stream) : IDisposable
{
    public void Dispose() => stream.Dispose(); // expect impure io
    public long Rewind() => stream.Position = 0; // expect impure
}

public static class Uses
{
    static void Put(Stream s) => s.WriteByte(1); // expect impure
    static void Print(TextWriter w) => w.Write("a"); // expect impure
    public static byte[] IntoMemory() { var m = new MemoryStream(); Put(m); return m.ToArray(); } // expect pure no-io
    public static string IntoString() { var w = new StringWriter(); Print(w); return w.ToString(); } // expect pure no-io
    public static void IntoFile(string p) => Put(new FileStream(p, FileMode.Create)); // expect impure io
    public static void IntoConsole() => Print(Console.Error); // expect impure io
    public static void IntoEither(Stream s, bool b) => Put(b ? s : new MemoryStream()); // expect impure
    public static void Buffered(Stream s) => Put(new BufferedStream(s)); // expect impure
    public static void Compressed(Stream s) => Put(new GZipStream(s, CompressionMode.Compress)); // expect impure
    public static void Written(Stream s) { var w = new StreamWriter(s); Print(w); w.Flush(); } // expect impure
    public static void BaseStream(BinaryReader r) => r.BaseStream.Seek(0, SeekOrigin.Begin); // expect impure
    public static void GivenMemory(MemoryStream m) => m.ReadByte(); // expect impure writes-argument
    public static void SharedBuffer(MemoryStream m) => m.GetBuffer()[0] = 1; // expect impure writes-argument
    public static void SharedBuilder(StringWriter w) => w.GetStringBuilder().Clear(); // expect impure writes-argument
    public static void CopiesFrom(Stream s) => s.CopyTo(new MemoryStream()); // expect impure
    public static void CopiesTo(Stream s) => new MemoryStream(new byte[1]).WriteTo(s); // expect impure
    public static void DisposesOwner(Stream s) { using var o = new Owner(s); } // expect impure io
    public static void DisposesEach(List<IDisposable> ds) => ds.ForEach(d => d.Dispose()); // expect impure io
    public static void DisposesIfAble(object o) => (o as IDisposable)?.Dispose(); // expect impure io
    public static bool Probes(string p) => new FileInfo(p).Exists; // expect impure io
    public static object Lists(string p) => Directory.EnumerateFiles(p); // expect impure io
    public static object Starts() => Process.Start("a"); // expect impure io
    public static Task<string> Fetches(string u) => new HttpClient().GetStringAsync(u); // expect impure io
    public static int Queries(IDbCommand c) => c.ExecuteNonQuery(); // expect impure io
    public static void AddsRow(DataTable t) => t.Rows.Add(1); // expect not-pure
    public static void LoadsXml(string p) => new XmlDocument().Load(p); // expect impure io
    public static void EditsXml(XmlDocument d) => d.DocumentElement.SetAttribute("a", "b"); // expect impure writes-argument
    public static void ReadsXml(XmlReader r) => r.Read(); // expect impure
    public static void Sends(Channel<int> c) => c.Writer.TryWrite(1); // expect not-pure
    public static void Signals(ManualResetEventSlim e) => e.Set(); // expect impure
    public static void Restarts(Stopwatch w) => w.Restart(); // expect impure writes-argument
    public static void Colours() => Console.ForegroundColor = ConsoleColor.Red; // expect impure io
    public static void Switches() => AppContext.SetSwitch("a", true); // expect not-pure
    public static void Listens() => Trace.Listeners.Clear(); // expect not-pure
}
