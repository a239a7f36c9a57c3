using System.IO;

namespace Cases.Tables
{
    using CsvHelper;

    class C
    {
        object Context(CsvReader r) => r.Context; // expect pure
        void Write(CsvWriter w) => w.WriteField("a"); // expect impure writes-argument
    }
}

namespace Cases.Words
{
    using Humanizer;

    class C
    {
        string Plural(string word) => word.Pluralize(); // expect pure reads-static
        string Ago(System.DateTime time) => time.Humanize(); // expect pure deterministic=impure
    }
}

namespace Cases.Markup
{
    using Markdig;

    class C
    {
        string Html(string text) => Markdown.ToHtml(text); // expect pure
        void Extend(MarkdownPipelineBuilder b) => b.UseAdvancedExtensions(); // expect impure writes-argument
    }
}

namespace Cases.Yaml
{
    using YamlDotNet.RepresentationModel;
    using YamlDotNet.Serialization;

    class C
    {
        object Node() => new YamlScalarNode("a"); // expect pure
        void Write(ISerializer s, TextWriter w) => s.Serialize(w, "a"); // expect impure writes-argument
    }
}

namespace Cases.Archives
{
    using SharpCompress.Archives;

    class C
    {
        long Size(IArchiveEntry e) => e.Size; // expect pure
        object Open(string path) => ArchiveFactory.Open(path); // expect impure io:file
    }
}

namespace Cases.Images
{
    using SixLabors.ImageSharp;

    class C
    {
        int Width(Image i) => i.Width; // expect pure
        object Load(string path) => Image.Load(path); // expect impure io:file
    }
}

namespace Cases.Vips
{
    using NetVips;

    class C
    {
        int Width(Image i) => i.Width; // expect pure
        void Save(Image i) => i.WriteToFile("a"); // expect impure io:file
    }
}

namespace Cases.Skia
{
    using SkiaSharp;

    class C
    {
        int Width(SKBitmap b) => b.Width; // expect pure
        void Clear(SKSurface s) => s.Canvas.Clear(); // expect impure writes-argument
    }
}
