namespace Cases.Caches
{
    using EasyCaching.Core;

    class C
    {
        bool Has(CacheValue<int> cached) => cached.HasValue; // expect pure
        void Drop(IEasyCachingProvider p) => p.Remove("a"); // expect impure writes-argument
    }
}

namespace Cases.Search
{
    using Nest;

    class C
    {
        object Ping(IElasticClient c) => c.Ping(); // expect impure io:database
    }
}

namespace Cases.Firestore
{
    using Google.Cloud.Firestore;

    class C
    {
        object Place(FirestoreDb db) => db.Collection("a").Document("b"); // expect pure
        object Delete(FirestoreDb db) => db.Collection("a").Document("b").DeleteAsync(); // expect impure io:database
    }
}

namespace Cases.Lite
{
    using LiteDB;

    class C
    {
        string Name(ILiteCollection<string> c) => c.Name; // expect pure
        object Find(ILiteDatabase db) => db.GetCollection<string>("a").FindById(1); // expect impure io:database
    }
}

namespace Cases.Documents
{
    using Marten;

    class C
    {
        object Query(IQuerySession s) => s.Query<string>(); // expect pure
        object Load(IQuerySession s) => s.Load<string>(1); // expect impure io:database
        void Store(IDocumentSession s) => s.Store("a"); // expect impure writes-argument
    }
}

namespace Cases.Sessions
{
    using NHibernate;

    class C
    {
        bool IsOpen(ISession s) => s.IsOpen; // expect pure
        object Get(ISession s) => s.Get<string>(1); // expect impure io:database
    }
}

namespace Cases.Embedded
{
    using System.Data.SQLite;

    class C
    {
        object Command() => new SQLiteCommand("a"); // expect pure
        object Read(SQLiteCommand c) => c.ExecuteReader(); // expect impure io:database
    }
}
