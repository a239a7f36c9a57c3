"""Each format of a scan, and the filters in front of them."""

import csv
import io
import json
from textwrap import dedent

import pytest

from purity import Blocker, Cause, Effect, Level, Notice, Verdict
from purity._uses.reports.formats import FORMATS
from purity._uses.reports.selection import Selection
from purity._uses.reports.text import plain
from tests.uses.reports.samples import (
    SIDE_EFFECT_FREE,
    TAX_RATE,
    impure,
    predicted,
    pure,
    report,
    unknown,
)


def render(format, report, path="src", **filters):
    document = FORMATS[format](report, Selection(**filters), path)
    return document if isinstance(document, str) else plain(document)


def check(format, report, expected, **filters):
    assert render(format, report, **filters) == dedent(expected).lstrip("\n")


def test_json_holds_the_contract():
    document = json.loads(render("json", report(predicted(effects=(Effect.USES_THIS,)))))
    assert document == {
        "format": 1,
        "definition": "side-effect-free",
        "allowed": list(SIDE_EFFECT_FREE),
        "endpoints": [],
        "summary": {
            "files": 1,
            "methods": 1,
            "pure": 1,
            "conditional": 0,
            "impure": 0,
            "unknown": 0,
            "predicted": 1,
            "packs": [],
            "unknown_packages": [],
        },
        "notices": [],
        "methods": [
            {
                "id": "M:Shop.Cart.Fee",
                "project": "Shop",
                "file": "src/Cart.cs",
                "line": 12,
                "kind": "method",
                "verdict": "pure",
                "basis": "predicted",
                "confidence": 0.97,
                "pure_probability": 0.97,
                "level": "unknown",
                "effects": ["uses-this"],
                "kinds": [],
                "conditions": [],
                "blockers": [{"cause": "unresolved", "subject": "Acme.Tax.Rate"}],
            }
        ],
    }


def test_json_tells_what_was_not_asked_from_an_empty_answer():
    methods = report(unknown(), unknown(calls=(), pure_probability=0.0))
    unasked, asked = json.loads(render("json", methods))["methods"]
    assert unasked["confidence"] is None
    assert not {"calls", "pure_probability", "failure"} & unasked.keys()
    assert (asked["calls"], asked["pure_probability"]) == ([], 0.0)


def test_json_is_ascii_and_loses_nothing():
    file = "Größe/\x1b[2J\udce9.cs"
    text = render("json", report(pure(file=file)))
    assert text.isascii()
    assert json.loads(text)["methods"][0]["file"] == file


def test_csv():
    check(
        "csv",
        report(impure("M:A.B(X,Y)"), unknown("M:A.C")),
        """
        id,project,file,line,kind,verdict,basis,confidence,pure_probability,level,effects,conditions,causes,kinds
        "M:A.B(X,Y)",Shop,src/Cart.cs,12,method,impure,static,1.0,,impure,uses-this io,,,
        M:A.C,Shop,src/Cart.cs,12,method,unknown,static,,,unknown,,,unresolved,
        """,
    )


def test_csv_has_calls_when_they_were_asked_for():
    [row] = csv.DictReader(io.StringIO(render("csv", report(pure(calls=("M:A.B", "M:A.C"))))))
    assert row["calls"] == "M:A.B M:A.C"


@pytest.mark.parametrize("file", ["=1+1.cs", "+a.cs", "-a.cs", "@a.cs", " =a.cs"])
def test_csv_cells_are_never_formulas(file):
    [row] = csv.DictReader(io.StringIO(render("csv", report(pure(file=file)))))
    assert row["file"] == f"'{file}"


def test_list_is_the_pure_methods_and_never_rounds_up():
    check(
        "list",
        report(pure(), impure(), unknown(), predicted(confidence=0.999)),
        """
        M:Shop.Cart.Total\t1.00\tstatic
        M:Shop.Cart.Fee\t0.99\tpredicted
        """,
    )


def test_list_has_an_id_only_if_it_is_pure_in_every_project():
    check(
        "list",
        report(pure("M:A.F"), impure("M:A.F"), pure("M:A.G"), predicted("M:A.G")),
        "M:A.G\t0.97\tpredicted\n",
    )


def test_list_takes_other_verdicts_on_request():
    methods = report(pure(), unknown())
    check("list", methods, "M:Shop.Cart.Tax\t-\tstatic\n", verdicts=(Verdict.UNKNOWN,))


def test_table():
    check(
        "table",
        report(
            pure("M:Shop.Cart.Total(System.Int32)"),
            impure(),
            pure(verdict=Verdict.CONDITIONAL, conditions=("test",), file="src/Sum.cs"),
            predicted(file="src/Sum.cs"),
        ),
        """
          Line  Verdict      Basis      Conf  Method

        src/Cart.cs
            12  pure         static     1.00  Cart.Total(int)
            12  impure       static     1.00  Cart.Save()  io

        src/Sum.cs
            12  conditional  static     1.00  Cart.Total()  if test is pure
            12  pure         predicted  0.97  Cart.Fee()  unresolved
        """,
    )


