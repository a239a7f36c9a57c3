// What the framework hands back of the objects that it was given. Calling its members showed these.
using System;
using System.Collections;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.ComponentModel;
using System.Data;
using System.Linq.Expressions;
using System.Net;
using System.Net.Http;
using System.Security.Claims;

namespace LibraryShares;

public class Cell { public int N; }
public sealed class Derived : Cell { }
public sealed class Meddler : IComparable<Meddler>, IEquatable<Meddler>
{
    int n;
    public int CompareTo(Meddler other) => other.n++; // expect impure writes-argument
    public bool Equals(Meddler other) => other.n++ > 0; // expect impure writes-argument
}

public static class Cases
{
    public static void Innermost(Exception e) => new Exception("a", e).GetBaseException().HResult = 1; // expect impure writes-argument
    public static void InResult(ClaimsIdentity i) => new Claim("a", "b").Clone(i).Subject.Label = "c"; // expect impure writes-argument
    public static void Copied(DataTable t) { var all = new DataRow[1]; t.Rows.CopyTo(all, 0); all[0].Delete(); } // expect impure writes-argument
    public static void Output(DictionaryEntry e) { var (_, value) = e; ((Cell)value).N++; } // expect impure writes-argument
    public static void InStruct(Cell c) { var e = new DictionaryEntry(); e.Key = c; ((Cell)e.Key).N++; } // expect impure writes-argument
    public static void Constrained(Derived[] ds) => ImmutableArray<Cell>.Empty.AddRange<Derived>(ds)[0].N++; // expect impure writes-argument
    public static void InTree(Expression e) => ((Cell)((ConstantExpression)Expression.Throw(e).Operand).Value).N++; // expect not-pure
    public static void Same(IPAddress a) => a.MapToIPv6().ScopeId = 1; // expect impure writes-argument
    public static object Labelled(HttpContent c) => new MultipartFormDataContent { c }; // expect impure writes-argument
    public static void ByReference(Dictionary<int, Cell> d) => d.ToFrozenDictionary()[0].N++; // expect impure writes-argument
    public static void Ended(ref Queue<int>.Enumerator e) => e.Dispose(); // expect impure writes-argument
    public static void OnDisposal(Cell c) { var part = new Component(); part.Disposed += (_, _) => c.N++; ((IDisposable)part).Dispose(); } // expect impure writes-argument
    public static int Compared(Meddler m) => Comparer<Meddler>.Default.Compare(new Meddler(), m); // expect impure writes-argument
    public static bool Equated(Meddler m) => EqualityComparer<Meddler>.Default.Equals(new Meddler(), m); // expect impure writes-argument

    public static string ReadsTree(ConstantExpression e) => e.Value as string; // expect pure
    public static int Locks(ICollection c) { lock (c.SyncRoot) return c.Count; } // expect pure
    public static int Loops(Queue<int> q) { var sum = 0; foreach (var n in q) sum += n; return sum; } // expect pure
}
