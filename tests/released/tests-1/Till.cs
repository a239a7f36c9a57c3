namespace Shop;

public class Till
{
    public int Count { get; private set; }

    public void Ring() => Count += 2;

    public static string Label(bool isOpen) => isOpen ? "open" : "closed";
}

public static class Tax
{
    public static int Rate() => 20;
}
