namespace Lending.Domain;

public class Loan
{
    public int Id { get; set; }
    public int BookId { get; set; }
    public DateOnly Due { get; set; }

    public int DaysLate(DateOnly today) => Math.Max(0, today.DayNumber - Due.DayNumber);

    public void Renew() => Due = Due.AddDays(14);
}
