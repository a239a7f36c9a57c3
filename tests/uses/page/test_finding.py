"""Finding things in the page: sorting, searching, the menus, the other views, and saving a list."""

import csv

from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from purity import Effect, Level
from purity._cli import main
from tests.uses.page.pages import of_methods
from tests.uses.reports import samples


def test_predictions_sort_least_sure_first(blank, tmp_path):
    confidences = {"A": 0.97, "B": 0.912, "C": 0.99, "D": 0.911}
    guesses = (samples.predicted(f"M:Shop.T.{name}", sure) for name, sure in confidences.items())
    page = blank.open(of_methods(tmp_path / "a.html", samples.unknown(), *guesses, samples.pure()))
    page.click("[data-key='predicted pure']")
    page.click("#columns [data-key=confidence]")
    assert (page.rows, page.chosen) == (["T.D()", "T.B()", "T.A()", "T.C()"], "T.D()")
    assert page.texts("[aria-sort=ascending]") == ["Confidence"]
    page.press(Keys.ENTER, Keys.ESCAPE)
    assert page.rows == ["Cart.Total()", "T.C()", "T.A()", "T.B()", "T.D()", "Cart.Tax()"]


def test_one_namespace_can_be_chosen_with_or_without_those_inside_it(blank, tmp_path):
    ids = ("M:Shop.A.F", "M:Shop.Tax.B.F", "M:Shop.Tax.Vat.C.F", "M:Shop.Taxi.D.F")
    page = blank.open(of_methods(tmp_path / "a.html", *map(samples.pure, ids)))
    for namespace, types in (("Shop", "A"), ("Shop.Tax", "B"), ("Shop.Tax.*", "BC")):
        page.pick("namespace", namespace)
        assert page.rows == [f"{name}.F()" for name in types]
    page.click("#map [data-key='Shop.Tax']")
    assert (page.rows, page.find("#namespace").get_property("value")) == (["B.F()"], "Shop.Tax")


def test_a_types_name_finds_its_methods(page):
    page.search("cart")
    assert page.rows == ["Cart.Total()", "Cart.Reset()"]
    page.click("#hints a")
    assert page.rows == ["Cart.Total()", "Cart.Reset()", "Line.Größe()"]
    page.press(Keys.ESCAPE)
    page.search("(cart)")
    assert page.rows == ["Till.Close(Cart)"]


def test_a_generic_type_is_found_as_it_is_written(blank, tmp_path):
    methods = samples.pure("M:Shop.Box`1.Open"), samples.pure("M:Shop.Boxer.Open")
    file = of_methods(tmp_path / "a.html", *methods)
    for query in ("Box<T>", "Shop.Box`1", "Box<T>.Open"):
        page = blank.open(file)
        page.search(query)
        assert page.rows == ["Box.Open()"]


def test_a_pure_method_under_the_level_impure_is_explained(blank, tmp_path):
    guard = samples.pure(effects=(Effect.USES_THIS, Effect.THROWS), level=Level.IMPURE)
    file = of_methods(tmp_path / "a.html", guard, samples.impure(), samples.pure("M:Shop.A.F"))
    page = blank.open(file)
    page.click("[data-key=pure]")
    page.pick("level", "impure")
    assert page.texts("#rows [data-column=why]") == ["(allowed: throws)"]
    assert "1 of these is pure: their level comes from throws, which" in page.find("#hints").text
    assert "impure. CsPurity counts throws, which a pure method may have here" in page.texts("dd")


def test_a_level_is_not_put_down_to_an_allowed_effect_if_a_forbidden_one_gives_it(blank, tmp_path):
    saving = samples.impure(effects=(Effect.WRITES_STATIC, Effect.THROWS))
    assert "impure" in blank.open(of_methods(tmp_path / "a.html", saving)).texts("dd")


def test_what_reaches_the_database(blank, application):
    page = blank.open(application)
    page.click("#tab-kinds")
    assert page.chosen == "io:database"
    assert any(place.startswith("Data/Shelves.cs:") for place in page.texts("#details .place"))
    routes = page.texts("#details ul:first-of-type a")
    page.click("#details .actions a:last-child")
    assert page.rows == routes
    assert page.texts("#count") == [f"{len(routes)} of 5 endpoints"]
    assert 0 < len(routes) < 5
    page.click("#row-1")
    assert page.reopen(application).chosen == routes[1]
    assert "io:database" in page.texts(".forbidden summary b")


def test_each_contract_has_its_state_and_its_chains(blank, application, tmp_path):
    page = blank.open(application, "#verdict=pure")
    page.click("#tab-contracts")
    page.click("#columns [data-key=verdict]")
    assert page.rows == ["Misspelt", "<b>Reads</b> stay local", "No files"]
    states = [(row["state"], row["findings"]) for row in _saved(page, tmp_path, "contracts")]
    assert states == [("invalid", "0"), ("broken", "1"), ("kept", "0")]
    assert "selects nothing" in page.find("#details").text
    assert str(application.parent) not in page.find("#details").text
    page.click("#row-1")
    assert page.texts(".forbidden .deed")[0] == "BookRoutes.Cover calls CoverClient.Fetch"
    page.click(".forbidden a")
    assert page.chosen.startswith("BookRoutes.Cover(")


def _saved(page, folder, name):
    behaviour = {"behavior": "allow", "downloadPath": str(folder)}
    page.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
    page.click("#save")
    file = folder / f"purity-{name}.csv"
    WebDriverWait(page.browser, 60, 0.02).until(lambda _: file.exists() and file.stat().st_size)
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_the_saved_list_is_the_shown_one_and_agrees_with_the_command(page, folder, tmp_path):
    page.click("[data-key=impure]")
    page.click("#columns [data-key=why]")
    saved = _saved(page, tmp_path, "methods")
    assert [row["name"] for row in saved] == page.rows == ["Till.Close(Cart)", "Cart.Reset()"]
    flags = ["--static-only", "--verdict", "impure", "-o", str(tmp_path / "scan.csv")]
    assert main(["scan", str(folder), *flags]) == 0
    with (tmp_path / "scan.csv").open(encoding="utf-8") as opened:
        for ours, commands in zip(reversed(saved), csv.DictReader(opened), strict=True):
            assert float(ours.pop("confidence")) == float(commands["confidence"])
            shared = sorted(ours.keys() & commands.keys())
            assert [ours[name] for name in shared] == [commands[name] for name in shared]
            assert len(shared) == 10


def test_saved_text_is_never_a_formula(blank, tmp_path):
    files = {"=1+1": "'=1+1", " @a": "' @a", "-a;+b": "'-a;'+b", 'a","=b': 'a","=b', "名": "名"}
    page = blank.open(of_methods(tmp_path / "a.html", *(samples.pure(file=file) for file in files)))
    assert [row["file"] for row in _saved(page, tmp_path, "methods")] == list(files.values())
