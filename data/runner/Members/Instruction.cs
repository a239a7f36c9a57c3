using System.Reflection.Emit;

namespace Purity.Runner;

/// <summary>One instruction of a method's IL.</summary>
/// <param name="Operand">A token, an index or the bits of a constant.</param>
/// <param name="Targets">The offsets that it may branch to.</param>
internal sealed record Instruction(int Offset, int End, OpCode Code, long Operand, int[] Targets)
{
    private const byte Prefix = 0xFE;

    private static readonly Dictionary<short, OpCode> Codes =
        typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)!).ToDictionary(code => code.Value);

    /// <summary>As in `ldarg` or `blt.un`: the same for the short form and the long.</summary>
    public string Name => Code.Name!.EndsWith(".s", StringComparison.Ordinal) ? Code.Name[..^2] : Code.Name;

    public int Token => (int)Operand;

    public bool HasToken => Code.OperandType is OperandType.InlineField or OperandType.InlineMethod
        or OperandType.InlineSig or OperandType.InlineTok or OperandType.InlineType;

    /// <summary>The integer that it pushes, if it does.</summary>
    public long? Integer => Code == OpCodes.Ldc_I4 || Code == OpCodes.Ldc_I4_S || Code == OpCodes.Ldc_I8 ? Operand
        : Code.Value >= OpCodes.Ldc_I4_M1.Value && Code.Value <= OpCodes.Ldc_I4_8.Value
            ? Code.Value - OpCodes.Ldc_I4_0.Value
            : null;

    /// <summary>The floating-point number that it pushes, if it does.</summary>
    public double? Real => Code == OpCodes.Ldc_R8 ? BitConverter.Int64BitsToDouble(Operand)
        : Code == OpCodes.Ldc_R4 ? BitConverter.Int32BitsToSingle((int)Operand)
        : null;

    public static List<Instruction> AllIn(byte[] il)
    {
        List<Instruction> instructions = [];
        for (var at = 0; at < il.Length; at = instructions[^1].End)
        {
            instructions.Add(At(il, at));
        }
        return instructions;
    }

    private static Instruction At(byte[] il, int offset)
    {
        var code = Codes[il[offset] == Prefix ? (short)((Prefix << 8) | il[offset + 1]) : il[offset]];
        var at = offset + code.Size;
        (int size, long operand) = code.OperandType switch
        {
            OperandType.InlineNone => (0, 0L),
            OperandType.ShortInlineBrTarget or OperandType.ShortInlineI => (1, (sbyte)il[at]),
            OperandType.ShortInlineVar => (1, il[at]),
            OperandType.InlineVar => (2, BitConverter.ToUInt16(il, at)),
            OperandType.InlineI8 or OperandType.InlineR => (8, BitConverter.ToInt64(il, at)),
            OperandType.InlineSwitch => (4 + (4 * BitConverter.ToInt32(il, at)), BitConverter.ToInt32(il, at)),
            _ => (4, BitConverter.ToInt32(il, at)),
        };
        var end = at + size;
        int[] targets = code.OperandType switch
        {
            OperandType.ShortInlineBrTarget or OperandType.InlineBrTarget => [end + (int)operand],
            OperandType.InlineSwitch =>
                [.. Enumerable.Range(1, (int)operand).Select(arm => end + BitConverter.ToInt32(il, at + (4 * arm)))],
            _ => [],
        };
        return new(offset, end, code, operand, targets);
    }
}
