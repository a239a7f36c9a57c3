/*
members = ["Shop.Domain.*"]
except = ["Shop.Domain.Legacy"]
forbid = ["io", "nondeterministic:clock", "writes-static"]
*/
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.EntityFrameworkCore;
using Shop.Data;

namespace Shop.Data
{
    public interface IStore { void Save(); }
    public class Memory : IStore { public void Save() { } }
    public class Disk : IStore { public void Save() => File.Delete("a"); }
    public class Row { public int Id; }
    public class Db : DbContext { public DbSet<Row> Rows { get; set; } }

    public static class Outside
    {
        public static int Count;
        public static void Far() => Near();
        public static void Near() => File.Delete("a");
        public static void Both() { Near(); Console.WriteLine(); }
        public static void Back() => Domain.Order.Deepest();
        public static void Use(IStore store) => store.Save();
        public static void Blind() => Missing.Library.Go();
        public static void Loop(int n) { if (n > 0) Loop(n - 1); else Near(); }
    }
}

namespace Shop.Domain
{
    // A finding stands where the chain leaves the contract's code, and callers have none.
    public class Order
    {
        public static void Outer() => Inner();
        static void Inner() => Deepest();
        public static void Deepest() => Outside.Far(); // expect Outside.Near calls File.Delete
        void ComesBack() => Outside.Back();
        void Recurses() => Outside.Loop(3); // expect io:file
        void TwoKinds() => Outside.Both(); // expect io:file // expect io:console
        void Excepted() => Legacy.Print(); // expect io:console
        Guid Allowed() => Guid.NewGuid();

        // Each call site is a cause, so that ignoring one hides no other.
        void Twice(IStore a, IStore b)
        {
            Outside.Near(); // expect io:file
            Outside.Near(); // expect io:file
            a.Save(); // expect or name Shop.Data.IStore under through
            b.Save(); // expect Disk.Save calls File.Delete
        }

        void Queries(Db db)
        {
            db.Rows.ToListAsync(); // expect io:database
            db.Rows.Count(); // expect io:database
            db.Rows.Any(); // expect io:database
        }

        void KnowsTheTarget() { IStore store = new Memory(); store.Save(); Outside.Use(new Memory()); }
        void KnowsItThoughImpure() { Console.Beep(); // expect io:console
            Outside.Use(new Memory()); }
        void PicksTheTarget() => Outside.Use(new Disk()); // expect io:file
        static void UsesAny(IStore store) => store.Save(); // expect io:file
        void PicksForOwnMember() => UsesAny(new Disk());
        void Writes() => Outside.Count++; // expect writes-static

        // Its lambdas are the contract's code, whether or not they are seen to run.
        object Query(List<int> xs) => xs.Select(x =>
            DateTime.Now); // expect nondeterministic:clock
        Func<DateTime> Returned() => () => DateTime.UtcNow; // expect nondeterministic:clock
        Action Group() => Outside.Near; // expect io:file
        void HandedToUnseen() => Missing.Library.Run( // expect note Missing.Library.Run
            () => Outside.Near()); // expect io:file

        void Blind() { Outside.Blind(); // expect note depends on Missing.Library.Go
            Outside.Blind(); }
        void Conditional(Action given) => given();
        void Disposes(Stream given) => given.Dispose(); // expect io:other
        void DisposesByCall(Stream given) => Disposes(given);
    }

    public class Stamped
    {
        public DateTime Made { get; } = DateTime.Now; // expect nondeterministic:clock
        static readonly string Text = File.ReadAllText("a"); // expect io:file
        static int start = 1;
    }

    public record Point(int X, string Name);
    public interface IRule { bool Holds(); }
    public static class Legacy { public static void Print() => Console.WriteLine(); }
}
