using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Mutator;

/// <param name="Others">Sources that are compiled, but neither counted nor mutated.</param>
/// <param name="Original">The assembly built from the sources, which lends its name and resources.</param>
record Request(
    string[] Sources, string[] Others, string[] Symbols, string Preamble, string[] References, string RegexGenerator,
    string Original, string Output, bool ChecksOverflow, int Mutants, int Seed);

record Site(int Number, string Kind, string File, int Line);

/// <param name="Statements">The file of each.</param>
record Answer(List<string> Statements, List<Site> Sites);

/// <summary>Compiles a counter for each statement, and a sample of mutants, into one assembly.</summary>
static class Program
{
    const string Switches = """
        [assembly: System.Runtime.CompilerServices.InternalsVisibleTo("RegressionTests")]

        public static class Mutant
        {
            public static int Active = -1;
            public static bool HasEveryObserver = true;
            public static long StepsLeft = long.MaxValue;
            public static readonly bool[] Reached = new bool[SITES], Counted = new bool[STATEMENTS];

            public static bool Is(int site) => (Reached[site] = true) && site == Active;

            public static void Count(int statement) =>
                Counted[statement] = --StepsLeft > 0 ? true : throw new System.TimeoutException();
        }
        """;

    static int Main(string[] arguments)
    {
        var request = JsonSerializer.Deserialize<Request>(File.ReadAllText(arguments[0]), JsonSerializerOptions.Web)!;
        var original = Assembly.LoadFrom(request.Original);
        var compilation = Compile(request, original.GetName().Name!);
        var trees = compilation.SyntaxTrees.Take(request.Sources.Length).ToList();
        var nodes = trees.SelectMany(tree => tree.GetRoot().DescendantNodes()).ToList();
        var statements = nodes.Where(Statements.IsOne).ToList();
        var sites = Sample(request, compilation, nodes);
        var switches = Switches.Replace("SITES", $"{sites.Count}").Replace("STATEMENTS", $"{statements.Count}");
        compilation = compilation.AddSyntaxTrees(CSharpSyntaxTree.ParseText(switches, Parsing(request)));
        var resources = original.GetManifestResourceNames().Select(
            name => new ResourceDescription(name, () => original.GetManifestResourceStream(name)!, isPublic: true));
        while (true)
        {
            using var output = File.Create(request.Output);
            var errors = Rewritten(compilation, statements, sites).Emit(output, manifestResources: resources)
                .Diagnostics.Where(diagnostic => diagnostic.Severity == DiagnosticSeverity.Error).ToList();
            if (errors is [])
            {
                var listed = sites.Select(site => new Site(
                    site.Key, site.Value.Kind, site.Value.Node.SyntaxTree.FilePath, Lines(site.Value.Node).First + 1));
                var answer = new Answer([.. statements.Select(node => node.SyntaxTree.FilePath)], [.. listed]);
                Console.WriteLine(JsonSerializer.Serialize(answer, JsonSerializerOptions.Web));
                return 0;
            }
            // A mutant that does not compile is no mutant.
            var faulty = errors.Select(error => Nearest(error.Location, sites)).OfType<int>().ToHashSet();
            if (faulty.Count == 0)
            {
                Console.WriteLine(string.Join('\n', errors));
                return 1;
            }
            sites = sites.Where(site => !faulty.Contains(site.Key)).ToDictionary();
        }
    }

    static Dictionary<int, Mutation> Sample(Request request, Compilation compilation, List<SyntaxNode> nodes)
    {
        var candidates = nodes.SelectMany(Mutations.At).ToArray();
        new Random(request.Seed).Shuffle(candidates);
        var models = compilation.SyntaxTrees.ToDictionary(tree => tree, tree => compilation.GetSemanticModel(tree));
        return candidates.Where(mutation => Mutations.IsValid(mutation, models[mutation.Node.SyntaxTree]))
            .Take(request.Mutants).Index().ToDictionary();
    }

    /// <summary>Every line keeps its number, so that an error can be traced to its mutant.</summary>
    static Compilation Rewritten(Compilation compilation, List<SyntaxNode> statements, Dictionary<int, Mutation> sites)
    {
        var counters = statements.Select((node, number) => (node.SyntaxTree, Wrap: Statements.Counted(node, number)));
        var switches = sites.Select(site => (site.Value.Node.SyntaxTree, Wrap: site.Value.Switched(site.Key)));
        foreach (var file in counters.Concat(switches).GroupBy(pair => pair.SyntaxTree, pair => pair.Wrap))
        {
            var text = Wrapping.Apply(file.Key.GetText(), file);
            var tree = CSharpSyntaxTree.ParseText(text, (CSharpParseOptions)file.Key.Options, file.Key.FilePath);
            compilation = compilation.ReplaceSyntaxTree(file.Key, tree);
        }
        return compilation;
    }

    static int? Nearest(Location error, Dictionary<int, Mutation> sites)
    {
        var line = error.GetLineSpan().StartLinePosition.Line;
        return sites
            .Where(site => site.Value.Node.SyntaxTree.FilePath == error.SourceTree?.FilePath)
            .Select(site => (Number: (int?)site.Key, Lines: Lines(site.Value.Node)))
            .OrderBy(site => Math.Max(0, Math.Max(site.Lines.First - line, line - site.Lines.Last)))
            .FirstOrDefault().Number;
    }

    static (int First, int Last) Lines(SyntaxNode node) =>
        node.GetLocation().GetLineSpan() is var span ? (span.StartLinePosition.Line, span.EndLinePosition.Line) : default;

    static CSharpParseOptions Parsing(Request request) =>
        new(LanguageVersion.Preview, preprocessorSymbols: request.Symbols);

    static Compilation Compile(Request request, string name)
    {
        var trees = request.Sources.Concat(request.Others)
            .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), Parsing(request), path))
            .Append(CSharpSyntaxTree.ParseText(request.Preamble, Parsing(request)));
        var written = CSharpCompilation.Create(
            name,
            trees,
            request.References.Select(path => MetadataReference.CreateFromFile(path)),
            new(OutputKind.DynamicallyLinkedLibrary,
                checkOverflow: request.ChecksOverflow, allowUnsafe: true, concurrentBuild: false));
        var generator = (IIncrementalGenerator)Assembly.LoadFrom(request.RegexGenerator)
            .CreateInstance("System.Text.RegularExpressions.Generator.RegexGenerator")!;
        CSharpGeneratorDriver.Create([generator.AsSourceGenerator()], parseOptions: Parsing(request))
            .RunGeneratorsAndUpdateCompilation(written, out var whole, out _);
        return whole;
    }
}
