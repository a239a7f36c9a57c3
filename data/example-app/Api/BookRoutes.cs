using Lending.Data;
using Microsoft.EntityFrameworkCore;

namespace Lending.Api;

public static class BookRoutes
{
    public static void MapBooks(this IEndpointRouteBuilder routes)
    {
        var books = routes.MapGroup("/books");
        books.MapGet("/", (string word, LibraryContext library) => library.Books.Titled(word).ToListAsync());
        books.MapGet("/{id:int}/cover", Cover);
    }

    private static async Task<IResult> Cover(int id, LibraryContext library, CoverClient covers)
    {
        var book = await library.FindBook(id);
        if (book is null)
            return Results.NotFound();
        return Results.Bytes(await covers.Fetch(book.Isbn), "image/jpeg");
    }
}
