using System.Buffers;
using System.Collections;
using System.Data;
using System.Globalization;
using System.IO.Compression;
using System.Linq.Expressions;
using System.Net.Http;
using System.Net.Mail;
using System.Security.Claims;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;
using System.Xml.Linq;
using System.Xml.XPath;

namespace Prober;

/// <summary>
/// Values with contents, for types whose constructors give empty or useless ones. A method here serves its
/// result's type and every supertype. All of them live in memory, and none names a file or a host.
/// </summary>
internal static class Samples
{
    private const string Xml = "<a b='1'><a>1</a><b>2</b></a>";
    private const string Json = """{"a":[1,{"b":2}],"b":"1"}""";

    // An algorithm without a key would spend seconds making one in every trial.
    private static readonly Lazy<string> RsaKey = new(() => RSA.Create(1024).ToXmlString(true));
    private static readonly Lazy<string> DsaKey = new(() => DSA.Create(1024).ToXmlString(true));
    private static readonly Lazy<ECParameters> CurveKey =
        new(() => ECDsa.Create(ECCurve.NamedCurves.nistP256).ExportParameters(true));

    public static List<T> List<T>(T first, T second) => [first, second];

    public static Dictionary<TKey, TValue> Dictionary<TKey, TValue>(TKey key, TValue value)
        where TKey : notnull => new() { [key] = value };

    public static Comparer<T> Comparer<T>() => System.Collections.Generic.Comparer<T>.Default;

    public static EqualityComparer<T> EqualityComparer<T>() => System.Collections.Generic.EqualityComparer<T>.Default;

    public static IQueryable<T> Query<T>(T[] items) => items.AsQueryable();

    public static IOrderedEnumerable<T> Ordered<T>(T[] items) => items.OrderBy(_ => 0);

    public static ParallelQuery<T> Parallel<T>(T[] items) => items.AsParallel().WithDegreeOfParallelism(1);

    public static IAsyncEnumerable<T> Asynchronous<T>(T[] items) => items.ToAsyncEnumerable();

    public static IEnumerator<T> Enumerator<T>(T[] items) => items.AsEnumerable().GetEnumerator();

    public static Memory<T> Memory<T>(T[] items) => items;

    public static ReadOnlyMemory<T> ReadOnlyMemory<T>(T[] items) => items;

    public static ArraySegment<T> Segment<T>(T[] items) => items;

    public static ReadOnlySequence<T> Sequence<T>(T[] items) => new(items);

    public static Array Cells() => new Cell[] { new(2), new(1), new(3) };

    public static Array Bytes() => new byte[] { 2, 1, 3, 4 };

    public static ArrayList Untyped() => [new Cell(2), new Cell(1)];

    public static Enum Day() => DayOfWeek.Monday;

    public static DateTime Date() => new(2001, 2, 3);

    public static Delegate Delegate() => new Cell(1).Touch;

    public static Type Type() => typeof(Cell);

    public static MethodInfo Method() => typeof(Cell).GetMethod(nameof(Cell.Touch))!;

    public static PropertyInfo Property() => typeof(Cell).GetProperty(nameof(Cell.Key))!;

    public static ConstantExpression Constant() => Expression.Constant(new Cell(1));

    public static ParameterExpression Number() => Expression.Parameter(typeof(int));

    public static Uri Uri() => new("urn:a");

    public static TimeSpan Moment() => TimeSpan.FromMilliseconds(1);

    public static CultureInfo Culture() => (CultureInfo)CultureInfo.InvariantCulture.Clone();

    public static Encoding Encoding() => (Encoding)new UTF8Encoding().Clone();

    public static StringBuilder Builder() => new("ab");

    public static Regex Regex() => new("(?<a>a)|1");

    public static Match Match() => Regex().Match("a1");

    public static Exception Error() => new InvalidOperationException("a", new FormatException("b"));

    public static AggregateException Errors() => new(Error());

    public static Task<T> Finished<T>(T result) => Task.FromResult(result);

    public static Task Finished() => Finished(new Cell(1));

    public static Task Unstarted() => new(() => { });

    public static CancellationToken Cancelled() => new(canceled: true);

    public static CancellationToken Cancellable() => new CancellationTokenSource().Token;

    public static CancellationToken Uncancellable() => default;

    public static MemoryStream XmlStream() => StreamOf(Xml);

    public static MemoryStream JsonStream() => StreamOf(Json);

