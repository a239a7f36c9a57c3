namespace Purity.Runner;

/// <summary>What running some code may lead to, as its IL shows.</summary>
[Flags]
internal enum Hazard
{
    None = 0,
    /// <summary>One of the framework's ways to files, the network, the console or another process.</summary>
    Io = 1,
    Native = 2,
    /// <summary>Reflection, a missing assembly, or a part of the framework not known to stay in memory.</summary>
    Unproven = 4,
    /// <summary>The clock or the environment.</summary>
    Varying = 8,
}

/// <summary>Judges the code that is really loaded, whatever source it came from. It runs none of it.</summary>
/// <remarks>A member has the hazards of all that <see cref="Reach"/> leads to from it.</remarks>
internal static class Hazards
{
    private static readonly Dictionary<MemberInfo, Hazard> Known = [];

    /// <summary>A type stands for running its initialiser, and a field for reading it.</summary>
    public static Hazard Of(MemberInfo member)
    {
        var root = Reach.Definition(member is FieldInfo ? member.DeclaringType! : member);
        if (!Known.ContainsKey(root))
        {
            Settle(root);
        }
        return Known[root];
    }

    /// <summary>Finds all that is new beyond the root, and spreads each one's hazards back to its users.</summary>
    private static void Settle(MemberInfo root)
    {
        List<MemberInfo> found = [root];
        var users = new Dictionary<MemberInfo, List<MemberInfo>> { [root] = [] };
        for (var index = 0; index < found.Count; index++)
        {
            var user = found[index];
            var (hazard, used) = Reach.From(user);
            foreach (var member in used)
            {
                hazard |= Known.GetValueOrDefault(member);
                if (!Known.ContainsKey(member) && users.TryAdd(member, []))
                {
                    found.Add(member);
                }
                users.GetValueOrDefault(member)?.Add(user);
            }
            Known[user] = hazard;
        }
        var pending = new Stack<MemberInfo>(found);
        while (pending.TryPop(out var member))
        {
            foreach (var user in users[member].Where(user => !Known[user].HasFlag(Known[member])))
            {
                Known[user] |= Known[member];
                pending.Push(user);
            }
        }
    }
}
