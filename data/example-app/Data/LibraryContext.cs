using Lending.Domain;
using Microsoft.EntityFrameworkCore;

namespace Lending.Data;

public class LibraryContext(DbContextOptions<LibraryContext> options) : DbContext(options)
{
    public DbSet<Book> Books { get; set; }
    public DbSet<Loan> Loans { get; set; }
}
