// Valid C# whose IDs and call targets are easy to get wrong. Roslyn supplies the expected answers.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using static System.Math;
using Pairs = System.Collections.Generic.Dictionary<string, int>;

namespace Hard.Ids
{
    public interface IMap<K, V> { V this[K key] { get; } event Action Changed; void Put<X>(K key, X value); }

    public class Outer<T> : IMap<string, List<T>>, IEnumerable<T>
    {
        static Outer() { }
        public Outer() : this(0) { }
        Outer(int size) { }
        ~Outer() { }

        public class Inner<U> { public void Mix<V>(T t, U u, V[] v, Outer<V>.Inner<T> swapped) { } }

        public void Arrays(int[,] grid, int[][,] jagged, params T[] rest) { }
        public void References(ref int a, out T b, in long c, ref readonly byte d) { b = default; }
        public void Sugar(int? a, string? b, (int X, T Y) c, dynamic d, nint e, Pairs f) { }
        public void LongTuple((int, int, int, int, int, int, int, string) items) { }
        public unsafe void Pointers(int* a, void** b) { }
        public int Size { get => 0; init { } }
        public int Automatic { get; set; }
        public int Backed { get => field; set => field = Abs(value); }
        public T this[int row, string column] => default;
        [System.Runtime.CompilerServices.IndexerName("Item")]
        public T this[long index] { set { } }

        List<T> IMap<string, List<T>>.this[string key] => new();
        event Action IMap<string, List<T>>.Changed { add { } remove { } }
        void IMap<string, List<T>>.Put<X>(string key, X value) { }
        IEnumerator<T> IEnumerable<T>.GetEnumerator() { yield break; }
        IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();
    }

    public struct Money
    {
        public static Money operator +(Money a, Money b) => a;
        public static Money operator checked +(Money a, Money b) => a;
        public static Money operator -(Money a) => a;
        public static Money operator >>>(Money a, int b) => a;
        public void operator *=(int factor) { }
        public static implicit operator Money(int cents) => new();
        public static explicit operator long?(Money money) => null;
        [System.Runtime.CompilerServices.IndexerName("Digit")]
        public int this[int place] => 0;
    }

    public partial record Point(int X, int Y) { public partial int Norm(); }
    public partial record Point { public partial int Norm() => Max(X, Y); }
}

namespace Hard.Calls
{
    using Ids;

    public enum Colour { Red }
    public class Animal { public virtual void Feed(int grams) { } public void Call(string name) { } }
    public class Dog : Animal
    {
        public override void Feed(int grams) => base.Feed(grams);
        public void Feed(double grams) { }
        public void Call(object name) { }
    }
    public class Cat : Animal { public override void Feed(int grams) { } }

    public static class Extensions
    {
        public static void Visit<T>(this IEnumerable<T> items) { }
        public static void Visit(this string text) { }
        public static void Call(this Animal animal, int times) { }
        public static R Pipe<T, R>(this T value, Func<T, R> next) => next(value);
    }

    public class Overloads
    {
        static void Number(int x) { }
        static void Number(uint x) { }
        static void Number(long x) { }
        static void Number(double x) { }
        static void Number(object x) { }
        static void Text(string x) { }
        static void Text(object x) { }
        static void Rest(int a) { }
        static void Rest(int a, int b = 0, string c = "") { }
        static void Rest(params long[] all) { }
        static void Generic<T>(T x) { }
        static void Generic<T>(List<T> x) { }
        static void Generic(int x) { }
        static void Run(Action work) { }
        static void Run(Func<int> work) { }
        static void Run(Func<Task> work) { }
        static void Take(Money money) { }
        static void Take(string text) { }
        static void Pass(int x) { }
        static void Pass(ref int x) { }
        static void Items(ReadOnlySpan<int> items) { }
        static void Items(IEnumerable<int> items) { }

        void Widening(byte b) => Number(b);
        void Literal() => Number(3000000000);
        void Promotion(uint u, int i) => Number(u + i);
        void Boxing(Colour colour) => Number(colour);
        void Lifted(int? i) => Number(i + 1);
        void Null() => Text(null);
        void NoDefaultsNeeded() => Rest(1);
        void Named() => Rest(c: "", a: 1);
        void Expanded() => Rest(1, 2, 3);
        void NotGeneric() => Generic(1);
        void ExactGeneric(short s) => Generic(s);
        void MoreSpecific() => Generic(new List<int>());
        void Returns() => Run(() => 1);
        void ReturnsNothing() => Run(() => { });
        void Awaits() => Run(async () => await Task.Delay(1));
        void Converted() => Take(5);
        void ByReference(int i) => Pass(ref i);
        void Collection() => Items([1, 2]);
        void ArrayAsSpan(int[] items) => Items(items);
        void DerivedTypeFirst(Dog dog) { dog.Feed(1); dog.Call(""); }
        void Override(Cat cat) => cat.Feed(1);
        void Inapplicable(Cat cat) => cat.Call(2);
        void Extension(int[] items) { items.Visit(); "".Visit(); }
        void Constrained<T>(T pet) where T : Animal, IComparable<T> { pet.Feed(pet.CompareTo(pet)); }
        void ColourColour(Colour Colour) => Colour.HasFlag(Colour.Red).ToString();
    }

    public class Inference
    {
        double Sum(List<Point> points) => points.Sum(p => p.X * 0.5);
        string Chain(Pairs pairs) => pairs.Where(p => p.Value > 0).Select((p, i) => p.Key.Substring(i)).First().Trim();
        int Groups(string[] words) => words.GroupBy(w => w.Length).ToDictionary(g => g.Key, g => g.ToList())[0].IndexOf("");
        int MethodGroup(string[] words) => words.Select(int.Parse).Max();
        string Piped() => 1.Pipe(i => i / 2f).Pipe(f => Round(f)).ToString("F");
        void Out(Dictionary<int, StringBuilder> map) { if (map.TryGetValue(0, out var text)) text.Append('c'); }
        void Tuple(List<(string Name, Cat Cat)> cats) { foreach (var (name, cat) in cats) cat.Call(name.ToUpperInvariant()); }
        void Pattern(object o) { if (o is Cat { } cat) cat?.Feed(0); }
        async Task<string> Awaited(Task<DateTime> when) => (await when.ConfigureAwait(false)).AddDays(1).ToString("O");
        object Query(string[] words) => from w in words let n = w.Trim() select n.IndexOf('a');
        object Anonymous(int[] items) => items.Select(i => new { Text = i.ToString() }).Select(a => a.Text.PadLeft(2));
        List<Point> TargetTyped() => new(4) { new(1, 2) };
        int Slice(string text) => text.AsSpan()[1..].IndexOf('a');

        string NoTargets<T>(Func<int> supplier) where T : new()
        {
            int Local() => Sign(supplier());
            _ = new T();
            _ = new Func<int>(Local).Invoke() + Local();
            return nameof(supplier);
        }
    }
}
