/*
members = ["App.*"]
forbid-calls = [
    "System.Threading.Tasks.Task.Run",
    "System.Math.Abs(System.Double)",
    "System.String.Empty",
    "System.IO.Stream.Flush",
    "System.Text.StringBuilder.#ctor",
    "IEnumerable<T>.GetEnumerator",
    "System.Threading.Monitor",
    "System.Predicate.Invoke",
    "Lib.Order.set_Status",
    "Lib.Order.Total",
    "Lib.IMailer",
    "Lib.SqlStore",
    "App.Old",
    "*.Purge*",
    "Acme.Billing.Charge",
    "Acme.Client.Send",
    "Acme.Tax.Rate",
    "Hangfire.BackgroundJob.Enqueue",
    "Task.ConfigureAwait(false)",
]
[declare]
"Acme.Tax.*" = []
*/
using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Acme;
using Lib;

namespace Lib
{
    public class Order { public int Status { get; set; } public int Total { get; set; } }
    public interface IMailer { void Send(); }
    public class Mailer : IMailer { public void Send() { } public void Other() { } }
    public interface IStore { void Save(); }
    public class SqlStore : IStore { public void Save() => Open(); void Open() { } }
    public class Memory : IStore { public void Save() { } }

    public static class Outside
    {
        public static Task Far() => Near();
        static Task Near() => Task.Run(() => { });
        public static int Read(Order order) => order.Total;
        public static void Purge() { }
        public static void Charge() => Billing.Charge();
    }
}

namespace App
{
    class Old { public static void A() => B(); static void B() { } }

    class C
    {
        Task WithoutEffects() => Task.Run(() => 1); // expect C.WithoutEffects calls Task.Run
        Task Deep() => Outside.Far(); // expect Outside.Near calls Task.Run
        Func<Action, Task> Group() => Task.Run; // expect calls Task.Run
        double Overload(double x) => Math.Abs(x); // expect calls Math.Abs
        int OtherOverload(int x) => Math.Abs(x);
        string Field() => string.Empty; // expect uses String.Empty
        void Override(MemoryStream s) => s.Flush(); // expect Flush
        object Constructor() => new System.Text.StringBuilder(); // expect StringBuilder
        object Inlined(IEnumerable<int> xs) => xs.GetEnumerator(); // expect GetEnumerator

        void Locks(object gate) { lock (gate) { } } // expect calls Monitor.Enter
        bool Invokes(Predicate<int> test) => test(1); // expect calls Predicate.Invoke

        void Setter(Order o) => o.Status = 1; // expect calls Order.set_Status
        int Getter(Order o) => o.Status;
        int DeepProperty(Order o) => Outside.Read(o); // expect Outside.Read calls Order.get_Total

        void Interface(IMailer m) => m.Send(); // expect calls IMailer.Send
        void Implementation(Mailer m) => m.Send(); // expect calls Mailer.Send
        void NotOfTheInterface(Mailer m) => m.Other();
        void Dispatched(IStore s) => s.Save(); // expect calls SqlStore.Save
        void KnowsTheTarget() { IStore s = new Memory(); s.Save(); }
        void PurgeAll() => Outside.Purge(); // expect calls Outside.Purge
        void Inside() => Old.A(); // expect calls Old.A

        void Unbound() => Billing.Charge(); // expect calls Billing.Charge
        void DeepUnbound() => Outside.Charge(); // expect Outside.Charge calls Billing.Charge
        void OnMissingType(Client c) => c.Send(); // expect calls Client.Send
        void OnUnknownType() => Factory.Make() // expect note Factory.Make
            .Send(); // expect note may be of another member
        void Declared() => Tax.Rate(); // expect calls Tax.Rate
        void ByName() => Hangfire.BackgroundJob.Enqueue(null); // expect BackgroundJob.Enqueue

        async Task Leaves(Task t) => await t.ConfigureAwait(false); // expect ConfigureAwait
        async Task MayLeave(Task<int> t, bool b) => await t.ConfigureAwait(b); // expect ConfigureAwait
        async Task Stays(Task t) => await t.ConfigureAwait(true);
    }
}
