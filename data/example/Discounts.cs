namespace Shop;

public interface IDiscount
{
    Money Saving(Cart cart);
}

public sealed class BulkDiscount(int minimum, decimal rate) : IDiscount
{
    public Money Saving(Cart cart) => cart.TotalOf(item => item.Quantity >= minimum) * rate;
}

public sealed class Voucher(Money value) : IDiscount
{
    private bool spent;

    // Looks like a query, but asking spends the voucher.
    public Money Saving(Cart cart)
    {
        if (spent)
        {
            return Money.Zero;
        }
        spent = true;
        return value;
    }
}
