/*
members = ["App.*"]
forbid = ["io", "nondeterministic"]
forbid-calls = ["Lib.IClock.Set", "Lib.Tools.*"]
through = [
    "Lib.IClock", "Lib.IFiles.Read", "Lib.SystemDice", "IUnwritten", "App.IIds", "Lib.Tools.Retry",
    "Acme.Feed", "MediatR.ISender", "Hangfire.*",
]
require-proof = true
*/
using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;
using Acme;
using Lib;
using MediatR;

namespace Lib
{
    public interface ITime { DateTime Today { get; } }
    public interface IClock : ITime { DateTime Now { get; } void Set(); }
    public class SystemClock : IClock
    {
        public DateTime Now => DateTime.Now;
        public DateTime Today => DateTime.Today;
        public void Set() { }
    }
    public class FixedClock : IClock { public DateTime Now => default; public DateTime Today => default; public void Set() { } }
    public interface IFiles { string Read(); void Delete(); }
    public class Files : IFiles { public string Read() => File.ReadAllText("a"); public void Delete() => File.Delete("a"); }
    public interface IDice { int Roll(); }
    public class SystemDice : IDice { public int Roll() => Random.Shared.Next(); }
    public interface IUnwritten { int Get(); }

    public static class Tools
    {
        public static void Retry(Action action) { Thread.Sleep(1); action(); }
        public static void Other() { }
    }
    public static class Outside
    {
        public static DateTime Ask(IClock clock) { Console.Title.ToString(); return clock.Now; }
        public static DateTime Pass(IClock clock) => clock.Now;
    }

    public record Ping : IRequest<int>;
    public class Pong : IRequestHandler<Ping, int>
    {
        public async Task<int> Handle(Ping ping, CancellationToken token) { File.Delete("a"); return 1; }
    }
}

namespace App
{
    public interface IIds { Guid Next(); }
    class Ids : IIds
    {
        public Guid Next() => Make();
        Guid Make() => Guid.NewGuid();
        internal void Print() => Console.Beep(); // expect io:console
    }

    class C
    {
        DateTime ByInterface(IClock c) => c.Now;
        DateTime Inherited(IClock c) => c.Today;
        DateTime ByBaseInterface(ITime t) => t.Today; // expect nondeterministic:clock
        DateTime Deep(IClock c) => Outside.Pass(c);
        DateTime ResolvedByCaller() => Outside.Pass(new SystemClock());
        DateTime Beside(IClock c) => Outside.Ask(c); // expect io:console
        DateTime GoesRound(SystemClock c) => c.Now; // expect nondeterministic:clock
        DateTime Both() { IClock c = new SystemClock(); var first = c.Now;
            return new SystemClock().Now; } // expect nondeterministic:clock
        string ByMember(IFiles f) => f.Read();
        void OtherMember(IFiles f) => f.Delete(); // expect io:file
        int ByImplementation(IDice d) => d.Roll();
        int WithoutImplementation(IUnwritten u) => u.Get();
        void Unbound(Feed feed) => feed.Fetch();
        async Task Awaited(Feed feed) => await feed.Fetch();
        void Unproven(Mail mail) => mail.Fetch(); // expect may break
        Task Mediated(ISender sender) => sender.Send(new Ping());

        Guid ImplementedInside(IIds ids) => ids.Next();
        Guid GoesRoundInside(Ids ids) => ids.Next(); // expect nondeterministic:random

        // The more exact of a gate and a forbidden call holds.
        void Banned(IClock c) => c.Set(); // expect calls IClock.Set
        void BannedFamily() => Tools.Other(); // expect calls Tools.Other

        void OwnLambda() => Tools.Retry(() =>
            File.Delete("a")); // expect io:file
    }
}
