using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Purity.Runner;

/// <summary>The standard streams, taken away from the code under test.</summary>
internal sealed class Channel : IDisposable
{
    private static readonly JsonSerializerOptions Json = new()
    {
        PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower,
        DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
        Converters =
        {
            new JsonStringEnumConverter(JsonNamingPolicy.SnakeCaseLower),
            new Named<Type>(Handles.Of, Handles.FindType),
            new Named<MemberInfo>(Handles.Of, Handles.FindMember),
            new Named<Callable>(callable => callable.Key, Callable.Find),
        },
    };

    private static readonly Stream Answers = Console.OpenStandardOutput();
    private readonly StreamReader requests = new(Console.OpenStandardInput());

    public Channel()
    {
        Console.SetIn(TextReader.Null);
        Console.SetOut(TextWriter.Null);
        Console.SetError(TextWriter.Null);
    }

    public static Func<JsonElement, object> Handler<TRequest>(Func<TRequest, object> answer) =>
        body => answer(body.Deserialize<TRequest>(Json)!);

    public JsonElement? Receive() =>
        requests.ReadLine() is { } line ? JsonSerializer.Deserialize<JsonElement>(line) : null;

    /// <summary>The mark tells an answer from whatever native code prints.</summary>
    public void Send(object answer) =>
        Answers.Write([.. "\n\u001e"u8, .. JsonSerializer.SerializeToUtf8Bytes(answer, Json), (byte)'\n']);

    /// <summary>Says what a request is doing, in case it never answers.</summary>
    public static void Announce(string text) => Answers.Write(Encoding.UTF8.GetBytes($"\n\u001f{text}\n"));

    public void Dispose()
    {
        requests.Dispose();
        Answers.Dispose();
    }

    /// <summary>Passes an object as the text that names it.</summary>
    private sealed class Named<T>(Func<T, string> name, Func<string, T> find) : JsonConverter<T>
    {
        public override T Read(ref Utf8JsonReader reader, Type type, JsonSerializerOptions options) =>
            find(reader.GetString()!);

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            writer.WriteStringValue(name(value));
    }
}
