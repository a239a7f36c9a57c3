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

    public static void Stored(IApplicationBuilder app, IWebHostBuilder host)
    {
        Action<IApplicationBuilder> branch = b => b.UseEndpoints(e => e.MapGet("/v", () => 1)); // endpoint GET /stored/v // endpoint GET /again/v
        app.Map("/stored", branch);
        app.Map("/again", branch);
        Action<IApplicationBuilder> group = Grouped;
        app.Map("/group", group);
        Action<IApplicationBuilder> local = Local;
        app.Map("/local", local);
        Mount(app, b => b.UseEndpoints(e => e.MapGet("/passed", () => 1))); // endpoint GET /{?}/passed
        Action<IApplicationBuilder> whole = b => b.UseEndpoints(e => e.MapGet("/whole", () => 1)); // endpoint GET /whole
        host.Configure(whole);
        host.Configure(b => b.UseEndpoints(e => e.MapGet("/hosted", () => 1))); // endpoint GET /hosted

        void Local(IApplicationBuilder b) => b.UseEndpoints(e => e.MapGet("/l", () => 1)); // endpoint GET /local/l
    }

    static void Mount(IApplicationBuilder app, Action<IApplicationBuilder> branch) => app.Map("/mounted", branch);

    static void Grouped(IApplicationBuilder app) => app.UseEndpoints(e => e.MapGet("/g", () => 1)); // endpoint GET /group/g

    static void Shared(IApplicationBuilder app) =>
        app.UseEndpoints(e => e.MapGet("/s", () => 1)); // endpoint GET /admin/s // endpoint GET /named/s
}
