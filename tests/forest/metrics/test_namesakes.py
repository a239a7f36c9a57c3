"""The name metrics count the catalogue's lines, and know nothing of kinds."""

import pytest

from purity._csharp.library.table import Table
from purity._forest.metrics.names import Namesakes


def share_of_read(text):
    return Namesakes(Table.parse([("test.txt", f"format 1\n{text}")])).share("Read")


@pytest.mark.parametrize(
    ("whole", "split"),
    [
        ("[A]\nRead ReadAll : io", "[A]\nRead : io:file\nReadAll : io:network"),
        ("[A]\n* : io", "[A]\nRead : io:file\n* : io:network"),
        ("[A B]\nRead : io", "[A]\nRead : io:file\n[B]\nRead : io:network"),
    ],
)
def test_splitting_a_line_by_kind_changes_no_share(whole, split):
    assert share_of_read(split) == share_of_read(whole)
