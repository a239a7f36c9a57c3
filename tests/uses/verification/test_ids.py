"""A built member finds its scanned ID although the scan could not qualify a library's types."""

import pytest

from purity._uses.testing.ids import ScannedIds

SCANNED = ScannedIds(
    ["M:A.F(Reader)", "M:A.F(Json.Writer,List{Token}[])", "M:A.G(Node)", "M:A.G(Xml.Node)"]
)


@pytest.mark.parametrize(
    ("built", "scanned"),
    [
        ("M:A.F(Lib.Reader)", "M:A.F(Reader)"),
        ("M:A.F(Lib.Json.Writer,Lib.List{Lib.Token}[])", "M:A.F(Json.Writer,List{Token}[])"),
        ("M:A.G(Xml.Node)", "M:A.G(Xml.Node)"),
        ("M:A.G(Lib.Xml.Node)", None),
        ("M:A.F(Lib.TextReader)", None),
        ("M:A.F(Lib.Reader[])", None),
        ("M:B.F(Lib.Reader)", None),
    ],
)
def test_only_a_single_fitting_id_is_taken(built, scanned):
    assert SCANNED.matching(built) == (scanned or built)
