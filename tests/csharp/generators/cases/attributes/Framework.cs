using System.Runtime.InteropServices;
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.RegularExpressions;
using Microsoft.Extensions.Logging;

public partial class Reader(ILogger logger)
{
    [LoggerMessage(Message = "Read {Id}")] partial void LogRead(int id);
    [LoggerMessageAttribute(Message = "Idle")] public static partial void LogIdle(ILogger log);
    public void Instance() => LogRead(1); // expect impure logs no-io
    public void Static() => LogIdle(logger); // expect impure logs

    [GeneratedRegex("a+")] private static partial Regex Letters();
    [GeneratedRegex("1+")] private static partial Regex Digits { get; }
    public bool Method(string text) => Letters().IsMatch(text); // expect pure no-reads-static
    public bool Property(string text) => Digits.IsMatch(text); // expect pure

    [LibraryImport("libc")] private static partial int getpid();
    public int Native() => getpid(); // expect unknown

    [GeneratedRegex("b+")] private static partial Regex Real();
    public Regex GivesWay() => Real(); // expect impure io
}

public record Book(string Title);

[JsonSerializable(typeof(Book))]
[JsonSerializable(typeof(List<int[]>))]
[JsonSerializable(typeof(Book[]), TypeInfoPropertyName = "Shelf")]
public partial class Context : JsonSerializerContext;

public static class Json
{
    public static object One() => Context.Default.Book; // expect pure
    public static object Nested() => Context.Default.ListInt32Array; // expect pure
    public static object Renamed() => Context.Default.Shelf; // expect pure
    public static object Absent() => Context.Default.BookArray; // expect unknown
}
