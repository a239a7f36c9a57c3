using Lending.Api;
using Lending.Data;
using Microsoft.EntityFrameworkCore;

var builder = WebApplication.CreateBuilder(args);
builder.Services.AddControllers();
builder.Services.AddDbContext<LibraryContext>(options => options.UseSqlite("Data Source=lending.db"));
builder.Services.AddHttpClient<CoverClient>();

var app = builder.Build();
app.MapGet("/health", () => "ok");
app.MapGroup("/api").MapBooks();
app.MapControllers();
app.Run();
