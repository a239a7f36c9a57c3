// Framework members that look like queries, and were seen at run time to change something.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.Json.Nodes;
using System.Xml;
using System.Xml.Linq;

public static class LibrarySurprises
{
    public static Uri Normalises(UriBuilder builder) => builder.Uri; // expect impure writes-argument
    public static Uri NormalisesItsOwn(Uri uri) => new UriBuilder(uri) { Port = 80 }.Uri; // expect pure
    public static JsonObject Adopts(IEnumerable<KeyValuePair<string, JsonNode>> pairs) => new(pairs); // expect impure writes-argument
    public static void AdoptsOne(KeyValuePair<string, JsonNode> pair) => new JsonObject().Add(pair); // expect impure writes-argument
    public static JsonObject AdoptsWrapped(JsonNode node) => new([new("a", node)]); // expect impure writes-argument
    public static JsonArray AdoptsItem(JsonNode node) => new(node); // expect impure writes-argument
    public static XElement AdoptsSecond(XElement child) => new("a", "text", child); // expect impure writes-argument
    public static XElement AdoptsListed(XElement child) => new("a", new List<XElement> { child }); // expect impure writes-argument
    public static XElement AdoptsItsOwn(string[] names, int n) => new("a", new XAttribute("n", n), names.Select(each => new XElement("b", each))); // expect pure
    public static XmlNode Declares(XmlDocument document) => document.CreateDocumentType("a", null, null, "b"); // expect impure writes-argument
}
