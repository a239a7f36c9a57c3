public static class Branches
{
    public static void Configure(IApplicationBuilder app, string setting)
    {
        app.Map("/admin", admin =>
        {
            admin.UseRouting().UseEndpoints(e => e.MapGet("/x", () => 1)); // endpoint GET /admin/x pure
            admin.Map(new PathString("/deep"), deep => deep.UseEndpoints(e => e.MapGet("/y", () => 1))); // endpoint GET /admin/deep/y
            admin.MapWhen(_ => true, when => when.UseEndpoints(e => e.MapGet("/when", () => 1))); // endpoint GET /admin/when
            Shared(admin);
        });
        app.Map("/named", Shared);
        app.Map(setting, branch => branch.UseEndpoints(e => e.MapGet("/z", () => 1))); // endpoint GET /{?}/z
        app.UseEndpoints(e => e.MapGet("/outside", () => 1)); // endpoint GET /outside
    }

    public static void OnApplication(WebApplication app) =>
        app.Map("/web", a => { a.UseRouting(); a.UseEndpoints(e => e.MapGet("/x", () => 1)); }); // endpoint GET /web/x

    static void Shared(IApplicationBuilder app) =>
        app.UseEndpoints(e => e.MapGet("/s", () => 1)); // endpoint GET /admin/s // endpoint GET /named/s
}
