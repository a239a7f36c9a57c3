using System.Collections.Generic;
using System.Data;
using System.Data.Common;
using Confluent.Kafka;
using Microsoft.AspNetCore.Http;
using Microsoft.Data.SqlClient;
using Microsoft.EntityFrameworkCore;
using Microsoft.Extensions.Options;

public class Item { public int Id { get; set; } public virtual List<Item> Parts { get; set; } }
public class Store : DbContext { public DbSet<Item> Items { get; set; } }

public class Tracking(Store store)
{
    public bool Changed() => store.ChangeTracker.HasChanges(); // expect impure writes-this no-io
    public object Entries() => store.ChangeTracker.Entries(); // expect impure writes-this
    public object State(Item item) => store.Entry(item).State; // expect impure writes-this writes-argument
    public static void Attach(Item item) => new Store().Attach(item); // expect impure writes-argument
    public bool Detects() => store.ChangeTracker.AutoDetectChangesEnabled; // expect pure
    public static int Loaded(Item item) => item.Parts.Count; // expect pure
}

public static class Sharing
{
    public static void Shared(Dictionary<string, string> values) => new ProducerConfig(values).ClientId = "a"; // expect impure writes-argument
    public static void Derived(ClientConfig config) => new ProducerConfig(config).ClientId = "a"; // expect impure writes-argument
    public static object Wrapped(ClientConfig config) => new ProducerConfig(config); // expect pure
    public static object Own() => new ProducerConfig { ClientId = "a" }; // expect pure
    public static void Add(SqlParameter p) => new SqlCommand().Parameters.Add(p); // expect impure writes-argument
    public static void AddBase(DbParameter p) => new SqlCommand().Parameters.Add(p); // expect impure writes-argument
    public static void AddRange(SqlParameter p) => new SqlCommand().Parameters.AddRange(new[] { p }); // expect impure writes-argument
    public static void AddArray(DbParameter p) => new SqlCommand().Parameters.AddRange(new[] { p }); // expect impure writes-argument
    public static void Set(SqlParameter p) => new SqlCommand().Parameters[0] = p; // expect impure writes-argument
    static IDbCommand Command() => new SqlCommand();
    public static void AddListed(IDbDataParameter p) => Command().Parameters.Add(p); // expect impure writes-argument
    public static void InsertListed(object p) => Command().Parameters.Insert(0, p); // expect impure writes-argument
    public static void SetListed(object p) => Command().Parameters[0] = p; // expect impure writes-argument
    public static void AddCast(DbParameter p) { System.Collections.IList list = Command().Parameters; list.Add(p); } // expect impure writes-argument
    public static void AddListedOwn() => Command().Parameters.Add(new SqlParameter("a", 1)); // expect pure
    public static void AddElsewhere(Item item) => ((System.Collections.IList)new List<Item>()).Add(item); // expect pure
    public static void AddOwn(object value) => new SqlCommand().Parameters.Add(new SqlParameter("a", value)); // expect pure
}

public static class Changing
{
    public static int Monitored(IOptionsMonitor<Item> options) => options.CurrentValue.Id; // expect pure deterministic=impure
    public static int Fixed(IOptions<Item> options) => options.Value.Id; // expect pure deterministic=pure
    public static bool Aborted(HttpContext context) => context.RequestAborted.IsCancellationRequested; // expect pure deterministic=impure
}

public class Listed(IDbCommand command)
{
    public void Add(IDbDataParameter p) => command.Parameters.Add(p); // expect impure writes-this writes-argument
    public void Remove(object p) => command.Parameters.Remove(p); // expect impure writes-this writes-argument
    public bool Has(IDbDataParameter p) => command.Parameters.Contains(p); // expect pure
}

public class Collected(IDataParameterCollection parameters, System.Collections.IList list)
{
    public void Add(object p) => parameters.Add(p); // expect impure writes-this writes-argument
    public void Set(object p) => parameters[0] = p; // expect impure writes-this writes-argument
    public void AddToList(DbParameter p) => list.Add(p); // expect impure writes-this writes-argument
    public void AddOther(Item item) => list.Add(item); // expect impure writes-this no-writes-argument
}
