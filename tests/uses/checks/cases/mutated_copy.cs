using System.Collections.Generic;
using System.Threading;

struct Tally
{
    int count;
    List<int> log;
    public void Bump() => count++;
    public int Next() => ++count;
    public int Peek() => count;
    public void Note() => log.Add(count);
    public readonly void Careless() => Bump(); // expect PUR005 'this' in a readonly member
}

struct Pair { public Tally Left; }

class Copies
{
    readonly Tally frozen;
    readonly Pair pair;
    readonly SpinLock gate;
    readonly List<int>.Enumerator cursor;
    static readonly Tally shared;
    Tally free;
    Tally Property { get; set; }
    ref Tally Reference => ref free;
    ref readonly Tally View => ref free;
    Tally Get() => free;

    Copies()
    {
        frozen.Bump();
        shared.Bump(); // expect PUR005
    }

    void Fires(in Tally given, List<Tally> list, Tally[] array, object box, Tally? maybe, ref bool taken)
    {
        frozen.Bump(); // expect PUR005 Tally.Bump changes only a copy of the readonly field frozen
        var n = frozen.Next(); // expect PUR005
        pair.Left.Bump(); // expect PUR005 the readonly field pair
        gate.Enter(ref taken); // expect PUR005 SpinLock.Enter
        cursor.MoveNext(); // expect PUR005
        given.Bump(); // expect PUR005 given
        Property.Bump(); // expect PUR005 the property Property
        View.Bump(); // expect PUR005
        list[0].Bump(); // expect PUR005 the element
        Get().Bump(); // expect PUR005 what Copies.Get returns
        ((Tally)box).Bump(); // expect PUR005 the boxed value
        maybe.Value.Bump(); // expect PUR005
        maybe?.Bump(); // expect PUR005
        foreach (var each in array) each.Bump(); // expect PUR005 the element in each
    }

    delegate ref readonly Tally Viewer();
    ref readonly Tally Look() => ref free;
    ref readonly Pair Both => ref pair;

    int ReadOnly(System.ReadOnlySpan<Tally> span, Viewer viewer, ref readonly Tally given, bool left)
    {
        var n = Look().Next(); // expect PUR005 what Look refers to, which is 'ref readonly'
        n += View.Next(); // expect PUR005 what View refers to
        n += Both.Left.Next(); // expect PUR005 what Both refers to
        n += span[0].Next(); // expect PUR005 the element
        n += viewer().Next(); // expect PUR005
        n += given.Next(); // expect PUR005
        n += (left ? ref View : ref free).Next(); // expect PUR005
        n += Local().Next(); // expect PUR005
        return n + Look().Peek() + Reference.Next() + (left ? ref Reference : ref free).Next();
        ref readonly Tally Local() => ref free;
    }

    int Silent(ref Tally given, Tally own, Tally[] array, List<int> list, System.Span<Tally> span)
    {
        free.Bump();
        given.Bump();
        own.Bump();
        array[0].Bump();
        span[0].Bump();
        Reference.Bump();
        frozen.Note();
        foreach (ref var each in span) each.Bump();
        foreach (var each in array) { each.Bump(); own = each; }
        return frozen.Peek() + Get().Next() + (list.GetEnumerator().MoveNext() ? 1 : 0);
    }
}
