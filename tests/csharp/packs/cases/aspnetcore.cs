using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Claims;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Authorization;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Components;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.HttpResults;
using Microsoft.AspNetCore.Identity;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Routing;
using Microsoft.AspNetCore.SignalR;
using Microsoft.AspNetCore.WebUtilities;
using Microsoft.Extensions.Caching.Distributed;
using Microsoft.Extensions.Caching.Memory;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Localization;
using Microsoft.Extensions.Logging;
using Microsoft.JSInterop;

public class Limits { public int PageSize { get; set; } }
public class Loud { static int sets; public int Size { get => 0; set => sets++; } }
public class Counted { static int reads; public int Id => reads++; }

public static class Setup
{
    static int hits;
    public static void Register(IServiceCollection services) => services.AddScoped<Limits>().AddSingleton(_ => new Limits { PageSize = hits++ }); // expect impure writes-argument no-writes-static
    public static void AtOnce() => new ServiceCollection().AddLogging(_ => hits++); // expect impure writes-static
    public static IServiceCollection Own() => new ServiceCollection().AddScoped<Limits>(); // expect pure
    public static void Others(IServiceCollection services) => services.AddSomethingUnheardOf(); // expect impure writes-argument
    public static void Map(IEndpointRouteBuilder app) => app.MapGet("/", () => hits++).WithName("a"); // expect impure writes-argument no-writes-static
    public static void Use(IApplicationBuilder app) => app.Use((context, next) => { hits++; return next(context); }); // expect impure writes-argument no-writes-static
    public static void Branch(IApplicationBuilder app) => app.Map("/a", _ => hits++); // expect impure writes-static
    public static Limits Resolve(IServiceProvider services) => services.GetRequiredService<Limits>(); // expect unknown
    public static void Resize(IServiceProvider services) => services.GetRequiredService<Limits>().PageSize++; // expect impure writes-argument
    public static bool Local(IHostEnvironment environment) => environment.IsDevelopment(); // expect pure
}

public class Settings(IConfiguration configuration)
{
    public string Name() => configuration["Name"] ?? configuration.GetConnectionString("a"); // expect pure
    public int Size() => configuration.GetSection("a").GetValue<int>("Size"); // expect pure
    public int Fallback() => configuration.GetValue("Size", 3); // expect pure
    public Limits Bound() => configuration.GetSection("a").Get<Limits>(); // expect pure
    public Loud Noisy() => configuration.Get<Loud>(); // expect impure writes-static
    public void Fill(Limits limits) => configuration.Bind(limits); // expect impure writes-argument
    public void Rename() => configuration.GetSection("a")["Name"] = "b"; // expect impure writes-this
}

public class Caches(IMemoryCache local, IDistributedCache shared)
{
    public void Edit() => local.Get<List<int>>("a").Add(1); // expect impure writes-this
    public void EditFound() { if (local.TryGetValue("a", out List<int> found)) found.Add(1); } // expect not-pure
    public Task<string> Far() => shared.GetStringAsync("a"); // expect impure io:network
}

public static class Requests
{
    public static Results<Ok<int>, NotFound> Find(int id) => id > 0 ? TypedResults.Ok(id) : TypedResults.NotFound(); // expect pure
    public static IResult Refuse() => Results.Problem("no", statusCode: StatusCodes.Status403Forbidden); // expect pure
    public static IResult Amended(ProblemDetails problem) => Results.BadRequest(problem); // expect impure writes-argument
    public static IResult Made() => Results.BadRequest(new ProblemDetails { Title = "no" }); // expect pure
    public static IResult Hidden(object value) => Results.BadRequest(value); // expect unknown
    public static IResult Shown(Limits limits) => Results.Ok(new { limits, more = true }); // expect pure
    public static string Agent(HttpRequest request) => request.Headers.UserAgent.ToString() + request.Query["a"]; // expect pure
    public static bool IsApi(HttpRequest request) => request.Path.StartsWithSegments("/api") && HttpMethods.IsGet(request.Method); // expect pure
    public static string Field(HttpRequest request) => request.Form["a"]; // expect impure io:network
    public static void Cookie(HttpContext context) => context.Response.Cookies.Append("a", "b"); // expect impure writes-argument
    public static void Tag(HttpContext context) => context.Response.GetTypedHeaders().ContentLength = 1; // expect impure writes-argument
    public static void Item(HttpContext context) => context.Items["a"] = 1; // expect impure writes-argument
    public static string User(IHttpContextAccessor accessor) => accessor.HttpContext.User.FindFirstValue("sub"); // expect pure reads-static
    public static CookieOptions Options() => new() { HttpOnly = true, Path = "/" }; // expect pure
    public static string Link(string url) => QueryHelpers.AddQueryString(url, "a", "b"); // expect pure
}

public class PagesController : Controller
{
    public IActionResult Index() => ModelState.IsValid ? View() : RedirectToAction("Home", new { id = 1 }); // expect pure
    public IActionResult Show(Limits limits) => View(limits); // expect impure writes-this
    public IActionResult Away(Counted values) => RedirectToAction("Home", values); // expect impure writes-static
    public IActionResult Refuse() { ModelState.AddModelError("a", "b"); return BadRequest(ModelState); } // expect impure writes-this
    public string Address() => Url.Action("Home"); // expect pure
    public object Message() => TempData["a"]; // expect not-pure
}

public class Account : IdentityUser { }

public abstract class CountingStore : IUserLoginStore<Account>
{
    static int finds;
    public Task<Account> FindByIdAsync(string id, CancellationToken token) { finds++; return null; }
}

public class Accounts(UserManager<Account> users, ClaimsPrincipal principal)
{
    public Task<Account> Find(string id) => users.FindByIdAsync(id); // expect impure io:database writes-static no-writes-argument
    public Task Add(Account account) => users.CreateAsync(account, "a"); // expect impure io:database writes-argument
    public string Id() => users.GetUserId(principal); // expect pure
    public string Mail(Account account) => account.Email; // expect pure
}

public class FileLocalizer : IStringLocalizer
{
    public LocalizedString this[string name] => new(name, System.IO.File.ReadAllText(name));
    public LocalizedString this[string name, params object[] arguments] => this[name];
    public IEnumerable<LocalizedString> GetAllStrings(bool includeParentCultures) => [];
    public static string Greet(IStringLocalizer texts) => texts.GetString("a"); // expect impure io
}

public class Adult : AuthorizationHandler<IAuthorizationRequirement>
{
    protected override Task HandleRequirementAsync(AuthorizationHandlerContext context, IAuthorizationRequirement requirement) { context.Succeed(requirement); return Task.CompletedTask; } // expect impure writes-argument
}

public class Chat : Hub
{
    public Task Say(string text) => Clients.Group("a").SendAsync("said", text); // expect impure io:network
    public string Who() => Context.ConnectionId; // expect pure
}

public class Counter(NavigationManager navigation, IJSRuntime script) : ComponentBase
{
    static int starts;
    [Parameter] public EventCallback<int> Changed { get; set; }
    protected override void OnInitialized() => starts++;
    public void Redraw() => StateHasChanged(); // expect impure io:ui no-writes-static
    public Task Later() => InvokeAsync(StateHasChanged); // expect impure io:ui
    public Task Tell() => Changed.InvokeAsync(1); // expect impure raises-event
    public void Leave() => navigation.NavigateTo("/"); // expect impure io:ui no-raises-event
    public string Here() => navigation.ToBaseRelativePath(navigation.Uri); // expect pure
    public ValueTask Alert() => script.InvokeVoidAsync("alert"); // expect impure io:ui
}
