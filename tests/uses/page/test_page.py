"""The HTML report, used in a real browser."""

import gzip
import re
from base64 import b64decode

import pytest
from selenium.webdriver import Keys

from benchmarks.page import write_page
from purity._cli import main
from tests.uses.page.pages import HOSTILE, of_methods
from tests.uses.reports import samples


def test_it_lists_and_counts_every_method(page):
    assert page.rows == [
        "Cart.Total()",
        "Cart.Reset()",
        "Line.Größe()",
        "Till.Close(Cart)",
        "Rates.Now()",
    ]
    assert page.texts("#verdicts b") == ["2", "0", "0", "1", "0", "2"]
    assert page.texts("#causes .name, #blockers .name") == ["unresolved", "Acme.Tax.Rate"]
    assert page.browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_a_chain_quotes_its_source_as_text_and_links_to_its_steps(page, folder):
    assert page.browser.title == f"Purity of {folder.name}"
    page.find("#row-3").click()
    assert page.texts(".forbidden .deed") == [
        "Till.Close calls Cart.Reset",
        "Cart.Reset writes Cart.total",
    ]
    assert page.texts(".forbidden .place") == ["Till.cs:2", "Cart.cs:5"]
    assert HOSTILE in page.texts(".forbidden code")[1]
    assert page.texts("img") == []
    page.find(".forbidden a").click()
    assert page.chosen == "Cart.Reset()"
    page.browser.back()
    assert page.chosen == "Till.Close(Cart)"


def test_an_address_opens_its_method(blank, folder):
    page = blank.open(folder / "scan.html", "#id=M:Shop.Tax.Rates.Now")
    assert page.chosen == "Rates.Now()"
    assert page.texts(".unseen .place")[0] == "a&b 'q'.cs:1"


def test_the_map_zooms_from_namespaces_to_types(page):
    assert page.texts(".tile b") == [".Sales", ".Tax"]
    sales, tax = (page.find(f"[data-key='Shop.{name}']").size for name in ("Sales", "Tax"))
    assert sales["width"] * sales["height"] == pytest.approx(4 * tax["width"] * tax["height"], 0.02)
    page.find(".tile").click()
    assert page.texts(".tile b") == ["Cart", "Cart.Line", "Till"]
    page.find("[data-key='Cart.Line']").click()
    assert page.rows == ["Line.Größe()"]
    page.find("#trail button").click()
    assert len(page.rows) == 5


def test_filters_combine_and_each_chart_ignores_its_own(page):
    page.find("[data-key=impure]").click()
    assert page.rows == ["Cart.Reset()", "Till.Close(Cart)"]
    assert page.texts("#verdicts b")[0] == "2"
    page.find("#effect [value=writes-argument]").click()
    assert (page.rows, page.texts("#count")) == (["Till.Close(Cart)"], ["1 of 5 methods"])
    page.press(Keys.ESCAPE)
    page.find("#blockers button").click()
    assert page.rows == ["Rates.Now()"]


def test_the_keyboard_is_enough(page):
    page.press("/", "CART.cs sales", Keys.ENTER, Keys.DOWN)
    assert (len(page.rows), page.chosen) == (3, "Cart.Reset()")
    page.press(Keys.END)
    assert page.chosen == "Line.Größe()"
    page.press(Keys.ESCAPE)
    assert (len(page.rows), page.find("#search").get_property("value")) == (5, "")

    page.find("h1").click()
    page.press(*[Keys.TAB] * 4, Keys.LEFT, Keys.SPACE)  # Past the views, the last verdict.
    assert page.rows == ["Cart.Reset()", "Till.Close(Cart)"]
    page.press(Keys.TAB, Keys.TAB, Keys.RIGHT, Keys.ENTER)  # Past the trail, the second tile.
    assert page.rows == ["Till.Close(Cart)"]


def test_a_prediction_looks_different_and_is_in_the_histogram(blank, tmp_path):
    unsure = samples.unknown(pure_probability=0.52)
    file = of_methods(tmp_path / "a.html", samples.pure(), samples.predicted(), unsure)
    page = blank.open(file)
    assert page.texts("h1") == [f"Purity of {HOSTILE}"]
    assert page.texts("#list .badge") == ["pure", "pure?", "unknown"]
    assert page.texts("#rows [data-column=confidence]") == ["1.00", "0.97", "-"]
    borders = [page.find(f"#row-{i} .badge").value_of_css_property("border-style") for i in (0, 1)]
    assert borders == ["solid", "dashed"]
    assert page.texts("#verdicts b")[:2] == ["1", "1"]
    assert len(page.texts("#histogram button")) == 2
    page.find("#histogram [aria-label^='95']").click()
    assert page.rows == ["Cart.Fee()"]


def test_a_long_list_draws_only_what_is_in_sight(blank, tmp_path):
    write_page(3000, tmp_path / "a.html")
    page = blank.open(tmp_path / "a.html")
    page.find("#row-0").click()
    page.press(Keys.END)
    assert page.find("[aria-selected=true]").get_attribute("aria-rowindex") == "3001"
    assert len(page.rows) < 100
    made = len(page.rows)
    page.browser.execute_script("list.scrollTop = 0")
    page.settle()
    assert made < len(page.rows) < 200
    sizes = page.texts(".tile .size")
    assert sum(int(size.replace(",", "")) for size in sizes) == 3000


def test_the_commands_filters_apply_even_if_nothing_passes(blank, folder, tmp_path):
    file = tmp_path / "report"
    flags = ["--static-only", "--format", "html", "--name", "Absent", "-o", str(file)]
    assert main(["scan", str(folder), *flags]) == 0
    page = blank.open(file.rename(tmp_path / "a.html"))
    assert (page.rows, page.texts("#count")) == ([], ["0 methods"])
    assert page.texts("header p")[0].startswith("0 of 5 methods")


def test_a_damaged_file_says_so(blank, folder, tmp_path):
    (tmp_path / "a.html").write_bytes(
        (folder / "scan.html").read_bytes().replace(b">H4sI", b">AAAA")
    )
    assert "cannot be shown" in blank.open(tmp_path / "a.html").find("#status").text


def test_the_source_can_be_left_out(blank, folder, tmp_path):
    file = tmp_path / "a.html"
    assert main(["scan", str(folder), "--static-only", "--no-source", "-o", str(file)]) == 0
    page = blank.open(file, "#id=M:Shop.Sales.Till.Close(Shop.Sales.Cart)")
    assert page.texts(".forbidden .place") == ["Till.cs:2", "Cart.cs:5"]
    assert page.texts("code") == []
    assert "onerror" in _data_of(folder / "scan.html")
    assert not any(code in _data_of(file) for code in ("onerror", "=> total"))


def _data_of(file):
    packed = re.search(r'type="text/plain">(.*?)<', file.read_text(encoding="utf-8"))[1]
    return gzip.decompress(b64decode(packed)).decode()
