using Google.Protobuf;

namespace Shop.Hooks;

public partial class Counted
{
    static int made;
    partial void OnConstruction() { made++; }
}

public static class Parsing
{
    public static object Hooked(byte[] data) => Counted.Parser.ParseFrom(data); // expect impure writes-static
    public static object Nested(byte[] data) => Batch.Parser.ParseFrom(data); // expect impure writes-static
    public static void Merged(byte[] data) => new Batch().MergeFrom(data); // expect impure writes-static
    public static object Cloned(Batch batch) => batch.Clone(); // expect impure writes-static
    public static object Harmless(byte[] data) => Quiet.Parser.ParseFrom(data); // expect pure
    public static void MergedHarmless(byte[] data) => new Quiet().MergeFrom(data); // expect pure
    public static object Empty() => new Batch(); // expect pure
}

public static class Generic<T> where T : IMessage<T>
{
    public static T Hidden(MessageParser<T> parser, byte[] data) => parser.ParseFrom(data); // expect unknown
}