    public static MemoryStream ZipStream()
    {
        var stream = new MemoryStream();
        using (var archive = new ZipArchive(stream, ZipArchiveMode.Create, leaveOpen: true))
        {
            archive.CreateEntry("a").LastWriteTime = DateTimeOffset.UnixEpoch.AddYears(30);
        }
        stream.Position = 0;
        return stream;
    }

    public static DeflateStream Deflater() => new(new MemoryStream(), CompressionMode.Compress);

    public static GZipStream Zipper() => new(new MemoryStream(), CompressionMode.Compress);

    public static StringReader Reader() => new(Xml);

    public static StringWriter Writer() => new();

    public static XmlReader XmlReader() => System.Xml.XmlReader.Create(Reader());

    public static XmlReader XmlReaderAtElement()
    {
        var reader = XmlReader();
        reader.MoveToContent();
        return reader;
    }

    public static XmlWriter XmlWriter() =>
        System.Xml.XmlWriter.Create(Writer(), new() { ConformanceLevel = ConformanceLevel.Auto });

    public static XmlDocument XmlDocument()
    {
        var document = new XmlDocument();
        document.LoadXml(Xml);
        return document;
    }

    public static XmlElement XmlElement() => XmlDocument().DocumentElement!;

    public static XmlElement XmlChild() => (XmlElement)XmlElement().FirstChild!;

    public static XmlAttribute XmlAttribute() => XmlElement().Attributes[0];

    public static XPathNavigator Navigator() => XmlChild().CreateNavigator()!;

    public static XElement XElement() => System.Xml.Linq.XElement.Parse(Xml);

    public static XElement XChild() => XElement().Elements().First();

    public static XDocument XDocument() => new(XElement());

    public static XName XName() => "a";

    public static JsonObject JsonObject() => JsonNode.Parse(Json)!.AsObject();

    public static JsonArray JsonArray() => JsonNode.Parse("[[1],2]")!.AsArray();

    public static JsonDocument JsonDocument() => System.Text.Json.JsonDocument.Parse(Json);

    public static JsonElement JsonElement() => JsonDocument().RootElement;

    public static DataTable Table()
    {
        var table = new DataTable("a") { Columns = { "a", "b" } };
        table.Rows.Add("1", "2");
        return table;
    }

    public static DataSet Tables() => new() { Tables = { Table() } };

    public static DataTableReader Rows()
    {
        var reader = Table().CreateDataReader();
        reader.Read();
        return reader;
    }

    public static DataRow Row() => Table().Rows[0];

    public static DataColumn Column() => Table().Columns[0];

    public static DataColumn LooseColumn() => new("c");

    public static Claim Claim() => new("a", "b");

    public static ClaimsIdentity Identity() => new([Claim()], "a");

    public static ClaimsPrincipal Principal() => new(Identity());

    public static HashAlgorithmName HashName() => HashAlgorithmName.SHA256;

    public static RSA Rsa() => WithKey(RSA.Create(), RsaKey);

    public static RSAOpenSsl OpenRsa() => WithKey(new RSAOpenSsl(), RsaKey);

    public static RSACryptoServiceProvider LegacyRsa() => WithKey(new RSACryptoServiceProvider(), RsaKey);

    public static DSA Dsa() => WithKey(DSA.Create(), DsaKey);

    public static DSAOpenSsl OpenDsa() => WithKey(new DSAOpenSsl(), DsaKey);

    public static DSACryptoServiceProvider LegacyDsa() => WithKey(new DSACryptoServiceProvider(), DsaKey);

    public static ECDsa Ecdsa() => ECDsa.Create(CurveKey.Value);

    public static MailMessage Mail() => new();

    public static HttpContent Content() => new ByteArrayContent([1, 2]);

    public static HttpMessageHandler Handler() => new IdleHandler();

    public static HttpClient Client() => new(Handler());

    private static T WithKey<T>(T algorithm, Lazy<string> key)
        where T : AsymmetricAlgorithm
    {
        algorithm.FromXmlString(key.Value);
        return algorithm;
    }

    private static MemoryStream StreamOf(string text)
    {
        var stream = new MemoryStream();
        stream.Write(System.Text.Encoding.UTF8.GetBytes(text));
        stream.Position = 0;
        return stream;
    }
}

/// <summary>A handler that sends nothing, and shows whether it was disposed.</summary>
public sealed class IdleHandler : HttpMessageHandler
{
    public bool IsDisposed { get; private set; }

    protected override Task<HttpResponseMessage> SendAsync(HttpRequestMessage request,
        CancellationToken cancellationToken) =>
        Task.FromResult(new HttpResponseMessage());

    protected override void Dispose(bool disposing) => IsDisposed = true;
}
