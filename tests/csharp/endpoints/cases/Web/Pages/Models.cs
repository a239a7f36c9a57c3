using Microsoft.AspNetCore.Mvc.RazorPages;

public class IndexModel : PageModel
{
    public void OnGet() { } // endpoint GET / pure
}

public class SavingModel : PageModel
{
    public void OnPostAsync() => Console.Beep(); // endpoint POST /Orders/Edit/{id:int} impure
}

public class EditModel : SavingModel
{
    public void OnPostDeleteAsync() { } // endpoint POST /Orders/Edit/{id:int}?handler=Delete
    [NonHandler] public void OnGet() { }
    public void OnPosted() { }
}

public class MovedModel : PageModel
{
    public void OnGet() { } // endpoint GET /elsewhere
    public void OnGetList() { } // endpoint GET /elsewhere/List
}

public class PagelessModel : PageModel
{
    public void OnGet() { } // endpoint GET /{?}
}
