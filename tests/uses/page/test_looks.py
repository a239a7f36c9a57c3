"""The page can be read: at any width, in either theme, and by axe-core's rules."""

import re

import pytest

from purity import Blocker, Cause
from tests.folders import CHECKOUT
from tests.uses.page.pages import of_methods
from tests.uses.reports import samples

AXE = CHECKOUT / "node_modules/axe-core/axe.min.js"
PHONE = 360
LONG = "AnExtraordinarilyLongNameThatNoNarrowColumnCouldHoldOnOneLine"

# Text that is hidden, wider than its box, beyond the window, or outside its tile.
UNREADABLE = """
const inside = (inner, outer) => inner.right <= outer.right + 1 && inner.left >= outer.left - 1;
const all = (selector) => [...document.querySelectorAll(selector)];
const box = (node) => node.getBoundingClientRect();
const spilled = all("html, body, main :not(select, option, input, .tile, #histogram *)").filter(
  (node) => node.checkVisibility() && box(node).width &&
    (node.scrollWidth > node.clientWidth + 1 || !inside(box(node), box(document.documentElement))));
const charts = document.body.dataset.view === "contracts" ? "" : ".name, .label, .size, ";
const hidden = all(`${charts}#list .name, [role=gridcell], #details > *`).filter(
  (node) => node.textContent && !(node.checkVisibility() && box(node).width));
const cropped = all(".tile .label").filter((node) =>
  !inside(box(node), box(node.parentNode)) || box(node).bottom > box(node.parentNode).bottom + 1);
return [...spilled, ...hidden, ...cropped].map((node) => node.outerHTML.slice(0, 120));
"""


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Long names, every verdict, and namespaces of very different sizes."""
    unseen = (Blocker(Cause.UNRESOLVED, f"Vendor.{LONG}.Call"),)
    methods = [
        samples.predicted(f"M:Shop.{LONG}.{LONG}.{LONG}({LONG})", file=LONG, blockers=unseen),
        samples.unknown(pure_probability=0.5),
        samples.impure(),
        *(
            samples.pure(f"M:Shop.Department{number}.T.F{method}")
            for number in range(30)
            for method in range(1 + 60 // (1 + number) ** 2)
        ),
    ]
    return of_methods(tmp_path_factory.mktemp("crowded") / "a.html", *methods)


@pytest.mark.parametrize("width", [1010, PHONE])
def test_nothing_overflows_or_is_hidden(blank, crowded, application, width):
    blank.resize(width)
    page = blank.open(crowded, "#verdict=predicted pure,pure")
    assert page.browser.execute_script(UNREADABLE) == []
    page.open(application)
    for view in ("endpoints", "kinds", "contracts"):
        page.click(f"#tab-{view}")
        assert page.browser.execute_script(UNREADABLE) == []


def test_on_a_phone_the_chosen_method_comes_into_sight(blank, folder):
    blank.resize(PHONE, 640)
    page = blank.open(folder / "scan.html")
    page.click("#row-3")
    top = page.browser.execute_script("return details.getBoundingClientRect().top")
    assert (page.chosen, -1 <= top < 400) == ("Till.Close(Cart)", True)


def test_every_tile_has_its_label_however_small(blank, crowded):
    page = blank.open(crowded)
    labels = {label.lstrip(".") for label in page.texts(".tile b")}
    assert labels >= {f"Department{number}" for number in range(30)}
    assert page.texts(".tile:not(.small)")
    assert page.browser.execute_script(UNREADABLE) == []


def test_the_theme_follows_the_system_until_it_is_switched_and_is_then_kept(blank, folder):
    def is_dark():
        colour = blank.find("body").value_of_css_property("background-color")
        return int(re.findall(r"\d+", colour)[0]) < 128

    blank.prefer("dark")
    blank.open(folder / "scan.html")
    assert is_dark()
    blank.prefer("light")
    page = blank.open(folder / "scan.html")
    assert not is_dark()
    page.click("#theme")
    page.reopen(folder / "scan.html")
    assert (is_dark(), page.texts("#theme")) == (True, ["Light"])


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: npm install --no-save axe-core")
@pytest.mark.parametrize(("theme", "width"), [("light", 1010), ("dark", PHONE)])
def test_axe_finds_no_fault(blank, crowded, application, theme, width):
    run = """axe.run({resultTypes: ["violations"]}).then(({violations}) =>
        arguments[0](violations.map(({id, nodes}) => [id, nodes[0].html])))"""
    blank.prefer(theme)
    blank.resize(width)
    views = (
        (crowded, "#verdict=predicted pure,unknown,impure&search=Cart&level=unknown&id=M:Gone"),
        (crowded, "#verdict=predicted pure,unknown,impure"),
        (application, "#view=endpoints"),
        (application, "#view=kinds"),
        (application, "#view=contracts&sort=name"),
    )
    for file, fragment in views:
        blank.open(file, fragment).browser.execute_script(AXE.read_text(encoding="utf-8"))
        assert blank.browser.execute_async_script(run) == []
