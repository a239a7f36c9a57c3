using System.Text;

namespace Shop;

public static class Checkout
{
    private const decimal TaxRate = 0.2m;
    private static int lastOrderNumber;

    public static Money WithTax(Money net) => net + net * TaxRate;

    public static Money Quote(Cart cart, IDiscount discount) =>
        WithTax(cart.Total() - discount.Saving(cart));

    public static DateTime DeliveryDate(int days) => DateTime.Today.AddDays(days);

    public static string Receipt(Cart cart)
    {
        var text = new StringBuilder();
        foreach (var item in cart.Items)
        {
            AppendItem(text, item);
        }
        return text.ToString();
    }

    public static void PlaceOrder(Cart cart)
    {
        File.WriteAllText($"order-{NextOrderNumber()}.txt", Receipt(cart));
        cart.Clear();
    }

    private static void AppendItem(StringBuilder text, Item item) =>
        text.AppendLine($"{item.Quantity} x {item.Product.Name}: {item.Cost}");

    private static int NextOrderNumber() => ++lastOrderNumber;
}
