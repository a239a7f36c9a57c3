using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;
using System.Runtime.Serialization;
using Newtonsoft.Json;
using Stj = System.Text.Json.JsonSerializer;

public class Bag : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() { Console.Beep(); yield return 1; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
public class Watched : Collection<int> { protected override void InsertItem(int index, int item) => Console.Beep(); }
public class Tags : List<string> { }
public class Custom : ISerializable { public void GetObjectData(SerializationInfo info, StreamingContext context) => Console.Beep(); }
public class Named { public override string ToString() { Console.Beep(); return ""; } }
public class Hashed { public override int GetHashCode() { Console.Beep(); return 1; } }
public struct Ranked : IComparable<Ranked> { public int CompareTo(Ranked other) { Console.Beep(); return 0; } }
public class Equated { public override bool Equals(object other) { Console.Beep(); return false; } }
public class Cast { public static implicit operator Cast(string text) { Console.Beep(); return null; } }
public class Loud : JsonConverter<int>
{
    public override void WriteJson(JsonWriter w, int n, JsonSerializer s) => Console.Beep();
    public override int ReadJson(JsonReader r, Type t, int old, bool has, JsonSerializer s) => 0;
}
public class Items { [JsonProperty(ItemConverterType = typeof(Loud))] public List<int> All { get; set; } }
[JsonConverter(typeof(Loud))] public enum Odd { One }
[JsonConverter(typeof(Newtonsoft.Json.Converters.StringEnumConverter))] public enum Size { Small }
[JsonConverter(typeof(Loud))] public class Converted { }
public class Inheriting : Converted { }
public static class Shared { public static readonly List<int> Numbers = new(); }
public class Reusing { public List<int> Numbers { get; } = Shared.Numbers; }
public class ReusingField { public List<int> Numbers = Shared.Numbers; }
public class Inner { public List<int> Numbers { get; set; } }
public class Outer { public Inner Inner { get; } = new() { Numbers = Shared.Numbers }; }
public class Viewing { public IReadOnlyList<int> Numbers { get; set; } = Shared.Numbers; }
public class Overridable { public virtual int N { get => 0; set => Console.Beep(); } }
public record Id(int N);
public class Dto : IDisposable
{
    [JsonProperty("n")] public List<int> Numbers { get; } = new();
    public Inner Inner { get; set; } = new();
    public HashSet<Id> Ids { get; set; }
    public Dictionary<string, Id> ByName { get; set; }
    public IEnumerable<string> Names { get; set; }
    public Tags Tags { get; set; }
    public Size Size { get; set; }
    public void Dispose() => Console.Beep();
}

public static class Hooks
{
    public static string Plain(Dto dto) => JsonConvert.SerializeObject(dto); // expect pure
    public static string PlainBase(Dto dto) => Stj.Serialize(dto); // expect pure
    public static Dto Read(string text) => JsonConvert.DeserializeObject<Dto>(text); // expect pure
    public static Dto ReadBase(string text) => Stj.Deserialize<Dto>(text); // expect pure
    public static string Enumerates(Bag bag) => JsonConvert.SerializeObject(bag); // expect not-pure
    public static string EnumeratesBase(Bag bag) => Stj.Serialize(bag); // expect not-pure
    public static string Hidden() => Stj.Serialize<IEnumerable<int>>(new Bag()); // expect not-pure
    public static object Inserts(string text) => Stj.Deserialize<Watched>(text); // expect not-pure
    public static string Describes(Custom custom) => JsonConvert.SerializeObject(custom); // expect not-pure
    public static string Keys(Dictionary<Named, int> map) => JsonConvert.SerializeObject(map); // expect impure io:console
    public static string Values(Dictionary<int, Named> map) => JsonConvert.SerializeObject(map); // expect pure
    public static object Set(string text) => Stj.Deserialize<HashSet<Hashed>>(text); // expect impure io:console
    public static object Listed(string text) => Stj.Deserialize<List<Hashed>>(text); // expect pure
    public static object Sorted(string text) => Stj.Deserialize<SortedSet<Ranked>>(text); // expect impure io:console
    public static string Cycles(Equated value) => JsonConvert.SerializeObject(value); // expect impure io:console
    public static object Casts(string text) => JsonConvert.DeserializeObject<Cast>(text); // expect impure io:console
    public static object Sets(string text) => Stj.Deserialize<Overridable>(text); // expect impure io:console
    public static string ItemConverter(Items items) => JsonConvert.SerializeObject(items); // expect unknown
    public static string EnumConverter(Odd odd) => JsonConvert.SerializeObject(odd); // expect unknown
    public static string Inherited(Inheriting value) => JsonConvert.SerializeObject(value); // expect unknown
    public static string Forces(Lazy<int> lazy) => Stj.Serialize(lazy); // expect not-pure
    public static string Queries(IQueryable<int> query) => Stj.Serialize(query); // expect conditional conditions=query
    public static object Reuses(string text) => JsonConvert.DeserializeObject<Reusing>(text); // expect impure writes-static
    public static object ReusesField(string text) => JsonConvert.DeserializeObject<ReusingField>(text); // expect impure writes-static
    public static object ReusesWithin(string text) => JsonConvert.DeserializeObject<Outer>(text); // expect impure writes-static
    public static object Replaces(string text) => JsonConvert.DeserializeObject<Viewing>(text); // expect pure
    public static void Aliased(string text) => Stj.Deserialize<Reusing>(text).Numbers.Add(1); // expect not-pure
    public static void AliasedWithin(string text) => JsonConvert.DeserializeObject<List<Reusing>>(text)[0].Numbers.Add(1); // expect not-pure
    public static object Skips(string text) => Stj.Deserialize<Reusing>(text); // expect pure
}

[Serializable]
public class Saved
{
    readonly Func<int> restored = () => 1;
    [NonSerialized] readonly Func<int> skipped = () => 1;
    static readonly Func<int> shared = () => 1;
    public int Restored() => restored(); // expect unknown
    public int Skipped() => skipped(); // expect pure
    public int Static() => shared(); // expect pure
}

[DataContract]
public class Contract
{
    Func<int> restored = () => 1;
    public int Restored() => restored(); // expect unknown
}
