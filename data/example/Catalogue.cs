using Acme.Json;

namespace Shop;

public static class Catalogue
{
    public static string ToJson(Product product) => JsonText.Serialize(product);

    public static bool IsProduct(string json) => JsonMap.Parse(json).ContainsKey("Code");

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
