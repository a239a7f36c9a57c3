namespace Purity.Runner;

/// <summary>What has come of calling one member, on any receiver and with any type arguments.</summary>
internal sealed class Entry(Callable first)
{
    public List<Callable> Callables { get; } = [];

    /// <summary>The constants of the code that it has run.</summary>
    public Lore Code { get; } = new();

    /// <summary>Those that the user's tests pass to members of its name.</summary>
    public Lore Examples { get; } = Briefing.Current.Literals
        .GetValueOrDefault(first.Form == Form.Constructor ? first.Member.DeclaringType!.Name : first.Member.Name, [])
        .Aggregate(new Lore(), (lore, literal) => lore.Add(literal));

    /// <summary>The work spent on it since it last ran new code.</summary>
    public long Fruitless { get; set; }

    public bool WasCalled { get; private set; }

    public bool HasReturned { get; private set; }

    public bool HasVaried { get; set; }

    /// <summary>The type of an argument that could not be made for its last call.</summary>
    public Type? Lacking { get; set; }

    /// <summary>What it has thrown. A complaint of null says least about why it never returns.</summary>
    public Type? Thrown { get; private set; }

    public void Learn(Trial trial)
    {
        WasCalled = true;
        HasReturned |= trial.Failure is null && trial.Flaw == Flaw.None;
        HasVaried |= trial.Flaw == Flaw.Varies;
        if (trial.Failure is { } error && (Thrown is null || error is not ArgumentNullException))
        {
            Thrown = error.GetType();
        }
    }
}
