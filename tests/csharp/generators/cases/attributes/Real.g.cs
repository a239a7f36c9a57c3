public partial class Reader
{
    private static partial System.Text.RegularExpressions.Regex Real() => new(Console.ReadLine());
}
