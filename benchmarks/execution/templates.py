"""The C# from which methods are assembled, a line a construct. `World.cs` declares what it uses.

    $x  the value at hand, a variable      $T  its type
    $f  a fresh value of that type         $o  an unrelated value of that type, holding old state
    $c  a container                        $v  the variable to declare for the result
    $t, $u  names not used before          $body  statements

Whatever depends on `flag` does its work when the flag is set, so no path through a method's
conditions is infeasible.
"""

from msgspec import Struct

PARAMETERS = (
    "Node a, Node b, ICounter counter, ref Cell cell, in Cell view, ref Node slot, bool flag"
)


class Subject(Struct, frozen=True):
    """A type whose values are written to."""

    type: str
    fresh: str
    static: str
    old: tuple[str, ...]
    """Values that existed before the call."""
    writes: tuple[str, ...]
    """Each changes the object, however often it has run before."""
    harmless: tuple[str, ...]
    is_struct: bool = False


class Carrier(Struct, frozen=True):
    """A generic type that holds a value."""

    type: str
    filled: tuple[str, ...]
    loads: tuple[str, ...]
    stores: tuple[str, ...] = ()
    is_struct: bool = False


NODE = Subject(
    "Node",
    fresh="new Node()",
    static="World.Shared",
    old=("a", "b.Next", "own", "own.Next.Next", "cell.Node", "view.Node", "slot", "World.Fixed"),
    writes=(
        "$x.Value++;",
        "$x.Value += 3;",
        "$x.Next = new Node();",
        "$x.Size++;",
        "$x.Weight -= 1;",
        "_ = $x.Ticket;",
        "_ = $x is { Ticket: > 0 };",
        '_ = $$"{$x.Ticket}";',
        "$x.Location++;",
        "$x[1]++;",
        "$x.Numbers[0]++;",
        "$x.List.Add(1);",
        "$x.Cell.Count++;",
        "$x.Cell.Bump();",
        "$x.Cell.Restart();",
        "$x.Cell.Depth.Deepen();",
        "$x?.Bump();",
        "$x?.Value += 1;",
        "$x.Bumped().Bumped();",
        "_ = $x + 1;",
        "_ = (int)$x;",
        "($x.Value, _) = ($x.Value + 1, 0);",
        "Library.Increment(ref $x.Cell.Depth.Level);",
        "Library.Give($x.Value + 1, out $x.Value);",
        "Library.BumpInPlace(ref $x.Cell);",
        "ref var $t = ref $x.Cell; $t.Bump();",
        "var $t = 0; ref var $u = ref $t; $u = ref $x.Value; $u++;",
        "var $t = 0; Library.Pick(flag, ref $x.Value, ref $t)++;",
        "new Span<int>(ref $x.Value)[0]++;",
        "Action $t = $x.Bump; $t();",
        "Visitor $t = flag ? new Bumper() : new Idler(); $t.Visit($x);",
        "Library.Accept($x, new Delegator());",
        "_ = new Box<Node>($x) { Item = { Value = $x.Value + 1 } };",
        "_ = new Box<Node>($x) { Item = { List = { 4 } } };",
        "System.Threading.Interlocked.Increment(ref $x.Value);",
    ),
    harmless=(
        "_ = $x.Value + $x.Next.Weight + $x[0];",
        "_ = Library.Sum($x, 3);",
        "$x.Copy().Bump();",
        "new Node($x).Bump();",
        "var $t = new Node(); $t.Next = $x; $t.Value = $x.Value;",
        "var $t = $x.Cell; $t.Bump(); $t.Depth.Deepen();",
        "var ($t, $u) = $x; $t++; $u = new Node();",
        "((ICounter)$x.Cell).Bump();",
        "Library.BumpCopy($x.Cell);",
        "Library.BumpView($x.Cell);",
        "Library.Accept($x, new Idler());",
        "Action $t = $x.Cell.Bump; $t();",
        "Action $t = () => $x.Value++;",
    ),
)

