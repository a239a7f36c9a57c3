// Handlers that a framework object runs by itself, and format providers that it asks.
using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.ComponentModel;
using System.Data;
using System.Globalization;
using System.IO;
using System.Text;
using System.Threading;
using System.Xml;
using System.Xml.Linq;

namespace LibraryEvents;

public sealed class Cell { public int N; }

public class Handlers
{
    int changes;
    ObservableCollection<int> Watched() { var xs = new ObservableCollection<int>(); xs.CollectionChanged += (_, _) => changes++; return xs; } // expect pure
    static void Fill(ICollection<int> xs) => xs.Add(1);

    public void Adds() => Watched().Add(1); // expect impure writes-this
    public void ByInterface() => Fill(Watched()); // expect impure writes-this
    public void Property() { var xs = new ObservableCollection<int>(); ((INotifyPropertyChanged)xs).PropertyChanged += (_, _) => changes++; xs.Clear(); } // expect impure writes-this
    public void ReadOnly() { var xs = new ObservableCollection<int>(); ((INotifyPropertyChanged)new ReadOnlyObservableCollection<int>(xs)).PropertyChanged += (_, _) => changes++; xs.Add(1); } // expect impure writes-this
    public void Items(Cell c) { var xs = new ObservableCollection<Cell>(); xs.CollectionChanged += (_, e) => ((Cell)e.NewItems[0]).N++; xs.Add(c); } // expect impure writes-argument
    public void Binding() { var xs = new BindingList<int>(); xs.ListChanged += (_, _) => changes++; xs.Add(1); } // expect impure writes-this
    public void Table() { var t = new DataTable(); t.RowChanged += (_, _) => changes++; t.Rows.Add(); } // expect impure writes-this
    public void Element() { var e = new XElement("a"); e.Changed += (_, _) => changes++; e.Value = "b"; } // expect impure writes-this
    public void Bubbles() { var c = new XElement("c"); var e = new XElement("a", new XElement("b", c)); e.Changed += (_, _) => changes++; c.Value = "b"; } // expect impure writes-this
    public void Document() { var d = new XmlDocument(); d.NodeChanged += (_, _) => changes++; d.CreateTextNode("a").Value = "b"; } // expect impure writes-this
    public void Disposed() { var c = new Component(); c.Disposed += (_, _) => changes++; c.Dispose(); } // expect impure writes-this
    public void Linked() { var s = new CancellationTokenSource(); CancellationTokenSource.CreateLinkedTokenSource(s.Token).Token.Register(() => changes++); s.Cancel(); } // expect impure writes-this
    static CancellationToken Cancelled() { var s = new CancellationTokenSource(); s.Cancel(); return s.Token; }
    public void TooLate() => Cancelled().Register(() => changes++); // expect impure writes-this
    public void Timed() => new CancellationTokenSource(1).Token.Register(() => changes++); // expect impure writes-this
    public void Reports() => ((IProgress<int>)new Progress<int>(_ => changes++)).Report(1); // expect impure
    public static void Given(EventHandler<XObjectChangeEventArgs> h) { var e = new XElement("a"); e.Changed += h; e.Value = "b"; } // expect conditional conditions=h
    public static void Subscribes(XElement e) => e.Changed += (_, _) => { }; // expect impure writes-argument

    public int OnlyReads() => Watched().Count; // expect pure
    public static int Unwatched() { var xs = new ObservableCollection<int>(); xs.Add(1); return xs.Count; } // expect pure
    public static int Counts() { var n = 0; var xs = new ObservableCollection<int>(); xs.CollectionChanged += (_, _) => n++; xs.Add(1); return n; } // expect pure
    public static void Reenters() { var xs = new BindingList<int>(); xs.ListChanged += (_, _) => xs.Clear(); xs.Add(1); } // expect pure
    public void Another() { Watched(); new ObservableCollection<int>().Add(1); } // expect pure
}

public sealed class Logged : ObservableCollection<int>
{
    static int changes;
    public Logged() => CollectionChanged += (_, _) => changes++; // expect pure
    public static object Makes() => new Logged(); // expect pure
    public static void Changes() => new Logged().Add(1); // expect impure writes-static
}

public sealed class Counting : IFormatProvider { public int Asked; public object GetFormat(Type t) { Asked++; return null; } }
public sealed class Quiet : IFormatProvider { public object GetFormat(Type t) => null; }
public sealed class Loud : IFormatProvider, ICustomFormatter
{
    static int formatted;
    public object GetFormat(Type t) => this;
    public string Format(string f, object o, IFormatProvider p) => $"{formatted++}";
}

public static class Providers
{
    public static double Parses(Counting p) => double.Parse("1", p); // expect impure writes-argument
    public static string Converts(Counting p) => Convert.ToString(1, p); // expect impure writes-argument
    public static string Interpolates(Counting p) => string.Create(p, $"{1.5}"); // expect impure writes-argument
    public static string Any(IFormatProvider p) => DateTime.MinValue.ToString(p); // expect impure writes-argument
    public static string Custom() => string.Format(new Loud(), "{0}", 1); // expect impure writes-static
    public static object Appends(Loud p) => new StringBuilder().AppendFormat(p, "{0}", 1); // expect impure writes-static
    public static string Deferred(FormattableString s, Loud p) => s.ToString(p); // expect impure writes-static

    public static string Invariant() => string.Format(CultureInfo.InvariantCulture, "{0}", 1.5); // expect pure deterministic=pure
    public static string Culture(CultureInfo c) => string.Format(c, "{0}", 1.5); // expect pure
    public static string Own() => 1.5.ToString(new Counting()); // expect pure
    public static string Harmless(Quiet p) => string.Format(p, "{0}", 1.5); // expect pure
    public static string Number(Loud p) => 1.5.ToString(p); // expect pure
}

public static class Others
{
    static int total;
    public static void NewRow() { var t = new DataTable(); t.TableNewRow += (_, _) => total++; t.NewRow(); } // expect not-pure
    public static void View() { var t = new DataTable(); t.DefaultView.ListChanged += (_, _) => total++; t.Rows.Add(); } // expect not-pure
    public static void Validates() { var s = new XmlReaderSettings(); s.ValidationEventHandler += (_, _) => total++; XmlReader.Create(new StringReader(""), s).Read(); } // expect not-pure
    public static void Removes() { var e = new XElement("a"); var a = new XAttribute("a", 1); e.Add(a); e.Changing += (_, _) => total++; a.Remove(); } // expect not-pure
    public static void Expando() { var x = new System.Dynamic.ExpandoObject(); ((INotifyPropertyChanged)x).PropertyChanged += (_, _) => total++; ((IDictionary<string,object>)x)["a"] = 1; } // expect not-pure
    public static void Writer(Counting p) { new StringWriter(p).Write(1.5); } // expect not-pure
    public static void Generic<T>(T p) where T : IFormatProvider { 1.5.ToString(p); } // expect not-pure
    public static void Formattable(Counting p, IFormattable x) { x.ToString("", p); } // expect not-pure
    public static void Handler(Counting p) { new StringBuilder().Append(p, $"{1.5}"); } // expect not-pure
}
