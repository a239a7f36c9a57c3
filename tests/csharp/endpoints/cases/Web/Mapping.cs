public class Counter { public int Count; }
public interface IStore { void Clear(); }
public class Store : IStore { public void Clear() => File.Delete("a"); }
public interface IModule { void Map(IEndpointRouteBuilder routes); }

public static class Paths
{
    public const string Api = "api";
    public const string Items = $"{Api}/items";
}

public class Module : IModule
{
    public void Map(IEndpointRouteBuilder routes) => routes.MapGet("module", Read);

    int Read() => 1; // endpoint GET /v1/module pure
}

public static class Handlers
{
    public static Func<int> Open;

    public static int Twice(int x) => 2 * x; // endpoint GET /group pure

    public static RouteGroupBuilder Secured(this RouteGroupBuilder group) => group.MapGroup("secure");

    public static void MapGet(this IEndpointRouteBuilder routes, Delegate handler, string pattern = "") =>
        routes.MapGet(pattern, handler);

    public static void MapAway(this IEndpointRouteBuilder routes) =>
        routes.MapGet("away", () => 1); // endpoint GET /v1/far/away

    public static void GivenNothing(IEndpointRouteBuilder routes, RouteGroupBuilder group)
    {
        routes.MapGet("root", () => 1); // endpoint GET /root
        group.MapGet("{id}", () => 1); // endpoint GET /{?}/{id}
    }

    public static void Recursive(WebApplication app, string path)
    {
        app.MapGet(path + "/leaf", () => 1); // endpoint GET /{?}/leaf
        Recursive(app, path + "/more");
    }
}
