using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>Keeps one snapshot of static fields from call to call, since they can lead to a great deal.</summary>
/// <remarks>
/// Reading a static runs its type's initialiser. So outside the scanned types it takes only those that the
/// code under test names, and might have initialised itself.
/// </remarks>
internal sealed class Statics(Permissions permissions)
{
    private const int MostObjects = 200_000;
    private const int MostMethodsAtOnce = 2000;

    private readonly HashSet<Type> covered = [];
    private readonly HashSet<MethodBase> read = [];

    public Snapshot Snapshot { get; } = new(MostObjects);

    public void CoverScannedTypes()
    {
        foreach (var type in Subjects.Assemblies.SelectMany(Subjects.TypesOf).Where(permissions.IsScanned))
        {
            Cover(type);
        }
        Snapshot.Explore();
    }

    /// <summary>Adds the types whose statics a method names, by any chain of direct calls.</summary>
    public void CoverReachOf(MethodBase root)
    {
        var pending = new Queue<MemberInfo>([root]);
        // A generic method can call ever larger instances of itself.
        var limit = read.Count + MostMethodsAtOnce;
        while (read.Count < limit && pending.TryDequeue(out var member))
        {
            if (member.DeclaringType is not { } type || Layout.IsFramework(type))
            {
                continue;
            }
            if (member is FieldInfo { IsStatic: true })
            {
                Cover(type);
            }
            else if (member is MethodBase method && read.Add(method))
            {
                foreach (var (named, _) in Mentions.In(method) ?? [])
                {
                    if (named is MethodBase or FieldInfo)
                    {
                        pending.Enqueue(named);
                    }
                }
            }
        }
        Snapshot.Explore();
    }

    private void Cover(Type type)
    {
        // The compiler's own types hold only its caches of lambdas and call sites.
        if (type.ContainsGenericParameters || type.Name.StartsWith('<')
            || !covered.Add(type) || !permissions.MayInitialise(type))
        {
            return;
        }
        try
        {
            FieldInfo[] fields = [.. type.GetFields(Layout.Declared | BindingFlags.Static).Where(Layout.IsReadable)];
            if (fields.Length > 0)
            {
                RuntimeHelpers.RunClassConstructor(type.TypeHandle);
                Snapshot.Add(new FieldsCopy(Place.Root(Origin.Static, Appearance.NameOf(type)), type, fields));
            }
        }
        catch (Exception error) when (error is TypeInitializationException || Subjects.IsLoadFailure(error))
        {
            // Then no method can use its statics either.
        }
    }
}
