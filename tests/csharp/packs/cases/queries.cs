using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.EntityFrameworkCore;
using Microsoft.EntityFrameworkCore.Diagnostics;
using Microsoft.EntityFrameworkCore.Metadata.Builders;
using Microsoft.EntityFrameworkCore.Migrations;

public class Author { public string Name { get; set; } public List<Book> Books { get; set; } }
public class Book { public int Reads { get; set; } public Author Author { get; set; } public bool Touch() => ++Reads > 0; }
public class Noisy : IComparable<Noisy> { public int CompareTo(Noisy other) { Console.Beep(); return 0; } }
public class Holder { public IQueryable<Book> Query { get; set; } }
public interface IShelf { DbSet<Book> Books { get; } }

public class Shelf(DbContextOptions<Shelf> options) : DbContext(options), IShelf
{
    public static int Saves;
    public DbSet<Book> Books { get; set; }
    public DbSet<Author> Authors => Set<Author>(); // expect pure
    public override int SaveChanges(bool accept) { Saves++; return base.SaveChanges(accept); } // expect impure io:database
    protected override void OnModelCreating(ModelBuilder model) { base.OnModelCreating(model); Console.Beep(); model.Entity<Book>().HasKey(b => b.Reads); } // expect impure writes-argument
}

public class Stamps : SaveChangesInterceptor
{
    public override InterceptionResult<int> SavingChanges(DbContextEventData data, InterceptionResult<int> result) // expect impure writes-argument
    {
        foreach (var entry in data.Context.ChangeTracker.Entries<Book>()) entry.Entity.Reads = DateTime.UtcNow.Day;
        return base.SavingChanges(data, result);
    }
}

public class Mapping : IEntityTypeConfiguration<Book>
{
    public void Configure(EntityTypeBuilder<Book> book) => book.HasOne(b => b.Author).WithMany().OnDelete(DeleteBehavior.Cascade); // expect impure writes-argument no-io
}

public partial class First : Migration
{
    protected override void Up(MigrationBuilder steps) => steps.AddColumn<int>(name: "Reads", table: "Books"); // expect impure writes-argument no-io
    protected override void Down(MigrationBuilder steps) { } // expect pure
}

public static class Operators
{
    public static IQueryable<T> WhereIf<T>(this IQueryable<T> q, bool on, Expression<Func<T, bool>> test) => on ? q.Where(test) : q; // expect pure
    public static int Total(this IQueryable<Book> q) => q.Sum(b => b.Reads); // expect conditional conditions=q
    public static List<T> Page<T>(IQueryable<T> q) => q.Skip(1).Take(2).ToList(); // expect conditional conditions=q
    public static int Touched(IQueryable<Book> q) => q.Count(b => b.Touch()); // expect conditional conditions=q
    public static int Walk<T>(T items) where T : IEnumerable<Book> => items.Count(); // expect pure
    public static int Loop<T>(T q) where T : IQueryable<Book> { var n = 0; foreach (var b in q) n++; return n; } // expect conditional
    public static int Passed(IQueryable<Book> q) => Walk(q); // expect conditional conditions=q
    public static int Many(List<IQueryable<Book>> all) { IEnumerable<IEnumerable<Book>> plain = all; return plain.First().Count(); } // expect conditional conditions=all
    public static Task<int> Later(IQueryable<Book> q) => q.CountAsync(); // expect impure io:database
}

public class Database(Shelf db, IShelf shelf, IDbContextFactory<Shelf> factory)
{
    public IQueryable<Book> Built() => db.Books.Include(b => b.Author).ThenInclude(a => a.Books).Where(b => b.Touch()).AsSplitQuery(); // expect pure
    public IQueryable<Book> Plain() => db.Books; // expect pure
    public IQueryable<Book> Again() => Plain().AsQueryable().Concat(db.Books); // expect pure
    public object Joined() => from b in db.Books join a in db.Authors on b.Author equals a orderby a.Name select new { a, b }; // expect pure
    public IQueryable<Book> Raw(int n) => db.Books.FromSql($"select {n}"); // expect pure
    public string Sql() => Built().ToQueryString(); // expect pure
    public int Runs() => Built().Count(); // expect impure io:database no-writes-this
    public Book Syntax() => (from b in shelf.Books where b.Reads > 0 select b).First(); // expect impure io:database
    public int Extension() => db.Books.WhereIf(true, b => b.Reads > 0).Total(); // expect impure io:database
    public object Helper() => Operators.Page(db.Authors); // expect impure io:database
    public int Generic() => Operators.Walk(db.Books); // expect impure io:database
    public int Constrained() => Operators.Loop(db.Books); // expect impure io:database
    public IEnumerable<Book> Sequence() => Plain(); // expect impure io:database
    public object Enumerable() => db.Books.AsEnumerable().Where(b => b.Reads > 0); // expect impure io:database
    public string Names() => string.Join(",", db.Authors.Select(a => a.Name)); // expect impure io:database
    public Book[] Spread() => [.. Plain()]; // expect impure io:database
    public object Copied() => new List<Book>(db.Books); // expect impure io:database
    public int Boxed() { object o = Plain(); return ((IEnumerable<Book>)o).Count(); } // expect impure io:database
    public int Captured() { var q = Plain(); Func<int> count = () => q.Count(); return count(); } // expect impure io:database
    public async Task Streamed() { await foreach (var b in db.Books) { } } // expect impure io:database
    public async Task StreamedQuery() { await foreach (var b in Plain().AsAsyncEnumerable()) { } } // expect impure io:database
    public object Unknown() => db.Books.Mystery().Where(b => b.Reads > 0).ToList(); // expect impure io:database
    public object UnknownLocal() { var q = Plain().Mystery(); return q.ToListAsync(); } // expect impure io:database
    public void UnknownLoop() { foreach (var b in Plain().Mystery()) { } } // expect impure io:database
    public IQueryable<Book> UnknownBuilt() => Plain().Mystery(); // expect unknown no-io
    public int UnknownHelper() => UnknownBuilt().Count(); // expect impure io:database
    public int Scalar() => db.Database.SqlQuery<int>($"select 1").Single(); // expect impure io:database
    public Task Update() => db.Books.ExecuteUpdateAsync(s => s.SetProperty(b => b.Reads, 0)); // expect impure io:database
    public void Load(Author a) => db.Entry(a).Collection(x => x.Books).Load(); // expect impure io:database
    public int Made() { using var own = factory.CreateDbContext(); return own.Books.Count(); } // expect impure io:database no-io:other
    public async Task Discarded() { await using var own = await factory.CreateDbContextAsync(); own.Books.Add(new Book()); } // expect pure
    public void Track(Book b) => db.Add(b); // expect impure writes-this no-io no-writes-static
    public void Mark(Book b) => db.Entry(b).State = EntityState.Modified; // expect impure writes-this no-io
    public void CastBack(Book b) => ((DbSet<Book>)Plain()).Add(b); // expect not-pure
    public int Local() => db.Books.Local.Count; // expect impure writes-this no-io
    public int Covariant() { Func<DbSet<Book>> table = () => db.Books; Func<IEnumerable<Book>> all = table; return all().Count(); } // expect impure io:database
    public object Unseen() => db.Books.Where(b => Gone.Test(b)).OrderBy(b => b.Reads); // expect pure
    public object EitherOverload() => db.Books.Where(Gone.Filter); // expect unknown no-io
    public object EitherRuns() => db.Books.Where(Gone.Filter).ToList(); // expect impure io:database
    public int Chosen(int n) => (n switch { 0 => db.Books, _ => db.Books.Take(1) }).Count(); // expect impure io:database
    public int Held() => new Holder { Query = db.Books }.Query.Count(); // expect impure io:database
    public void Save() => db.SaveChanges(); // expect impure io:database writes-static nondeterministic:clock no-io:console
}

