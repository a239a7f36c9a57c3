namespace Shop;

public sealed record Product(string Code, string Name, Money Price);

public sealed record Item(Product Product, int Quantity)
{
    public Money Cost => Product.Price * Quantity;
}

public sealed class Cart
{
    private readonly List<Item> items = [];

    public event Action<Cart>? Emptied;

    public IReadOnlyList<Item> Items => items;

    public void Add(Product product, int quantity)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(quantity);
        items.Add(new Item(product, quantity));
    }

    public void Clear()
    {
        items.Clear();
        Emptied?.Invoke(this);
    }

    public Money Total() => TotalOf(_ => true);

    public Money TotalOf(Func<Item, bool> counts)
    {
        var total = Money.Zero;
        foreach (var item in items)
        {
            if (counts(item))
            {
                total += item.Cost;
            }
        }
        return total;
    }

    // Calls Add, but only on a cart that it has just made.
    public Cart Without(string code)
    {
        var rest = new Cart();
        foreach (var item in items.Where(item => item.Product.Code != code))
        {
            rest.Add(item.Product, item.Quantity);
        }
        return rest;
    }
}
