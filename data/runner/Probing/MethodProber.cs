using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>Writes one method's body anew, with calls to <see cref="Probes"/> and <see cref="World"/>.</summary>
/// <param name="statements">
/// The offsets at which its statements start. Without any, as in a library, its steps are only counted.
/// </param>
/// <param name="kinds">Has the kind of each probe so far, and gains this method's.</param>
internal sealed class MethodProber(
    MetadataCopy copy, Module module, MethodBase? method, Body body, HashSet<int> statements, List<ProbeKind> kinds)
{
    private const int RoomForProbes = 3;
    private const Relation Unequal = Relation.Less | Relation.Greater;

    /// <summary>By what follows the first letter of an instruction, or by an operator's name.</summary>
    private static readonly Dictionary<string, Relation> Relations = new()
    {
        ["eq"] = Relation.Equal, ["op_Equality"] = Relation.Equal,
        ["ne"] = Unequal, ["op_Inequality"] = Unequal,
        ["lt"] = Relation.Less, ["op_LessThan"] = Relation.Less,
        ["gt"] = Relation.Greater, ["op_GreaterThan"] = Relation.Greater,
        ["le"] = Relation.Less | Relation.Equal, ["op_LessThanOrEqual"] = Relation.Less | Relation.Equal,
        ["ge"] = Relation.Greater | Relation.Equal, ["op_GreaterThanOrEqual"] = Relation.Greater | Relation.Equal,
    };

    /// <summary>What a mutant has in place of each operator.</summary>
    private static readonly Dictionary<string, ILOpCode> Swaps = new()
    {
        ["add"] = ILOpCode.Sub, ["sub"] = ILOpCode.Add, ["mul"] = ILOpCode.Div, ["div"] = ILOpCode.Mul,
        ["rem"] = ILOpCode.Mul, ["and"] = ILOpCode.Or, ["or"] = ILOpCode.And, ["xor"] = ILOpCode.And,
        ["shl"] = ILOpCode.Shr, ["shr"] = ILOpCode.Shl, ["neg"] = ILOpCode.Nop,
    };

    private static readonly Dictionary<string, string> OperatorSwaps = new()
    {
        ["op_Addition"] = "op_Subtraction", ["op_Subtraction"] = "op_Addition", ["op_Multiply"] = "op_Division",
        ["op_Division"] = "op_Multiply", ["op_Modulus"] = "op_Multiply", ["Min"] = "Max", ["Max"] = "Min",
    };

    private static readonly Dictionary<Type, MethodInfo> Comparers = typeof(Probes).GetMethods()
        .Where(probe => probe.Name == nameof(Probes.Compare))
        .ToDictionary(probe => probe.GetParameters()[0].ParameterType);

    private readonly InstructionEncoder il = new(new BlobBuilder(), new ControlFlowBuilder());
    private readonly Dictionary<int, LabelHandle> labels = [];
    private readonly List<Instruction> instructions = body.Instructions;
    private readonly Operands[]? operands = method is null ? null : Operands.In(method, body.Instructions);
    private readonly bool isInitialiser = method is ConstructorInfo { IsStatic: true };

    /// <summary>Before it, a state machine only finds its place.</summary>
    private readonly int firstStatement = statements.Count == 0 ? int.MaxValue : statements.Min();

    /// <summary>Where memory is managed by hand, a mutant would corrupt it.</summary>
    private readonly bool isUnsafe = body.Instructions.Exists(instruction => instruction.Code == OpCodes.Localloc);

    private bool IsPlainSetter => method is { IsSpecialName: true, IsConstructor: false }
        && instructions is [{ Name: "ldarg.0" }, { Name: "ldarg.1" }, { Name: "stfld" }, { Name: "ret" }];

    /// <summary>Returns the offset of the new body.</summary>
    public int WriteTo(MethodBodyStreamEncoder bodies)
    {
        var loops = instructions.SelectMany(jump => jump.Targets.Where(target => target <= jump.Offset)).ToHashSet();
        var arms = instructions.Where(jump => jump.Code == OpCodes.Switch).SelectMany(jump => jump.Targets).ToHashSet();
        if (isInitialiser)
        {
            Call(typeof(Probes), nameof(Probes.EnterInitialiser));
        }
        foreach (var (index, instruction) in instructions.Select((instruction, index) => (index, instruction)))
        {
            il.MarkLabel(Label(instruction.Offset));
            if (statements.Contains(instruction.Offset))
            {
                Probe(nameof(Probes.Hit), IsPlainSetter ? ProbeKind.Store : ProbeKind.Statement);
            }
            else if (statements.Count > 0 && arms.Contains(instruction.Offset))
            {
                Probe(nameof(Probes.Hit), ProbeKind.Arm);
            }
            else if (index == 0 || loops.Contains(instruction.Offset))
            {
                Call(typeof(Probes), nameof(Probes.Step));
            }
            Rewrite(index, instruction, operands?[index] ?? default);
        }
        il.MarkLabel(Label(instructions[^1].End));
        body.Block.ExceptionRegions.ToList().ForEach(AddRegion);
        var attributes = body.Block.LocalVariablesInitialized ? MethodBodyAttributes.InitLocals : default;
        return bodies.AddMethodBody(
            il, body.Block.MaxStack + RoomForProbes, body.Block.LocalSignature, attributes, isUnsafe);
    }

    private void Rewrite(int index, Instruction instruction, Operands taken)
    {
        // Nothing may come between a prefix and its instruction.
        var isPrefixed = index > 0 && instructions[index - 1].Code.OpCodeType == OpCodeType.Prefix;
        var isProbed = instruction.Offset >= firstStatement && !isInitialiser && !IsPlainSetter && !IsPlumbing(index);
        if (isInitialiser && instruction.Code == OpCodes.Ret)
        {
            Call(typeof(Probes), nameof(Probes.LeaveInitialiser));
        }
        if (isPrefixed || !(Simulates(taken.Member, instruction)
            || (isProbed && (Compares(instruction, taken) || Mutates(index, instruction, taken)))))
        {
            Keep(instruction);
        }
    }

    private bool Simulates(MemberInfo? member, Instruction instruction)
    {
        if (member is not MethodBase { DeclaringType: { } owner } || !Layout.IsFramework(owner))
        {
            return false;
        }
        if (instruction.Code == OpCodes.Call && member.Name.Replace("get_", "") is var name
            && typeof(World).GetMethod(owner.Name + name) is { } standIn)
        {
            il.Call(copy.Import(standIn));
            return true;
        }
        var notice = member.Name switch
        {
            // An iterator asks for its thread only to know whether it can be reused.
            "get_CurrentManagedThreadId" when IsCompilers(method) => null,
            "get_NewLine" => null,
            _ when owner == typeof(HashCode) || member.Name == nameof(GetHashCode) =>
                method?.Name.EndsWith(nameof(GetHashCode), StringComparison.Ordinal) == true
                    ? null
                    : nameof(World.Hash),
            _ when owner == typeof(Random) && member is MethodInfo => nameof(World.Draw),
            _ when Framework.HazardOf(member) == Hazard.Varying => nameof(World.Vary),
            "Enter" or "Exit" or "EnterScope" or "Dispose" => null,
            "AsParallel" => nameof(World.Thread),
            _ => owner.Namespace?.StartsWith("System.Threading", StringComparison.Ordinal) == true
                ? nameof(World.Thread)
                : null,
        };
        if (notice is not null)
        {
            Call(typeof(World), notice);
        }
        return false;
    }

    private bool Compares(Instruction instruction, Operands taken)
    {
        var isBranch = instruction.Code.FlowControl == FlowControl.Cond_Branch && instruction.Code != OpCodes.Switch;
        var isTest = isBranch || instruction.Name.Split('.')[0] is "ceq" or "cgt" or "clt";
        var (type, key) = isTest ? (taken.Number, instruction.Name[1..3])
            : instruction.Code == OpCodes.Call ? (taken.Member?.DeclaringType, taken.Member?.Name)
            : default;
        if (type is not null && Comparers.TryGetValue(type, out var comparer)
            && Relations.TryGetValue(key!, out var relation))
        {
            Compare(
                comparer, relation | (instruction.Name.EndsWith(".un") ? Relation.Unordered | Relation.Unsigned : 0));
        }
        else if (isTest)
        {
            Decide(instruction, isBranch);
        }
        else
        {
            return false;
        }
        if (isBranch)
        {
            il.Branch(ILOpCode.Brtrue, Label(instruction.Targets[0]));
        }
        return true;
    }

    private void Compare(MethodInfo comparer, Relation relation)
    {
        var likeLess = relation.HasFlag(Relation.Less) == relation.HasFlag(Relation.Equal);
        il.LoadConstantI4(kinds.Count);
        kinds.AddRange(Probes.IsOrder(relation)
            ? [ProbeKind.Less, likeLess ? ProbeKind.EqualAsLess : ProbeKind.EqualAsGreater, ProbeKind.Greater]
            : [ProbeKind.False, ProbeKind.True]);
        il.LoadConstantI4((int)relation);
        il.Call(copy.Import(comparer));
    }

    /// <summary>Leaves on the stack whether the test holds, whatever the type of its operands.</summary>
    private void Decide(Instruction instruction, bool isBranch)
    {
        if (isBranch)
        {
            Choose(LongForm(instruction), () => il.LoadConstantI4(1), () => il.LoadConstantI4(0));
        }
        else
        {
            Keep(instruction);
        }
        Probe(nameof(Probes.Decide), ProbeKind.False);
        kinds.Add(ProbeKind.True);
    }

    /// <summary>The compiler's own tests: whether a task has finished, and whether a lambda has its delegate.</summary>
    private bool IsPlumbing(int index) =>
        operands is not null && index >= 2
        && (instructions[index - 1].Code == OpCodes.Dup
            ? operands[index - 2].Member is FieldInfo { Name: ['<', ..], IsStatic: true } field
                && field.FieldType.IsSubclassOf(typeof(Delegate))
            : operands[index - 1].Member is { Name: "get_IsCompleted" } awaiter && IsCompilers(awaiter));

    private bool Mutates(int index, Instruction instruction, Operands taken)
    {
        if (operands is null || isUnsafe)
        {
            return false;
        }
        if (instruction.Integer is not null && instruction.Code != OpCodes.Ldc_I8 && IsWritten(index))
        {
            Keep(instruction);
            Probe(nameof(Probes.Constant), ProbeKind.Site);
            return true;
        }
        var name = instruction.Name.Split('.')[0];
        var isNumeric = taken.Number is not null || name is "shl" or "shr" or "neg";
        Action? mutant = name switch
        {
            _ when isNumeric && Swaps.TryGetValue(name, out var swap) => () => il.OpCode(swap),
            "call" when Opposite(taken.Member) is { } opposite => () => il.Call(copy.Import(opposite)),
            _ when CanLeaveOut(name, taken.Member) => () => il.CodeBuilder.WriteBytes((byte)ILOpCode.Pop, taken.Count),
            _ => null,
        };
        if (mutant is not null)
        {
            Probe(nameof(Probes.IsMutated), ProbeKind.Site);
            Choose(ILOpCode.Brtrue, mutant, () => Keep(instruction));
        }
        return mutant is not null;
    }

    /// <summary>Whether a constant is the programmer's, and not an array's size, an index into it or a state.</summary>
    private bool IsWritten(int index) =>
        instructions[index + 1].Name is not ("newarr" or "conv.u" or "conv.i" or "ceq")
        && !(index > 0 && instructions[index - 1].Code == OpCodes.Dup)
        && !IsCompilers(operands![index + 1].Member);

    /// <summary>For `Math.Min`, or an operator of a type such as `decimal`.</summary>
    private static MethodInfo? Opposite(MemberInfo? member) =>
        member is MethodInfo { DeclaringType: { } owner } called
            && (owner == typeof(Math) || Comparers.ContainsKey(owner))
        && OperatorSwaps.TryGetValue(called.Name, out var name)
        && owner.GetMethod(name, [.. called.GetParameters().Select(formal => formal.ParameterType)]) is { } opposite
        && opposite.ReturnType == called.ReturnType
            ? opposite
            : null;

    private static bool CanLeaveOut(string name, MemberInfo? member) => !IsCompilers(member) && (name, member) switch
    {
        ("stfld", _) => true,
        ("call" or "callvirt", MethodInfo callee) =>
            callee.ReturnType == typeof(void) && callee.DeclaringType!.Namespace != "System.Threading",
        _ => false,
    };

    private static bool IsCompilers(MemberInfo? member) =>
        member?.DeclaringType is { } owner
        && (owner.Name.StartsWith('<') || owner.Namespace == typeof(RuntimeHelpers).Namespace);

    private void Choose(ILOpCode branch, Action whenTaken, Action otherwise)
    {
        var (taken, end) = (il.DefineLabel(), il.DefineLabel());
        il.Branch(branch, taken);
        otherwise();
        il.Branch(ILOpCode.Br, end);
        il.MarkLabel(taken);
        whenTaken();
        il.MarkLabel(end);
    }

    private void Probe(string name, ProbeKind kind)
    {
        il.LoadConstantI4(kinds.Count);
        kinds.Add(kind);
        Call(typeof(Probes), name);
    }

    private void Call(Type owner, string name) => il.Call(copy.Import(owner.GetMethod(name)!));

    private void Keep(Instruction instruction)
    {
        if (instruction.Code == OpCodes.Switch)
        {
            var arms = Array.ConvertAll(instruction.Targets, Label);
            Array.ForEach(arms, il.Switch(arms.Length).Branch);
        }
        else if (instruction.Targets is [var target])
        {
            il.Branch(LongForm(instruction), Label(target));
        }
        else if (instruction.Code == OpCodes.Ldstr)
        {
            il.LoadString(copy.Import(module.ResolveString(instruction.Token)));
        }
        else
        {
            il.CodeBuilder.WriteBytes(body.Bytes, instruction.Offset, instruction.End - instruction.Offset);
        }
    }

    private static ILOpCode LongForm(Instruction branch) => ((ILOpCode)branch.Code.Value).GetLongBranch();

    private LabelHandle Label(int offset) =>
        labels.TryGetValue(offset, out var label) ? label : labels[offset] = il.DefineLabel();

    private void AddRegion(ExceptionRegion region)
    {
        var flow = il.ControlFlowBuilder!;
        var (start, end) = (Label(region.TryOffset), Label(region.TryOffset + region.TryLength));
        var (handler, last) = (Label(region.HandlerOffset), Label(region.HandlerOffset + region.HandlerLength));
        switch (region.Kind)
        {
            case ExceptionRegionKind.Catch:
                flow.AddCatchRegion(start, end, handler, last, region.CatchType);
                break;
            case ExceptionRegionKind.Filter:
                flow.AddFilterRegion(start, end, handler, last, Label(region.FilterOffset));
                break;
            case ExceptionRegionKind.Finally:
                flow.AddFinallyRegion(start, end, handler, last);
                break;
            default:
                flow.AddFaultRegion(start, end, handler, last);
                break;
        }
    }
}

/// <summary>A method's body, as it was compiled.</summary>
internal sealed class Body
{
    public Body(MethodBodyBlock block)
    {
        (Block, Bytes) = (block, block.GetILBytes()!);
        Instructions = Instruction.AllIn(Bytes);
    }

    public MethodBodyBlock Block { get; }

    public byte[] Bytes { get; }

    public List<Instruction> Instructions { get; }
}
