using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;
using System.Text;

namespace Purity.Runner;

// The records of `purity/_testing/provenance.py`, which says what each field means.

internal sealed record Document(string Path, string Checksum, bool IsEmbedded);

internal sealed record Provenance(string Path, string Name, string[] Types, Document[]? Documents, string[]? Symbols);

/// <summary>Reads from each assembly's portable PDB what it was compiled from.</summary>
internal static class Provenances
{
    private static readonly Guid CompilationOptions = new("B5FEEC05-8CD0-4A83-96DA-466284BB4BD8");
    private static readonly Guid EmbeddedSource = new("0E8A571B-6926-466E-B4AD-8AB04611F5FE");

    public static Provenance[] All(object _) => [.. Subjects.Assemblies.Select(Of)];

    private static Provenance Of(Assembly assembly)
    {
        var path = assembly.Location;
        string[] types = [.. Subjects.TypesOf(assembly).Select(DocumentationIds.FullName)];
        var provenance = new Provenance(path, assembly.GetName().Name!, types, null, null);
        using var provider = OpenPdb(path);
        return provider?.GetMetadataReader() is not { } pdb ? provenance : provenance with
        {
            Documents = [.. pdb.Documents.Select(handle => Describe(pdb, handle))],
            Symbols = SymbolsIn(pdb),
        };
    }

    /// <summary>It takes only a PDB with the ID that the assembly records.</summary>
    public static MetadataReaderProvider? OpenPdb(string assembly)
    {
        try
        {
            using var image = new PEReader(File.OpenRead(assembly));
            return image.TryOpenAssociatedPortablePdb(assembly, OpenIfThere, out var provider, out _) ? provider : null;
        }
        catch (Exception error) when (error is BadImageFormatException or IOException or UnauthorizedAccessException)
        {
            return null;
        }
    }

    private static FileStream? OpenIfThere(string path) => File.Exists(path) ? File.OpenRead(path) : null;

    private static Document Describe(MetadataReader pdb, DocumentHandle handle)
    {
        var document = pdb.GetDocument(handle);
        var checksum = Convert.ToHexString(pdb.GetBlobBytes(document.Hash)).ToLowerInvariant();
        return new(pdb.GetString(document.Name), checksum, Records(pdb, handle, EmbeddedSource).Any());
    }

    /// <summary>The options are names and values in turn, each ended by a zero.</summary>
    private static string[]? SymbolsIn(MetadataReader pdb)
    {
        foreach (var blob in Records(pdb, EntityHandle.ModuleDefinition, CompilationOptions))
        {
            var options = Encoding.UTF8.GetString(pdb.GetBlobBytes(blob)).Split('\0').Chunk(2);
            return options.FirstOrDefault(option => option is ["define", _])?[1].Split(',') ?? [];
        }
        return null;
    }

    private static IEnumerable<BlobHandle> Records(MetadataReader pdb, EntityHandle owner, Guid kind) =>
        pdb.GetCustomDebugInformation(owner)
            .Select(pdb.GetCustomDebugInformation)
            .Where(record => pdb.GetGuid(record.Kind) == kind)
            .Select(record => record.Value);
}
