"""The address holds the whole view, by names that outlast a change of the code."""

from selenium.webdriver import Keys

from tests.uses.page.pages import of_methods
from tests.uses.reports import samples

VIEW = "#list .name, #applied button, #trail button, #details, [aria-sort$=ing], #hints"


def test_a_reload_or_a_shared_address_gives_the_same_view(page, folder):
    page.click("[data-key='Shop.Sales']")
    page.click("[data-key=impure]")
    page.pick("effect", "writes-argument")
    page.click("#applied [data-key=effect]")
    page.search("se")
    page.click("#columns [data-key=name]")
    page.click("#columns [data-key=name]")
    page.click("#row-1")
    assert (page.rows, page.chosen) == (["Till.Close(Cart)", "Cart.Reset()"], "Cart.Reset()")
    view = page.texts(VIEW)
    assert page.reopen(folder / "scan.html").texts(VIEW) == view
    assert page.find("#search").get_property("value") == "se"


def test_back_undoes_a_filter_and_a_whole_search_at_a_time(page):
    page.click("[data-key=impure]")
    page.click("#row-1")
    page.search("reset")
    assert (page.rows, page.chosen) == (["Cart.Reset()"], "Cart.Reset()")
    page.back()
    assert (page.rows, page.chosen) == (["Cart.Reset()", "Till.Close(Cart)"], "Till.Close(Cart)")
    assert page.find("#search").get_property("value") == ""
    page.back()
    assert len(page.rows) == 5
    page.browser.forward()
    page.press(Keys.ESCAPE)
    page.back()
    assert len(page.rows) == 2


def test_an_old_link_gives_the_same_method_or_none(blank, tmp_path):
    def page_of(*methods):
        return of_methods(tmp_path / "a.html", *methods)

    first, second, third = (samples.pure("M:Shop.Cart.Add", project=name) for name in "ABC")
    page = blank.open(page_of(first, second, third))
    page.click("[data-key=pure]")
    page.click("#row-1")

    page.reopen(page_of(samples.pure(), second, third))
    assert "src/Cart.cs:12, in B" in page.texts("dd")

    page.reopen(page_of(first, samples.impure(second.id, project="B", file="Moved.cs")))
    assert "Moved.cs:12, in B" in page.texts("dd")
    assert page.texts("#details .hint") == ["The filters leave this method out of the list."]

    page.reopen(page_of(samples.pure("M:Shop.Cart.Add(System.Int32)", project="B"), third))
    assert (page.chosen, page.texts("[aria-selected=true]")) == ("Not found", [])
    assert len(page.texts("#details a")) == 2
    page.click("#details a")
    assert page.chosen == "Cart.Add(int)"


def test_a_link_that_fits_several_methods_picks_none(blank, tmp_path):
    twins = (samples.pure(file=file) for file in ("A.cs", "B.cs"))
    page = blank.open(of_methods(tmp_path / "a.html", *twins), "#id=M:Shop.Cart.Total")
    assert page.chosen == "Which one?"
    page.click("#details li:last-child a")
    assert "B.cs:12, in Shop" in page.reopen(tmp_path / "a.html").texts("dd")


def test_a_mangled_address_breaks_nothing(blank, folder):
    page = blank.open(folder / "scan.html", "#view=constructor&sort=toString&bin=x&type=<b>&id=%")
    assert (page.rows, page.chosen) == ([], "Not found")
    page.press(Keys.ESCAPE)
    assert len(page.rows) == 5
