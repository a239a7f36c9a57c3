using Microsoft.AspNetCore.Mvc;
using Microsoft.EntityFrameworkCore;

public class Row { public int Id { get; set; } }
public class Db : DbContext { public DbSet<Row> Rows { get; set; } }

public static class Queries
{
    static IQueryable<Row> Positive(Db db) => db.Rows.Where(row => row.Id > 0);
    static object Hidden(Db db) => Positive(db);
    static object Plain(Db db) { object unused = db.Rows; return new Row(); }

    public static void Map(WebApplication app)
    {
        app.MapGet("/q/set", (Db db) => db.Rows); // endpoint GET /q/set impure io:database
        app.MapGet("/q/built", (Db db) => Positive(db)); // endpoint GET /q/built impure io:database
        app.MapGet("/q/group", Positive); // endpoint GET /q/group impure io:database
        app.MapGet("/q/inside", (Db db) => new { rows = Positive(db) }); // endpoint GET /q/inside impure io:database
        app.MapGet("/q/task", (Db db) => Task.FromResult(Positive(db))); // endpoint GET /q/task impure io:database
        app.MapGet("/q/async", async (Db db) => Positive(db)); // endpoint GET /q/async impure io:database
        app.MapGet("/q/ok", (Db db) => Results.Ok(db.Rows)); // endpoint GET /q/ok impure io:database
        app.MapGet("/q/typed", (Db db) => TypedResults.Ok(Positive(db))); // endpoint GET /q/typed impure io:database
        app.MapGet("/q/json", (Db db) => Results.Json(new { db.Rows })); // endpoint GET /q/json impure io:database
        app.MapGet("/q/write", (Db db, HttpResponse response) => response.WriteAsJsonAsync(db.Rows)); // endpoint GET /q/write impure io:database
        app.MapGet("/q/hidden", Hidden); // endpoint GET /q/hidden impure io:database
        app.MapGet("/q/helper", (Db db) => Hidden(db)); // endpoint GET /q/helper impure io:database
        app.MapGet("/q/later", async (Db db) => { await Task.CompletedTask; return Hidden(db); }); // endpoint GET /q/later impure io:database
        app.MapGet("/q/member", (Db db) => new { rows = Hidden(db) }); // endpoint GET /q/member impure io:database
        app.MapGet("/q/plain", Plain); // endpoint GET /q/plain pure
        app.MapGet("/q/echo", (object body) => body); // endpoint GET /q/echo pure
        app.MapGet("/q/memory", () => new[] { 1 }.AsQueryable()); // endpoint GET /q/memory pure
        app.MapGet("/q/unused", (Db db) => { var query = Positive(db); return Results.Ok(1); }); // endpoint GET /q/unused pure
    }
}

[Route("rows/[action]")]
public class RowsController(Db db) : Controller
{
    IQueryable<Row> Helper() => db.Rows;
    [HttpGet] public IQueryable<Row> Bare() => Helper(); // endpoint GET /rows/Bare impure io:database
    [HttpGet] public object Boxed(bool all) => all ? db.Rows : (object)"none"; // endpoint GET /rows/Boxed impure io:database
    [HttpGet] public IActionResult Wrapped() => Ok(db.Rows); // endpoint GET /rows/Wrapped impure io:database
    [HttpGet] public IActionResult Made() => new OkObjectResult(Helper()); // endpoint GET /rows/Made impure io:database
    [HttpGet] public IActionResult Shown() => View(Helper()); // endpoint GET /rows/Shown impure io:database
    [HttpGet] public ActionResult<DbSet<Row>> Converted() => db.Rows; // endpoint GET /rows/Converted impure io:database
    IActionResult Reply(object value) => Ok(value);
    IActionResult Typed<T>(T value) => Ok(value);
    object Envelope() => new { rows = Helper() };
    object Tables() => new { db.Rows };
    [HttpGet] public IActionResult Local() { object o = db.Rows; return Ok(o); } // endpoint GET /rows/Local impure io:database
    [HttpGet] public IActionResult Passed() => Reply(db.Rows); // endpoint GET /rows/Passed impure io:database
    [HttpGet] public IActionResult Generic() => Typed(db.Rows); // endpoint GET /rows/Generic impure io:database
    [HttpGet] public IActionResult Nested() => Ok(Envelope()); // endpoint GET /rows/Nested impure io:database
    [HttpGet] public IActionResult Table() => Ok(Tables()); // endpoint GET /rows/Table impure io:database
    readonly object kept = db.Rows, row = new Row();
    [HttpGet] public IActionResult Kept() => Ok(kept); // endpoint GET /rows/Kept impure io:database
    [HttpGet] public IActionResult KeptRow() => Ok(row); // endpoint GET /rows/KeptRow pure
    [HttpGet] public IActionResult Other() { object o = new Row(); return Reply(o); } // endpoint GET /rows/Other pure
    [HttpGet] public IActionResult InMemory() { object o = new[] { 1 }.AsQueryable(); return Ok(o); } // endpoint GET /rows/InMemory pure
    [HttpGet] public IActionResult Unused() { Helper(); return Ok(1); } // endpoint GET /rows/Unused pure
}
