using Microsoft.AspNetCore.Mvc;
using Microsoft.AspNetCore.Mvc.Filters;

[ApiController, Route(Paths.Items)]
public class ItemsController : ControllerBase, IDisposable
{
    [HttpGet] public int All() => 1; // endpoint GET /api/items pure
    [HttpGet("{id:int}", Name = "One")] public int One(int id) => id; // endpoint GET /api/items/{id:int}
    [HttpPost(Name = "Add")] public void Add() => Console.Beep(); // endpoint POST /api/items impure io:console
    [HttpPut("/top"), HttpPatch("~/tilde")] public void Top() { } // endpoint PUT /top // endpoint PATCH /tilde
    [HttpGet, HttpHead, Route("r")] public void Routed() { } // endpoint GET /api/items/r // endpoint HEAD /api/items/r
    [HttpDelete, HttpPost("p")] public void Split() { } // endpoint DELETE /api/items // endpoint POST /api/items/p
    [AcceptVerbs("get", "PUT", Route = "v")] public void Verbs() { } // endpoint GET /api/items/v // endpoint PUT /api/items/v
    [Route("[action]/[[x]]")] public void LoadAsync() { } // endpoint ANY /api/items/Load/[x]
    [HttpGet("[Action]"), ActionName("other")] public void Renamed() { } // endpoint GET /api/items/other
    [HttpGet(Missing.Path + "/x")] public void Partly() { } // endpoint GET /api/items/{?}/x
    [HttpGet(template: $"{nameof(Named)}/{{id}}")] public void Named() { } // endpoint GET /api/items/Named/{id}
    [NonAction] public void Not() { }
    public static void Static() { }
    public void Generic<T>() { }
    protected void Protected() { }
    public int Property => 1;
    public void Dispose() { }
    public override string ToString() => "";
}

public class PetsController : CrudController<int>
{
    public override void Clear() { } // endpoint DELETE /api/Pets
    public override void Hidden() { }
}

[Route("zoo")]
public class Animals : CrudController<int> { }

[Area("Shop"), Route("[area]/a"), Route("b")]
public class TwiceController : Controller
{
    [HttpGet] public void Get() { } // endpoint GET /Shop/a // endpoint GET /b
    [HttpGet("/once")] public void Once() { } // endpoint GET /once
    public override void OnActionExecuting(ActionExecutingContext context) { }
}

public class HomeController : Controller
{
    public void Index() { } // endpoint ANY /Home/Index/{id?}
    [HttpPost] public void SaveAsync() { } // endpoint POST /Home/Save/{id?}
}

public class BlogController
{
    public void Article() { } // endpoint ANY /blog/{*slug} // endpoint ANY /Blog/Article/{id?}
}

[Area("Admin"), Controller]
public class Users
{
    public void List() { } // endpoint ANY /manage/Users/List
}

public class VersionedAttribute(string name) : RouteAttribute("v1/" + name);

[Versioned("custom")]
public class CustomController : ControllerBase
{
    [HttpGet("x")] public void Get() { } // endpoint GET /{?}/x
}

[NonController] public class OffController : Controller { public void Get() { } }
public class StillOffController : OffController { public void Post() { } }
internal class InternalController : Controller { public void Get() { } }
public class OpenController<T> : Controller { public void Get() { } }
public class Outer { public class NestedController : Controller { public void Get() { } } }
