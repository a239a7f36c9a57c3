namespace Purity.Runner;

/// <summary>What it means that a probe was hit. The outcomes of one comparison have consecutive numbers.</summary>
internal enum ProbeKind : byte
{
    Statement,
    /// <summary>The statement of a setter that only stores its value, which is worth no test.</summary>
    Store,
    /// <summary>An arm of a `switch`.</summary>
    Arm,
    /// <summary>A place where a mutant changes an operator or a constant, or leaves out a call or a write.</summary>
    Site,
    /// <summary>The first outcome of a test of truth or equality.</summary>
    False,
    True,
    /// <summary>The first outcome of a comparison of order.</summary>
    Less,
    /// <summary>Equal operands, where the code then does as it does for a lesser one.</summary>
    EqualAsLess,
    EqualAsGreater,
    Greater,
}

/// <param name="Id">That of the member whose source holds it: a lambda or an iterator's body has its holder's.</param>
/// <param name="First">The number of its first probe.</param>
/// <param name="Texts">Its constants, as <see cref="Literals"/> spells them.</param>
internal sealed record ProbedMethod(
    string Id, string Owner, int First, int Count, int[] Statements, string[] Texts, long[] Integers, string[] Reals);

/// <param name="Kinds">A <see cref="ProbeKind"/> for each probe.</param>
internal sealed record ProbeMap(byte[] Kinds, ProbedMethod[] Methods);
