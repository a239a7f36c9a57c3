namespace Shop;

// The example has little state to observe, and little arithmetic to mutate.
public sealed class LoyaltyCard(int joined)
{
    private int spent;
    private int visits;

    public int Spent => spent;
    public int Points => Rounded(spent * 3) + Bonus();
    public bool IsGold => Points - joined > 20;

    public void Visit(int amount) => (spent, visits) = (spent + amount, visits + 1);

    private int Bonus() => visits * 5 + joined % 3;
    private static int Rounded(int points) => points - points % 2;
}
