using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Threading.Tasks;

[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("RegressionTests")]

namespace Reach;

public static class Branches
{
    public static string Magic(int code) => code * 3 + 7 == 370_375 ? "found" : "lost";
    public static int Command(string line) => line == "rewind tape" ? 1 : line.StartsWith("eject:") ? 2 : 0;
    public static bool IsFree(decimal total) => total >= 49.95m;
    public static int Clamp(int size) => size > 640 ? -1 : size;
    public static int Spin(int count) { while (count == 7) { } return count; }
    public static int Dive(int depth) => depth == 7 ? Dive(depth) + 1 : depth;
}

public record Point(int X, int Y);
public record Segment(Point From, Point To);

public static class Results
{
    public static IEnumerable<int> Powers() { for (var power = 1; ; power *= 2) yield return power; }
    public static IEnumerable<int> Faulty() { yield return 1; throw new InvalidOperationException(); }
    public static IEnumerable<int[]> Rows() => [[1, 2], [3]];
    public static Dictionary<string, int> Ages() => new() { ["Ann"] = 31 };
    public static HashSet<int> Primes() => [5, 2, 3];
    public static (int Low, string Name) Pair() => (1, "one");
    public static DateTime Launch() => new(2001, 2, 3);
    public static Segment Diagonal() => new(new(0, 0), new(4, 4));
    public static object Boxed() => new Point(1, 2);
    public static bool TryHalve(int number, out int half) => (half = number / 2) * 2 == number;
    public static void Double(ref int number) => number *= 2;
    public static int Vowels(ReadOnlySpan<char> text) => text.Count('a') + text.Count('o');
    public static void Each(int[] numbers, Action<int> visit) { foreach (var number in numbers) visit(-number); }
    public static T Least<T>(T one, T other) where T : IComparable<T> => one.CompareTo(other) < 0 ? one : other;
    public static async Task<int> Later(int number) { await Task.Yield(); return number + 1; }
    public static async ValueTask Refuse() { await Task.Yield(); throw new NotSupportedException(); }
    internal static int Inner(int number) => number - 1;
}

public class Bag
{
    public string Label { get; set; }
    public int Size { get; init; }
    public static bool Fits(Bag bag) => bag.Size > 2 && bag.Label == "cabin";
}

public class Stock(string name)
{
    readonly Dictionary<string, int> counts = new();
    public string Name => name;
    public int CountOf(string item) => counts.GetValueOrDefault(item);
    public void Add(string item, int count) => counts[item] = CountOf(item) + count;
}

public class Parcel
{
    public required int Grams { get; init; }
    public int Price() => Grams * 2;
}

public interface IRates
{
    string Currency { get; }
    decimal RateOf(string code, Point place);
    Task<int> LimitAsync();
    void Touch(int times);
    event Action Changed;
}

public class Exchange(IRates rates)
{
    public decimal Convert(decimal amount) => amount * rates.RateOf("EUR", null);
    public void Ping() => rates.Touch(3);
    public async Task<bool> Allows(int amount) => amount <= await rates.LimitAsync();
}

public class Ticket(int seats)
{
    public Guid Id { get; } = Guid.NewGuid();
    public DateTime Issued { get; } = DateTime.UtcNow;
    public int Seats { get; } = seats;
    public static bool HasExpired(DateTime end) => end < DateTime.UtcNow;
    public static bool IsUnlucky() => DateTime.UtcNow.Day == 13;
    public static bool Wins() => Random.Shared.Next(1000) == 7;
}

public static class Options
{
    static readonly Dictionary<string, int> known = Enumerable.Range(700, 3).ToDictionary(n => $"k{n * n}", n => n);
    static string Home() => Environment.GetEnvironmentVariable("HOME");
    public static string[] Names() => [.. known.Keys];
    public static int ValueOf(string name) => known.TryGetValue(name, out var value) ? value : -1;
    public static string Folder(bool isOwn) => isOwn ? Home() : "shared";
}

public class Rank(int level) : IComparable<int>
{
    int IComparable<int>.CompareTo(int other) => level - other;
}

public static class Shared
{
    static readonly Dictionary<int, string> names = new();
    static string mode;
    static int lookups;
    public static string NameOf(int code) { lookups++; return names.TryGetValue(code, out var name) ? name : names[code] = $"#{code}"; }
    public static void SetMode(string value) => mode = value;
    public static int Next() => ++lookups;
    public static bool IsUsed => lookups > 0;
}

public class Vault
{
    readonly int coins;
    Vault(int coins) => this.coins = coins;
    public static Vault Open(string key) => SHA256.HashData(Encoding.UTF8.GetBytes(key)).AsSpan().StartsWith(Seal) ? new(5) : null;
    static byte[] Seal => Convert.FromHexString("2bb80d537b1da3e3"); // That of "secret".
    public int Worth() => coins * 10;
}