SUBJECTS = (
    NODE,
    Subject(
        "int[]",
        fresh="new[] { 1, 2, 3 }",
        static="World.Table",
        old=("a.Numbers", "own.Next.Numbers", "view.Node.Numbers"),
        writes=(
            "$x[0]++;",
            "$x[^1] += 2;",
            "Library.Head($x)++;",
            "Array.Fill($x, $x[0] + 7);",
            "Array.Copy(new[] { $x[0] + 1 }, $x, 1);",
            "Span<int> $t = $x; $t[1]++;",
            "$x.AsSpan(1).Fill($x[1] + 1);",
            "$x.AsSpan()[1..][0]++;",
            "$x.AsMemory().Span[0]++;",
            "foreach (ref var $t in $x.AsSpan()) $t++;",
            "Library.BumpThroughStack($x);",
            "((IList<int>)$x)[0]++;",
        ),
        harmless=(
            "_ = $x.Sum();",
            "$x[1..][0]++;",
            "((int[])$x.Clone())[0]++;",
            "Array.Sort($x.ToArray());",
            "int[] $t = [.. $x]; $t[0]++;",
            "Library.BumpOnStack($x);",
        ),
    ),
    Subject(
        "List<int>",
        fresh="new List<int> { 1, 2, 3 }",
        static="World.Log",
        old=("b.List", "own.List", "slot.Next.List"),
        writes=(
            "$x.Add(4);",
            "$x[0]++;",
            "$x.Insert(0, 9);",
            "$x.Reverse();",
            "$x.Sort(($t, $u) => $u - $t);",
            "((ICollection<int>)$x).Add(5);",
            "new List<int> { 1 }.ForEach($x.Add);",
            "System.Runtime.InteropServices.CollectionsMarshal.AsSpan($x)[0]++;",
        ),
        harmless=(
            "_ = $x.Contains(2);",
            "new List<int>($x).Add(1);",
            "$x.Where($t => $t > 0).ToList().Clear();",
            "var $t = $x.GetEnumerator(); $t.MoveNext();",
        ),
    ),
    Subject(
        "Dictionary<int, int>",
        fresh="new Dictionary<int, int> { [0] = 1 }",
        static="World.Counts",
        old=(),
        writes=(
            "$x[0]++;",
            "$x.Add($x.Count, 0);",
            "$x.TryGetValue(0, out var $t); $x[0] = $t + 1;",
        ),
        harmless=("$x.TryGetValue(0, out var $t); $t++;", "new Dictionary<int, int>($x).Clear();"),
    ),
    Subject(
        "StringBuilder",
        fresh="new StringBuilder()",
        static="World.Text",
        old=(),
        writes=("$x.Append('a');", '$x.Append("").Append(1);', "$x.Length++;"),
        harmless=("_ = $x.ToString();", "new StringBuilder().Append($x);"),
    ),
    Subject(
        "ICounter",
        fresh="((ICounter)new Cell(World.Shared))",
        static="World.Counter",
        old=("counter", "Counter"),
        writes=("$x.Bump();", "Library.BumpCopy($x);", "Library.Run($x.Bump);"),
        harmless=("_ = $x.Read();", "if ($x is Cell $t) $t.Bump();"),
    ),
    Subject(
        "Cell",
        fresh="new Cell(new Node())",
        static="World.State",
        old=("cell", "view", "state", "frozen", "a.Cell", "World.Frozen"),
        writes=("$x.Node.Value++;", "$x.BumpNode();", "($x with { Count = 1 }).Node.Bump();"),
        harmless=("$x.Count++;", "$x.Restart();", "$x.Depth.Deepen();", "$x.Node = new Node();"),
        is_struct=True,
    ),
)

