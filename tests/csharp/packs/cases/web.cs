using System;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Mvc;
using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;

public class Limits { public int PageSize { get; set; } }

public class Service(IMemoryCache cache, IOptions<Limits> limits, ILogger<Service> log)
{
    public void Remember(int id) => cache.Set(id, "a"); // expect impure writes-this
    public string Recall(int id) => cache.Get<string>(id); // expect pure nondeterministic
    public int Page() => limits.Value.PageSize; // expect pure
    public void Resize() => limits.Value.PageSize++; // expect impure writes-this
    public void Logged(int n) => log.LogInformation("Page {N}", n); // expect impure logs no-writes-this
    public void Direct() => log.Log(LogLevel.Debug, 1, "a", null, (s, e) => s); // expect impure logs writes-static
    public void Foreign() => log.Unheard(); // expect unknown
}

public class CountingLogger : ILogger<Service>
{
    static int lines;
    public IDisposable BeginScope<T>(T state) => null;
    public bool IsEnabled(LogLevel level) => true;
    public void Log<T>(LogLevel l, EventId i, T s, Exception e, Func<T, Exception, string> f) => lines++;
}

public class BooksController : ControllerBase
{
    public IActionResult Twice(int n) => n < 0 ? BadRequest() : Ok(n * 2); // expect pure
    public IActionResult Tagged() { Response.Headers["X-Tag"] = "a"; return NoContent(); } // expect impure writes-this
    public static Task Hello(HttpContext context) => context.Response.WriteAsync("hi"); // expect impure io
}
