using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Routing;

public static class Status
{
    public static void MapStatus(this IEndpointRouteBuilder routes) =>
        routes.MapGet("status", () => 1); // endpoint GET /v1/status // endpoint GET /status
}

[Route("api/[controller]")]
public abstract class CrudController<T> : ControllerBase
{
    [HttpGet("{id}")] public int Find(int id) => id; // endpoint GET /api/Pets/{id} pure // endpoint GET /zoo/{id}
    [HttpDelete] public virtual void Clear() { } // endpoint DELETE /zoo
    [NonAction] public virtual void Hidden() { }
}

public class LibraryController : Controller
{
    public int List() => 1; // endpoint ANY /Library/List/{id?}
}
