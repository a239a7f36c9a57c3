using System.Globalization;

namespace Shop;

public readonly record struct Money(decimal Amount)
{
    public static Money Zero => new(0m);

    public static Money operator +(Money left, Money right) => new(left.Amount + right.Amount);

    public static Money operator -(Money left, Money right) => new(left.Amount - right.Amount);

    public static Money operator *(Money money, decimal factor) =>
        new(Math.Round(money.Amount * factor, 2));

    public static Money Parse(string text) => new(decimal.Parse(text, CultureInfo.InvariantCulture));

    public override string ToString() => Amount.ToString("C");
}
