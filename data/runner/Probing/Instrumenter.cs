using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

namespace Purity.Runner;

/// <param name="Image">Null if the assembly cannot be rewritten, as when it holds native code.</param>
internal sealed record InstrumentedAssembly(string Path, byte[]? Image);

internal sealed record Instrumented(InstrumentedAssembly[] Assemblies, ProbeMap Map, int Probes);

/// <summary>Makes a copy, with probes, of each loaded assembly. It runs none of their code.</summary>
/// <remarks>A library's copy only counts steps, and reads the clock of the <see cref="World"/>.</remarks>
internal sealed class Instrumenter
{
    private const int LongestText = 60;

    private readonly List<ProbeKind> kinds = [];
    private readonly List<ProbedMethod> methods = [];

    public static Instrumented Instrument(TypesRequest scanned)
    {
        var instrumenter = new Instrumenter();
        InstrumentedAssembly[] copies =
            [.. Subjects.Assemblies.Select(assembly => instrumenter.Copy(assembly, scanned.Types))];
        var map = new ProbeMap([.. instrumenter.kinds.Select(kind => (byte)kind)], [.. instrumenter.methods]);
        return new(copies, map, map.Kinds.Length);
    }

    private InstrumentedAssembly Copy(Assembly assembly, HashSet<string> scanned)
    {
        var module = assembly.ManifestModule;
        var isScanned = Subjects.TypesOf(assembly).Select(DocumentationIds.FullName).Any(scanned.Contains);
        var holders = isScanned ? Holders.In(assembly) : [];
        using var image = new PEReader(File.OpenRead(assembly.Location));
        using var pdb = isScanned ? Provenances.OpenPdb(assembly.Location) : null;
        if ((image.PEHeaders.CorHeader!.Flags & (CorFlags.ILOnly | CorFlags.ILLibrary)) == 0)
        {
            return new(assembly.Location, null);
        }
        var copy = new MetadataCopy(image, module);
        return new(assembly.Location, copy.Build((handle, block, bodies) =>
        {
            var (body, first, token) = (new Body(block), kinds.Count, MetadataTokens.GetToken(handle));
            var method = Resolve(module, token);
            var holder = holders.GetValueOrDefault(token);
            var statements = holder is null ? [] : pdb is null ? Blocks(body) : Statements(pdb, handle);
            var offset = new MethodProber(copy, module, method, body, statements, kinds).WriteTo(bodies);
            if (holder is not null)
            {
                methods.Add(Describe(holder, module, body, first));
            }
            return offset;
        }));
    }

    private static MethodBase? Resolve(Module module, int token)
    {
        try
        {
            return module.ResolveMethod(token);
        }
        catch (Exception error) when (error is ArgumentException || Subjects.IsLoadFailure(error))
        {
            return null;
        }
    }

    private static HashSet<int> Statements(MetadataReaderProvider pdb, MethodDefinitionHandle method) =>
    [
        .. pdb.GetMetadataReader().GetMethodDebugInformation(method).GetSequencePoints()
            .Where(point => !point.IsHidden).Select(point => point.Offset),
    ];

    /// <summary>With no PDB, each basic block counts as a statement.</summary>
    private static HashSet<int> Blocks(Body body) =>
    [
        0,
        .. body.Instructions.SelectMany(jump => jump.Targets),
        .. body.Instructions.Where(jump => jump.Code.FlowControl == FlowControl.Cond_Branch).Select(jump => jump.End),
        .. body.Block.ExceptionRegions.Select(region => region.HandlerOffset),
    ];

    private ProbedMethod Describe(Source holder, Module module, Body body, int first)
    {
        var probes = Enumerable.Range(first, kinds.Count - first);
        var texts = body.Instructions.Where(instruction => instruction.Code == OpCodes.Ldstr)
            .Select(instruction => module.ResolveString(instruction.Token));
        var reals = body.Instructions.Select(instruction => instruction.Real).OfType<double>();
        return new(
            holder.Id, holder.Owner, first, kinds.Count - first,
            [.. probes.Where(probe => kinds[probe] is ProbeKind.Statement or ProbeKind.Store)],
            [.. texts.Where(text => text.Length <= LongestText).Distinct().Select(Literals.Spell)],
            [.. body.Instructions.Select(instruction => instruction.Integer).OfType<long>().Distinct()],
            [.. reals.Distinct().Select(real => Literals.Spell(real))]);
    }
}
