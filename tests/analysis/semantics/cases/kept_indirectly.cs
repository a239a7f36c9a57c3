// What a library's object keeps goes with it, through a generic field or to another collection.
using System;
using System.Collections.Generic;
using System.IO;
using System.Xml;
namespace KeptIndirectly;

sealed class Box<T> { internal T Value; }

sealed class Counting : XmlUrlResolver
{
    static int calls;
    public override object GetEntity(Uri uri, string role, Type type) { calls++; return null; }
}

public sealed class Boxed
{
    readonly Box<XmlReaderSettings> box = new();
    public Boxed() { var settings = new XmlReaderSettings(); settings.XmlResolver = new Counting(); box.Value = settings; }
    public XmlReader Open(string text) => XmlReader.Create(new StringReader(text), box.Value); // expect unknown
    public List<XmlReaderSettings> Listed() => new() { box.Value }; // expect pure
}

sealed class Loud : IComparer<int> { public int Compare(int a, int b) { Console.Beep(); return 0; } }

public sealed class Borrowed
{
    readonly SortedSet<int> first = new(new Loud()), second, plain = new();
    public Borrowed() => second = new SortedSet<int>(first.Comparer);
    public bool InSecond(int n) => second.Contains(n); // expect impure io
    public bool InPlain(int n) => plain.Contains(n); // expect pure
}