CARRIERS = (
    Carrier(
        "Box<$T>",
        filled=("new Box<$T>($x)", "new Box<$T>($f) { Content = $x }"),
        loads=("$c.Item", "$c.Content", "$c.Location", "$c.Get()", "((ISource<$T>)$c).Get()"),
        stores=(
            "$c.Item = $x;",
            "$c.Content = $x;",
            "$c.Location = $x;",
            "$c.Set($x);",
            "$c.TakeFrom(new Box<$T>($x));",
            "Library.Give($x, out $c.Item);",
            "Action<$T> $t = $c.Set; $t($x);",
        ),
    ),
    Carrier(
        "$T[]",
        filled=("new[] { $x }", "(($T[])[$x])"),
        loads=("$c[0]", "$c[^1]", "$c.First()", "$c.AsSpan()[0]", "$c[..1][0]", "Library.Head($c)"),
        stores=(
            "$c[0] = $x;",
            "Library.Head($c) = $x;",
            "Array.Fill($c, $x);",
            "new[] { $x }.CopyTo($c, 0);",
            "Span<$T> $t = $c; $t[0] = $x;",
        ),
    ),
    Carrier(
        "List<$T>",
        filled=("new List<$T> { $x }", "Enumerable.Repeat($x, 1).ToList()"),
        loads=("$c[^1]", "$c.Last()", "$c.ToArray()[^1]", "$c.FindLast($t => true)"),
        stores=("$c.Add($x);", "$c[^1] = $x;", "$c.AddRange(Library.Once($x));"),
    ),
    Carrier(
        "Dictionary<int, $T>",
        filled=("new Dictionary<int, $T> { [0] = $x }", "new Dictionary<int, $T> { { 0, $x } }"),
        loads=("$c[0]", "$c.Values.First()", "$c.First().Value", "$c.GetValueOrDefault(0)"),
        stores=("$c[0] = $x;", "$c.Clear(); $c.TryAdd(0, $x);"),
    ),
    Carrier("Stack<$T>", ("new Stack<$T>(new[] { $x })",), ("$c.Peek()",), ("$c.Push($x);",)),
    Carrier(
        "Slot<$T>",
        filled=("new Slot<$T> { Item = $x }",),
        loads=("$c.Item",),
        stores=("$c.Item = $x;", "$c.Set($x);", "$c = $c with { Item = $x };"),
        is_struct=True,
    ),
    Carrier(
        "ValueTuple<$T, int>",
        filled=("($x, 1)", "ValueTuple.Create($x, 1)"),
        loads=("$c.Item1", "($c switch { var ($t, _) => $t })"),
        stores=("$c.Item1 = $x;", "($c.Item1, $c.Item2) = ($x, 2);"),
        is_struct=True,
    ),
    Carrier("Sealed<$T>", ("new Sealed<$T>($x)",), ("$c.Item",), is_struct=True),
    Carrier(
        "Pair<$T>",
        filled=("new Pair<$T>($x, $o)", "(new Pair<$T>($f, $f) with { First = $x })"),
        loads=("$c.First", "($c with { }).First", "($c switch { ({ } $t, _) => $t })"),
    ),
    Carrier(
        "Func<$T>", ("new Func<$T>(() => $x)", "Library.Constant($x)"), ("$c()", "$c.Invoke()")
    ),
    Carrier(
        "IEnumerable<$T>",
        filled=("Library.Once($x)", "Enumerable.Empty<$T>().Append($x)"),
        loads=(
            "$c.Single()",
            "$c.Where($t => true).ToList()[0]",
            "$c.Aggregate($f, ($t, $u) => $u)",
        ),
    ),
    Carrier("ISource<$T>", ("((ISource<$T>)new Forwarder<$T>(new Box<$T>($x)))",), ("$c.Get()",)),
    Carrier("object", ("((object)$x)",), ("(($T)$c)", "($c is $T $t ? $t : $f)")),
)

IDENTITIES = (
    "$x.Same()",
    "Library.Second($o, $x)",
    "Library.Second(second: $x, first: $f)",
    "Library.Last<$T>($f, $x)",
    "Library.Read($x)",
    "Library.Descend($x, 2)",
    "Library.Ping($f, $x, 3)",
    "Library.Apply($x, $t => $t)",
    "(flag ? $x : $f)",
    "(flag switch { false => $f, _ => $x })",
    "new { Held = $x, Other = $o }.Held",
    "(Other: $o, Held: $x).Held",
    "new Lazy<$T>(() => $x).Value",
    "new KeyValuePair<int, $T>(0, $x).Value",
    "new[] { 1 }.Select($t => $x).First()",
    "new[] { $x }.GroupBy($t => 0).SelectMany($u => $u).Last()",
    "(from $t in new[] { $x } let $u = $t orderby 0 select $u).First()",
)
"""Expressions that evaluate to `$x`. Each names it once, so they nest."""

