namespace Lending.Domain;

public static class Fines
{
    private const decimal PerDay = 0.25m;
    private const decimal Most = 10m;

    public static decimal For(int daysLate) => Math.Min(Most, daysLate * PerDay);
}
