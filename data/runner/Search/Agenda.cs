namespace Purity.Runner;

/// <summary>The members that the search calls: the selected ones, and those that make what they need.</summary>
internal sealed class Agenda(Restraints restraints)
{
    private readonly Dictionary<string, Entry> byId = [];
    private readonly Dictionary<Type, List<Callable>> byReceiver = [];
    private readonly List<Callable> waiting = [];
    private readonly HashSet<Type> needed = [typeof(object), typeof(ValueType)];
    private readonly List<Type> wanted = [];

    public List<Entry> Entries { get; } = [];

    public Entry? this[string id] => byId.GetValueOrDefault(id);

    /// <summary>The members of a variable of this type, for each type of object that one has held.</summary>
    public List<Callable> MembersOf(Type declared) => byReceiver.GetValueOrDefault(declared, []);

    /// <summary>The receivers of selected members are needed, though no parameter may ask for one.</summary>
    public void Start()
    {
        var selected = Briefing.Current.Members.Where(member => member.Value.HasFlag(Traits.Selected))
            .Select(member => member.Key.Split('(')[0][2..]).Select(name => name[..name.LastIndexOf('.')]).ToHashSet();
        foreach (var type in Catalogue.Named(selected))
        {
            Catalogue.IfLoadable(() =>
                Shapes.Supertypes(type).Where(Subjects.Declare).Append(type).ToList().ForEach(Need));
        }
        Add(Offer.Statics());
    }

    public void Add(IEnumerable<Callable> callables)
    {
        waiting.AddRange(callables);
        for (var count = -1; count != wanted.Count;)
        {
            count = wanted.Count;
            var due = waiting.Where(callable => callable.Is(Traits.Selected) || Supplies(callable)).ToList();
            waiting.RemoveAll(due.ToHashSet().Contains);
            due.FindAll(restraints.Allow).ForEach(Enter);
        }
    }

    private bool Supplies(Callable callable) =>
        callable.Result is { } result
            && wanted.Exists(type => type.IsAssignableFrom(result) || Layout.IsInstance(result, type));

    private void Enter(Callable callable)
    {
        if (!byId.TryGetValue(callable.Id, out var entry))
        {
            Entries.Add(byId[callable.Id] = entry = new(callable));
        }
        entry.Callables.Add(callable);
        if (callable.Declared is { } declared)
        {
            (byReceiver.TryGetValue(declared, out var members) ? members : byReceiver[declared] = []).Add(callable);
        }
        Array.ForEach(callable.Slots, slot => Need(slot.Type));
    }

    private void Need(Type type)
    {
        if (!Scalars.Include(type) && needed.Add(type))
        {
            wanted.Add(type);
            Catalogue.IfLoadable(() =>
            {
                waiting.AddRange(type.ContainsGenericParameters ? [] : Offer.Makers(type));
                var results = Stub.MethodsOf(type) is null || !Subjects.Declare(type)
                    ? []
                    : Stub.Answered(type).Select(Stub.ResultOf);
                // A type's arguments can be ever larger, but those of the framework's types are all written out.
                var parts = Layout.IsFramework(type) ? type.GenericTypeArguments : [];
                results.Where(result => result is { IsGenericType: false } || Layout.IsFramework(result!))
                    .Concat(parts).Append(type.GetElementType()).OfType<Type>().ToList().ForEach(Need);
            });
        }
    }
}
