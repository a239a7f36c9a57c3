using System;
using System.Linq;
using System.Threading.Tasks;

public class Book { public int Id { get; set; } public string Title { get; set; } }

namespace Ado
{
    using Microsoft.Data.SqlClient;
    using Microsoft.Data.Sqlite;
    using MySqlConnector;
    using Npgsql;
    using Oracle.ManagedDataAccess.Client;

    public class Commands(NpgsqlDataSource source)
    {
        public static object Prepared(int id) { var c = new SqlCommand("select"); c.Parameters.AddWithValue("id", id); return c; } // expect pure
        public static void Extend(SqlCommand c) => c.Parameters.AddWithValue("id", 1); // expect impure writes-argument no-io
        public static void Assign(SqlCommand c) => c.Parameters.Add("id", System.Data.SqlDbType.Int).Value = 1; // expect impure writes-argument
        public static int Run(SqlConnection c) => new SqlCommand("delete", c).ExecuteNonQuery(); // expect impure io:database
        public async Task<bool> Read() => (await source.CreateCommand("select").ExecuteReaderAsync()).Read(); // expect impure io:database
        public static void Open() { using var c = new SqliteConnection("a"); c.Open(); } // expect impure io:database
        public static string Title(MySqlDataReader row) => row.GetString(0); // expect pure
        public static object Scalar(OracleConnection c) => c.CreateCommand().ExecuteScalar(); // expect impure io:database
    }
}

namespace Six
{
    using System.Data.Entity;

    public class Shelf : DbContext
    {
        public DbSet<Book> Books { get; set; }
        public IQueryable<Book> Built() => Books.AsNoTracking().Include(b => b.Title); // expect pure
        public int Count() => Built().Count(); // expect impure io:database
        public void Track(Book b) => Books.Add(b); // expect impure writes-this no-io
        public void Mark(Book b) => Entry(b).State = EntityState.Modified; // expect impure writes-this
        public void Save() => SaveChanges(); // expect impure io:database
    }
}

namespace Documents
{
    using MongoDB.Driver;

    public class Store(IMongoCollection<Book> books)
    {
        public object Filter(int id) => Builders<Book>.Filter.Eq(b => b.Id, id); // expect pure
        public object Built() => books.Find(b => b.Id > 0).Limit(2); // expect pure
        public Task Found() => books.Find(b => b.Id > 0).SortBy(b => b.Id).ToListAsync(); // expect impure io:database
        public object Linq() => books.AsQueryable().Where(b => b.Id > 0).ToList(); // expect impure io:database
        public Task Insert(Book b) => books.InsertOneAsync(b); // expect impure io:database
    }
}

namespace Cosmos
{
    using Microsoft.Azure.Cosmos;
    using Microsoft.Azure.Cosmos.Linq;

    public class Store(CosmosClient client)
    {
        public FeedIterator<Book> Feed() => client.GetContainer("a", "b").GetItemLinqQueryable<Book>().ToFeedIterator(); // expect pure
        public Task Next() => Feed().ReadNextAsync(); // expect impure io:database
    }
}

namespace Sessions
{
    public class Store(Marten.IDocumentSession marten, NHibernate.ISession session, LiteDB.ILiteDatabase lite, Nest.IElasticClient search)
    {
        public void Keep(Book b) => marten.Store(b); // expect impure writes-this no-io
        public object Documents() => marten.Query<Book>().ToList(); // expect impure io:database
        public object Entities() => session.Query<Book>().First(); // expect impure io:database
        public object Hql() => session.CreateQuery("from Book").SetMaxResults(1).List<Book>(); // expect impure io:database
        public object Lite() => lite.GetCollection<Book>().FindById(1); // expect impure io:database
        public Task Index() => search.Indices.CreateAsync("books"); // expect impure io:database
    }
}

namespace Tables
{
    using LinqToDB;

    public class Store(LinqToDB.Data.DataConnection db)
    {
        public object Built() => db.GetTable<Book>().Where(b => b.Id > 0); // expect pure
        public void Rename() => db.GetTable<Book>().Where(b => b.Id > 0).Set(b => b.Title, "").Update(); // expect impure io:database
    }
}

namespace Specified
{
    using Ardalis.Specification;

    public class ById : Specification<Book>
    {
        public ById(int id) => Query.Where(b => b.Id == id).Include(b => b.Title); // expect pure
    }

    public interface IRepository<T> : IRepositoryBase<T> where T : class { }
    public class Repository<T> : Ardalis.Specification.EntityFrameworkCore.RepositoryBase<T>, IRepository<T> where T : class { }

    public class Store(IRepositoryBase<Book> books, IRepository<Book> own)
    {
        public Task Add(Book b) => own.AddAsync(b); // expect impure io:database
        public Task<Book> Find(int id) => books.FirstOrDefaultAsync(new ById(id)); // expect impure io:database
    }
}
