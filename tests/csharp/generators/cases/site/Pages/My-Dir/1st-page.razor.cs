namespace My.Site.Pages.My_Dir;

public partial class _1st_page
{
    int Behind() => After(); // expect pure
}
