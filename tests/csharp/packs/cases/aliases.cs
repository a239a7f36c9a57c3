using System.Collections.Generic;
using System.IO;
using System.IO.Abstractions;
using System.Linq;
using Ardalis.Result;
using FluentValidation;
using FluentValidation.Results;
using Google.Protobuf;
using Google.Protobuf.Collections;
using Grpc.Core;
using HtmlAgilityPack;
using Mapster;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using StackExchange.Redis;

public class Cell { public int N { get; set; } }

// A write must be followed through whatever a library hands back.
public static class Aliases
{
    public static void Map(MapField<string, Cell> m) => m["a"].N = 1; // expect impure writes-argument
    public static void Values(MapField<string, Cell> m) { foreach (var c in m.Values) c.N = 1; } // expect impure writes-argument
    public static void Pairs(MapField<string, Cell> m) { foreach (var p in m) p.Value.N = 1; } // expect impure writes-argument
    public static void Repeated(RepeatedField<Cell> r) { foreach (var c in r) c.N = 1; } // expect impure writes-argument
    public static void Held(Cell c) { var r = new RepeatedField<Cell> { c }; r[0].N = 1; } // expect impure writes-argument
    public static void AsList(RepeatedField<int> r) => ((IList<int>)r).Add(1); // expect not-pure
    public static void Coded(byte[] b) => new CodedOutputStream(b).WriteInt32(1); // expect impure writes-argument
    public static void Trailer(ServerCallContext c) => c.ResponseTrailers.Add("a", "b"); // expect impure writes-argument
    public static void Pair(JObject o) { foreach (var p in o) p.Value["a"] = 1; } // expect impure writes-argument
    public static void Property(JObject o) => o.Properties().First().Value = 1; // expect impure writes-argument
    public static void Linq(JArray a) => a.First(t => t.HasValues).Remove(); // expect impure writes-argument
    public static void Children(JToken t) { foreach (var o in t.Children<JObject>()) o.RemoveAll(); } // expect impure writes-argument
    public static void Same(JToken t) => t.ToObject<JObject>()["a"] = 1; // expect not-pure
    public static void Dynamic(string s) { dynamic d = JObject.Parse(s); d.Go(); } // expect unknown
    public static void Closed(TextReader t) { using var r = new JsonTextReader(t); } // expect not-pure
    public static string Written() { var s = new StringWriter(); using (var w = new JsonTextWriter(s)) w.WriteNull(); return s.ToString(); } // expect pure
    public static void Converter(JsonSerializerSettings s) => s.Converters.Clear(); // expect impure writes-argument
    public static void Failure(ValidationFailure f) => new ValidationResult(new[] { f }).Errors[0].ErrorCode = "a"; // expect impure writes-argument
    public static void Errors(ValidationResult r) => r.Errors.Clear(); // expect impure writes-argument
    public static void Instance(Cell c) => new ValidationContext<Cell>(c).InstanceToValidate.N = 1; // expect impure writes-argument
    public static void Implicit(Cell c) { Result<Cell> r = c; r.Value.N = 1; } // expect impure writes-argument
    public static void Mapped(Result<Cell> r) => r.Map(c => c.N = 1); // expect impure writes-argument
    public static void Attribute(HtmlNode n) => n.Attributes["a"].Value = "b"; // expect impure writes-argument
    public static void Listed(HtmlNode n) => n.ChildNodes.First().InnerHtml = ""; // expect impure writes-argument
    public static void Adapted(Cell a, Cell b) => a.Adapt(b); // expect impure writes-argument
    public static void Headers(Metadata m) => new CallOptions(m).Headers.Add("a", "b"); // expect not-pure
    public static void Unwrapped(Cell c) { Cell same = Result.Success(c); same.N = 1; } // expect impure writes-argument
    public static void Thrown(ValidationFailure f) => new ValidationException(new[] { f }).Errors.First().ErrorCode = "a"; // expect not-pure
    public static bool Concrete() => new FileSystem().File.Exists("a"); // expect impure io:file
    public static void Connected(ConnectionMultiplexer m) => m.GetDatabase().KeyDelete("a"); // expect impure io:database
}