def test_summary():
    broken = Blocker(Cause.SYNTAX_ERROR, "missing ;")
    gzip = Blocker(Cause.UNCATALOGUED, "M:System.IO.Gzip`1.Pack(System.Byte[])")
    check(
        "summary",
        report(
            pure(),
            pure(level=Level.LOCALLY_IMPURE),
            impure(line=30, blockers=(gzip,)),
            predicted(blockers=(gzip, TAX_RATE)),
            unknown(),
            unknown(line=40, blockers=(broken,), failure=broken),
            allowed=(*SIDE_EFFECT_FREE, Effect.LOGS),
            notices=(Notice("a.cs", "binary"),),
        ),
        """
        6 methods in 1 file. Pure means side-effect-free, allowing logs. 1 warning.

        Verdict                                                   static predicted
          pure                        3   50% ━━━━━━━━                 2         1
          conditional                 0    0%                          -         -
          impure                      1   17% ━━━                      1         -
          unknown                     2   33% ━━━━━                    2         -

        CsPurity level: 17% functionally pure
          1 pure, 1 locally-impure, 0 parametrically-impure, 3 unknown, 1 impure

        Not decided statically: 3 (2 unresolved, 1 syntax-error, 1 uncatalogued)
               2 blocked by Acme.Tax.Rate
               1 blocked by System.IO.Gzip.Pack
          To settle these, declare their effects; purity suggest drafts the lines.
        1 member not analysed: a syntax error at src/Cart.cs:40

        Every method:  purity scan src --format table
        One verdict:   purity explain Cart.cs:30 src
        """,
    )


def test_summary_fits_a_screen_however_much_there_is_to_say():
    blockers = [Blocker(cause, f"{'Long.' * 40}{n}") for cause in Cause for n in range(100)]
    methods = [
        unknown(blockers=(each,), failure=each if each.cause.bars_prediction else None)
        for each in blockers
    ]
    lines = render("summary", report(pure(), predicted(), *methods)).splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) <= 80
    assert "<1% functionally pure" in "".join(lines)


def test_summary_says_when_filters_hide_methods():
    text = render("summary", report(pure(), impure()), verdicts=(Verdict.PURE,))
    assert text.startswith("1 of 2 methods in 1 file.")


def test_summary_ranks_a_member_before_what_is_called_on_its_result():
    root, derived = (Blocker(Cause.UNRESOLVED, name) for name in ("A.Get", "A.Get.?.Run"))
    assert "Run" not in render("summary", report(unknown(blockers=(root, derived))))
    assert "by A.Get.?.Run" in render("summary", report(unknown(blockers=(derived,))))


@pytest.mark.parametrize(
    ("other", "query"),
    [
        (pure(line=1), "Cart.cs:12"),
        (pure(file="old/Cart.cs"), "src/Cart.cs:12"),
    ],
)
def test_summary_suggests_a_query_that_is_not_ambiguous(other, query):
    assert f"purity explain {query} src" in render("summary", report(impure(), other))


def test_table_tells_apart_the_projects_that_share_a_file():
    text = render("table", report(pure(project="Client"), impure(project="Server")))
    assert "src/Cart.cs, in Client\n    12  pure" in text
    assert "src/Cart.cs, in Server\n    12  impure" in text


def test_summary_quotes_the_path_that_it_suggests():
    assert 'purity scan "My Shop" --format' in render("summary", report(pure()), "My Shop")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, "Total Save Tax Fee"),
        ({"verdicts": (Verdict.IMPURE, Verdict.UNKNOWN)}, "Save Tax"),
        ({"min_confidence": 0.97}, "Total Save Fee"),
        ({"min_confidence": 0.98}, "Total Save"),
        ({"names": ("cart.t",)}, "Total Tax"),
        ({"names": ("Shop*Fee", "save")}, "Save Fee"),
        ({"names": ("[T]",)}, ""),
        ({"names": ("cart.t",), "verdicts": (Verdict.PURE,)}, "Total"),
    ],
)
def test_filters(filters, expected):
    methods = report(pure(), impure(), unknown(), predicted())
    document = json.loads(render("json", methods, **filters))
    assert [each["id"].split(".")[-1] for each in document["methods"]] == expected.split()
    assert document["summary"]["methods"] == len(expected.split())


@pytest.mark.parametrize("format", FORMATS)
def test_names_cannot_drive_the_terminal(format):
    name = "[red]\x1b[2J\x9b\u202e\r\udce9"
    text = render(format, report(pure(f"M:A.{name}", file=name)))
    assert not set(text) & set("\x1b\x9b\u202e\r\udce9")
    assert "[red]" in text


@pytest.mark.parametrize(
    ("format", "start"),
    [("summary", "0 methods"), ("table", "No methods"), ("json", "{"), ("csv", "id,")],
)
def test_a_report_may_be_empty(format, start):
    assert render(format, report()).startswith(start)