HANDOVERS = (
    "var $v = $x;",
    "var $v = $o; $v = $x;",
    "var $v = $f; if (flag) $v = $x;",
    "$T $t, $v; $v = $t = $x;",
    "Library.Give($x, out var $v);",
    "var $v = $f; Library.Assign(ref $v, $x);",
    "var $t = $x; var $v = $f; Library.Swap(ref $t, ref $v);",
    "var $t = $x; var $v = $f; ($t, $v) = ($v, $t);",
    "var $v = $f; ref var $t = ref $v; $t = $x;",
    "var $v = $f; var $t = $f; Library.Pick(flag, ref $v, ref $t) = $x;",
    "var $v = $f; new Span<$T>(ref $v)[0] = $x;",
    "var $v = $f; Action $t = () => $v = $x; $t();",
    "var $v = $f; void $t($T $u) { $v = $u; } $t($x);",
    "var $t = $f; Func<$T> $u = () => $t; $t = $x; var $v = $u();",
    "var $v = $f; var $t = $f; for (var $u = 0; $u < 2; $u++) { $v = $t; $t = $x; }",
    "var $v = $f; var $t = true; $u: if (!$t) $v = $x; if ($t) { $t = false; goto $u; }",
    "var $v = $f; foreach (var $t in Library.Once($x)) $v = $t;",
    "var $v = $f; new List<$T> { $x }.ForEach($t => $v = $t);",
    "var $v = $f; try { _ = flag; } finally { $v = $x; }",
    "var $v = $x; try { if (flag) throw new Exception(); $v = $f; } catch (Exception) { }",
    "var $v = $x; do { if (flag) break; $v = $f; } while (false);",
    "var $v = $x; _ = flag || ($v = $f) is { };",
    "var $v = new[] { $x } is [var $t] ? $t : $f;",
    "var $v = new Box<$T>($x) is { Item: var $t } ? $t : $f;",
    "var ($v, _) = new Pair<$T>($x, $o);",
    "new Dictionary<int, $T> { [0] = $x }.TryGetValue(0, out var $v);",
    "var $t = new Box<$T>($f); var $v = Library.Relay($t, $t, $x);",
)
"""Statements that leave `$x` in a new variable, `$v`."""

BLOCKS = (
    "if (flag) { $body }",
    "if (!flag) { } else { $body }",
    "for (var $t = 0; $t < 3; $t++) { $body }",
    "switch (flag) { case true: { $body } break; }",
    "try { $body } finally { }",
    "try { } finally { $body }",
    "try { throw new Exception(); } catch (Exception) { $body }",
    "lock (World.Fixed) { $body }",
)

CLOSURES = (
    "void $t() { $body } $t();",
    "void $t(int $u) { if ($u > 0) $t($u - 1); else { $body } } $t(2);",
    "Action $t = () => { $body }; $t();",
    "Action $t = () => { }; $t += delegate { $body }; $t?.Invoke();",
    "Library.Run(() => { $body });",
    "var $t = new Hook(); $t.Set(() => { $body }); $t.Fire();",
    "var $t = new Box<Action>(() => { $body }); $t.Item();",
    "using (new Finally(() => { $body })) { }",
    "IEnumerable<int> $t() { yield return 0; $body } foreach (var $u in $t()) { }",
    "_ = Enumerable.Range(0, 1).Select($t => { $body return $t; }).ToList();",
    "_ = new[] { 1 }.Any($t => { $body return true; });",
)
"""Like `BLOCKS`, these run `$body`, but it cannot use `ref` or `in` parameters."""

DIRECT_WRITES = (
    "total++;",
    "own = a;",
    "state.Bump();",
    "state.Depth.Level++;",
    "cell.Restart();",
    "cell = new Cell(new Node());",
    "slot = new Node();",
    "Library.Swap(ref slot, ref own);",
    "Library.BumpInPlace(ref cell);",
    "Library.BumpAt(new Node(new Node(a)), 2);",
    "var $t = new Node(); $t.Next = $t; $t.Next.Next = b; $t.Next.Bump();",
    "var $t = new Node(new Node(own)); for (var $u = 0; $u < 2; $u++) $t = $t.Next; $t.Bump();",
    "World.Total++;",
    "World.Shared = new Node();",
    "World.State.Depth.Deepen();",
)

DIRECT_HARMLESS = (
    "view.Bump();",
    "frozen.Restart();",
    "frozen.Depth.Deepen();",
    "World.Frozen.Bump();",
    "Library.BumpCopy(cell);",
    "Library.BumpView(in state);",
    "ref readonly var $t = ref cell; $t.Bump();",
    "Cell? $t = cell; $t.Value.Bump();",
    "foreach (var $t in new[] { cell }) $t.Bump();",
    "var $t = new[] { cell }; $t[0].Bump();",
    "Library.BumpAt(new Node(new Node()), 2);",
    "b = a.Next;",
)
"""These look like writes to old state, but reach only a copy or a new object."""
