// A library that the scanned code is built with, and that no scan sees.
using System.Collections.Generic;

namespace Vendor;

public class Meter
{
    private int reads;
    private string label;
    private int? size;

    public string Label => label;
    public int Get() => ++reads;
    public int Size() => size ??= 42;
    public bool Mark() { label = "marked"; return true; }
}

public class Journal
{
    public Journal() => System.IO.File.WriteAllText("journal", "");
}

public static class Diary
{
    public static int Pages() { new Journal(); return 1; }
    public static IEnumerable<int> Lines() { yield return Pages(); }
    public static object Anything() => System.Activator.CreateInstance(typeof(Journal));
}

public static class Registry
{
    private static readonly List<string> names = [];

    public static bool Contains(string name) { names.Add(name); return true; }
}
