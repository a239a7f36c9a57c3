public class FakeController : Microsoft.AspNetCore.Mvc.ControllerBase
{
    public int Get() => 1;

    static void Map(WebApplication app)
    {
        app.MapGet("/fake", () => 1);
        app.MapGroup("/test").MapStatus();
    }
}
