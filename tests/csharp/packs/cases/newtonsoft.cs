using System;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

public class Note { public string Text { get; set; } }
public class Dated { public DateTime At { get; set; } }
public class Asked { int asked; public int N { get; set; } public bool ShouldSerializeN() => asked++ > 0; }

public class NoteConverter : JsonConverter<Note>
{
    public override void WriteJson(JsonWriter w, Note n, JsonSerializer s) => w.WriteValue(n.Text); // expect impure writes-argument
    public override Note ReadJson(JsonReader r, Type t, Note old, bool has, JsonSerializer s) => new() { Text = (string)r.Value }; // expect pure
}

public static class Json
{
    public static string Name(string json) => (string)JObject.Parse(json)["a"]["name"]; // expect pure
    public static int? Count(JToken t) => t.SelectToken("a.b")?.Value<int?>("n"); // expect pure
    public static string[] Names(JObject o) => o.Properties().Select(p => p.Name).ToArray(); // expect pure
    public static int Sum(JArray a) { var n = 0; foreach (var t in a) n += (int)t; return n; } // expect pure
    public static string Keys(JObject o) { var s = ""; foreach (var p in o) s += p.Key; return s; } // expect pure
    public static JObject Build(int n) => new JObject { ["n"] = n, ["a"] = new JArray(1, 2) }; // expect pure
    public static JObject Props(string s) => new JObject(new JProperty("s", s)); // expect pure
    public static void Set(JObject o) => o["n"] = 1; // expect impure writes-argument
    public static void Deep(JToken o) => o["a"]["n"] = 1; // expect impure writes-argument
    public static void Each(JArray a) { foreach (var t in a) t["n"] = 1; } // expect impure writes-argument
    public static void Found(JObject o) { if (o.TryGetValue("a", out var t)) t.Remove(); } // expect impure writes-argument
    public static void Valued(JObject o) => o.Value<JArray>("a").Clear(); // expect impure writes-argument
    public static JArray Adopt(JToken t) => new JArray(t); // expect impure writes-argument
    public static JArray AdoptTwo(JToken t) => new JArray(1, t); // expect impure writes-argument
    public static JObject Put(JToken t) => new JObject { ["a"] = t }; // expect impure writes-argument
    public static JToken Copy(JToken t) { var c = t.DeepClone(); c["n"] = 1; return c; } // expect pure
    public static Note Typed(JToken t) => t.ToObject<Note>(); // expect pure
    public static string Settings(Note n, JsonSerializerSettings s) => JsonConvert.SerializeObject(n, s); // expect unknown
    public static string Conditional(Asked a) => JsonConvert.SerializeObject(a); // expect impure writes-argument
    public static Dated Local(string json) => JsonConvert.DeserializeObject<Dated>(json); // expect pure nondeterministic
    public static void Through(TextWriter t) => new JsonTextWriter(t).WriteNull(); // expect impure writes-argument
    public static bool Own(string json) => new JsonTextReader(new StringReader(json)).Read(); // expect pure
}
