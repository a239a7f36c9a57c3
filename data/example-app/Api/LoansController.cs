using Lending.Data;
using Lending.Domain;
using Microsoft.AspNetCore.Mvc;

namespace Lending.Api;

[ApiController]
[Route("api/loans")]
public class LoansController(LibraryContext library, ILogger<LoansController> logger) : ControllerBase
{
    [HttpGet("fine")]
    public decimal Fine(int daysLate) => Fines.For(daysLate);

    [HttpPost("{id:int}/renewal")]
    public async Task<IActionResult> Renew(int id)
    {
        var loan = await library.Loans.FindAsync(id);
        if (loan is null)
            return NotFound();
        loan.Renew();
        await library.SaveChangesAsync();
        logger.LogInformation("Renewed loan {Id}", id);
        return NoContent();
    }
}
