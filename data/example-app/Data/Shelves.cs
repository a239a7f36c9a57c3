using Lending.Domain;
using Microsoft.EntityFrameworkCore;

namespace Lending.Data;

public static class Shelves
{
    // Building a query is pure. Running it is not.
    public static IQueryable<Book> Titled(this IQueryable<Book> books, string word) =>
        books.Where(book => book.Title.Contains(word));

    public static Task<Book?> FindBook(this LibraryContext library, int id) =>
        library.Books.FirstOrDefaultAsync(book => book.Id == id);
}
