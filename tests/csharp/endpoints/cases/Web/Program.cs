var app = WebApplication.CreateBuilder(args).Build();
var hits = 0;
Console.WriteLine("Starting");

app.MapGet("/pure", (int x) => x + 1); // endpoint GET /pure pure
app.MapPost("file", () => File.Delete("a")); // endpoint POST /file impure io:file
app.MapPut("/argument", (Counter counter) => { counter.Count++; }); // endpoint PUT /argument impure writes-argument
app.MapPatch("/captured", () => ++hits); // endpoint PATCH /captured impure writes-this
app.MapGet("/hits", () => hits); // endpoint GET /hits pure uses-this
app.MapDelete("/store", (IStore store) => store.Clear()); // endpoint DELETE /store impure io:file
app.MapGet("/unseen", () => Missing.Call()); // endpoint GET /unseen unknown
app.MapGet("/context", async context => await Task.Delay(1)); // endpoint GET /context impure io:wait
app.MapGet("/group", Handlers.Twice);
app.MapGet("/local", Local);
app.MapGet("/library", Console.ReadLine); // endpoint GET /library impure io:console
app.MapGet("/field", Handlers.Open); // endpoint GET /field unknown
app.MapMethods("/verbs", ["get", HttpMethods.Head], () => 1); // endpoint GET /verbs // endpoint HEAD /verbs
app.MapMethods("/some", args, () => 1); // endpoint {?} /some
app.Map("/any", () => 1); // endpoint ANY /any
app.Map("/branch", branch => branch.UseRouting());
app.MapFallback(() => 1); // endpoint ANY /{*path:nonfile}
app.MapGet(handler: () => 1, pattern: "/named"); // endpoint GET /named
app.MapGet($"/{Paths.Items}/{{id}}/" + nameof(Paths), () => 1); // endpoint GET /api/items/{id}/Paths
app.MapGet($"/a/{args[0]}/b", () => 1); // endpoint GET /a/{?}/b
app.MapGet(Missing.Path, () => 1); // endpoint GET /{?}

var stored = () => DateTime.Now; // endpoint GET /stored pure nondeterministic:clock
app.MapGet("/stored", stored);

var v1 = app.MapGroup("/v1/").WithTags("one").RequireAuthorization();
v1.MapGroup("users").MapGet("/", () => 1); // endpoint GET /v1/users
v1.MapStatus();
app.MapStatus();
v1.Secured().MapGet("me", () => 1); // endpoint GET /v1/secure/me
v1.MapGet(() => 1, "wrapped"); // endpoint GET /v1/wrapped pure
v1.MapGet(() => Console.Beep()); // endpoint GET /v1 impure
v1.FromAPackage().MapGroup("far").MapAway();
const int Version = 2;
v1.FromAPackage().MapGroup($"v{Version}").Map("any", () => 1); // endpoint ANY /v1/v2/any
MapTwins(v1, "left");
MapTwins(v1, "right");
foreach (IModule module in new IModule[] { new Module() })
    module.Map(v1);
v1 = v1.MapGroup("deeper");
v1.MapGet("x", () => 1); // endpoint GET /v1/deeper/x

var either = hits > 0 ? "/yes" : "/no";
app.MapGet(either, () => 1); // endpoint GET /yes // endpoint GET /no
foreach (var name in new[] { "p", "q" })
    app.MapGet("/each/" + name, () => 1); // endpoint GET /each/p // endpoint GET /each/q
for (var path = "/grow"; hits < 3; path += "/more")
    app.MapPut(path, () => 1); // endpoint PUT /{?}

app.UseEndpoints(endpoints => endpoints.MapGet("/old", () => 1)); // endpoint GET /old
app.MapControllerRoute("blog", "blog/{*slug}", new { controller = "Blog", action = "Article" });
app.MapAreaControllerRoute("admin", "Admin", "manage/{controller}/{action}");
app.MapDefaultControllerRoute();

#if NET10_0
app.MapGet("/new", () => 1); // endpoint GET /new
#endif
app.MapGet("/varies", () => // endpoint GET /varies impure io:console
{
#if NET9_0
    Console.Beep();
#endif
});

static int Local() => 1; // endpoint GET /local pure

void MapTwins(RouteGroupBuilder group, string side) =>
    group.MapGet(side, () => 1); // endpoint GET /v1/left // endpoint GET /v1/right
