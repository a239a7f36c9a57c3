using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Text;

namespace Oracle;

/// <summary>Turns a request into compilations. They need not be free of errors.</summary>
static class Compilations
{
    public static Dictionary<string, CSharpCompilation> Create(Request request)
    {
        var baseLibrary = request.BaseLibrary.Select(Load).ToList();
        var options = new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true);
        var compilations = new Dictionary<string, CSharpCompilation>();
        foreach (var project in request.Projects)
        {
            var references = baseLibrary
                .Concat(project.Assemblies.Select(Load))
                .Concat(project.References.Select(name => compilations[name].ToMetadataReference()));
            compilations[project.Name] = CSharpCompilation.Create(project.Name, Parse(project), references, options);
        }
        return compilations;
    }

    static MetadataReference Load(string path) => MetadataReference.CreateFromFile(path);

    static List<SyntaxTree> Parse(Project project)
    {
        var options = new CSharpParseOptions(LanguageVersion.Latest, preprocessorSymbols: project.Symbols);
        var trees = project.Sources.AsParallel().AsOrdered().Select(source =>
        {
            using var file = File.OpenRead(source.Path);
            return CSharpSyntaxTree.ParseText(SourceText.From(file), options, source.Name);
        });
        return [.. trees, CSharpSyntaxTree.ParseText(project.Preamble, options)];
    }
}
