using System.Collections.Generic;
using System.Data;
using System.Threading.Tasks;
using Amazon.S3;
using Amazon.S3.Model;
using Dapper;
using Newtonsoft.Json;

public class Book { public int Id { get; set; } public List<Book> Sequels { get; set; } }
public class Counted { int reads; public int Reads => reads++; }
public class Box { public Counted[] Items { get; set; } }
public class Audited { static int made; public int Id { get => 0; set => made++; } }
public class Noisy { public Noisy() => System.Console.Beep(); }
[JsonConverter(typeof(Book))] public class Converted { }

public class Store(IDbConnection sql, IAmazonS3 s3)
{
    public Book First(int id) => sql.QueryFirst<Book>("select", new { id }); // expect impure io
    public async Task<int> Id() => (await sql.QuerySingleAsync<Book>("select")).Id; // expect impure io
    public void Joined() => sql.Query<Book, Book, Book>("select", (a, b) => a); // expect impure io
    public static object Parameters() { var p = new DynamicParameters(); p.Add("a", 1); return p; } // expect pure
    public static void Extend(DynamicParameters p) => p.Add("a", 1); // expect impure writes-argument

    public string Json(Book b) => JsonConvert.SerializeObject(b, Formatting.Indented); // expect pure
    public string Anonymous(int n) => JsonConvert.SerializeObject(new { n }); // expect pure
    public string Getter(Box b) => JsonConvert.SerializeObject(b); // expect impure writes-argument
    public string Anything(object o) => JsonConvert.SerializeObject(o); // expect unknown
    public string Custom(Converted c) => JsonConvert.SerializeObject(c); // expect unknown
    public Book Read(string json) => JsonConvert.DeserializeObject<Book>(json); // expect pure
    public object Setter(string json) => JsonConvert.DeserializeObject<List<Audited>>(json); // expect impure writes-static
    public object Made(string json) => JsonConvert.DeserializeObject<Noisy>(json); // expect impure io
    public void Fill(string json, Book b) => JsonConvert.PopulateObject(json, b); // expect impure writes-argument

    public Task Upload() => s3.PutObjectAsync(new PutObjectRequest { Key = "a" }); // expect impure io
    public object Config() => s3.Config; // expect unknown
}