public class Memory(IQueryable<Book> stored, Expression<Func<Book, bool>> filter)
{
    static IQueryable<Book> shared;
    public int Count(List<Book> books) => books.AsQueryable().WhereIf(true, b => b.Reads > 0).Total(); // expect pure
    public object Built(List<Book> books) => books.AsQueryable().Where(b => b.Touch()); // expect pure
    public int Runs(List<Book> books) => books.AsQueryable().Where(b => b.Touch()).Count(); // expect impure writes-argument no-io
    public int Handed(List<Book> books) => Operators.Touched(books.AsQueryable()); // expect impure writes-argument no-io
    public int Own() => Operators.Touched(new[] { new Book() }.AsQueryable()); // expect pure
    public void Element(Book[] books) => books.AsQueryable().First().Reads++; // expect impure writes-argument
    public static void Projected(Book b) => new[] { 1 }.AsQueryable().Select(n => b).ToList()[0].Reads++; // expect impure writes-argument
    public static void Grouped(Book b) => new[] { b }.AsQueryable().GroupBy(x => x.Reads).First().First().Reads++; // expect impure writes-argument
    public static int Flattened(Author a) => new[] { a }.AsQueryable().SelectMany(x => x.Books).Count(b => b.Touch()); // expect impure writes-argument
    public object Sorted(Noisy[] all) => all.AsQueryable().OrderBy(n => n).ToList(); // expect impure io:console
    public object SortedLater(Noisy[] all) => all.AsQueryable().OrderBy(n => n); // expect pure
    public int Given(Book[] books, Expression<Func<Book, bool>> test) => books.AsQueryable().Count(test); // expect conditional conditions=test
    public int Kept(Book[] books) => books.AsQueryable().Count(filter); // expect unknown
    public int Field() => stored.Count(); // expect unknown no-io
    public int Walked() { var n = 0; foreach (var b in stored) n++; return n; } // expect unknown
    public object Static() => shared.ToList(); // expect unknown
    public int Either(Book[] books, IQueryable<Book> q) => (q ?? books.AsQueryable()).Count(); // expect conditional conditions=q
    public object Provider(Book[] books) => books.AsQueryable().Provider.Execute(null); // expect unknown
}

public class Page { public IQueryable<int> Rows { get; set; } public Page Next { get; set; } }
public class Loud { public int Volume { get { Console.Beep(); return 1; } } }

public class Serialised(Shelf shelf, DbSet<Loud> loud)
{
    static string Json(IQueryable<int> q) => System.Text.Json.JsonSerializer.Serialize(q); // expect conditional conditions=q
    public string Table() => System.Text.Json.JsonSerializer.Serialize(shelf.Books); // expect impure io:database
    public string Built() => System.Text.Json.JsonSerializer.Serialize(shelf.Books.Select(b => b.Reads)); // expect impure io:database
    public string Anonymous() => System.Text.Json.JsonSerializer.Serialize(new { rows = shelf.Books.Where(b => b.Reads > 0) }); // expect impure io:database
    public string Nested() => System.Text.Json.JsonSerializer.Serialize(new[] { new Page { Next = new Page { Rows = shelf.Books.Select(b => b.Reads) } } }); // expect impure io:database
    public string Getters() => System.Text.Json.JsonSerializer.Serialize(loud); // expect impure io:database io:console
    public string Passed() => Json(shelf.Books.Select(b => b.Reads)); // expect impure io:database
    public string InMemory(int[] numbers) => Json(numbers.AsQueryable()); // expect pure
    public string Stored(Holder holder) => System.Text.Json.JsonSerializer.Serialize(holder); // expect not-pure
}
