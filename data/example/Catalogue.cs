using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace Shop;

public static class Catalogue
{
    public static string ToJson(Product product) => JsonConvert.SerializeObject(product);

    public static bool IsProduct(string json) => JObject.Parse(json).ContainsKey("Code");

    public static void WriteCodes(JsonWriter writer, IEnumerable<Product> products)
    {
        writer.WriteStartArray();
        foreach (var product in products)
        {
            writer.WriteValue(product.Code);
        }
        writer.WriteEndArray();
    }

    public static Money AskSupplier(dynamic supplier, Product product) =>
        new((decimal)supplier.Price(product.Code));
}
