"""A table that somebody has added to is not replaced."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "edit",
    [
        lambda rows: [rows[0], f"{rows[1]},mine"],
        lambda rows: [
            row.replace(",static,", ",static,mine,").replace(",basis,", ",basis,note,")
            for row in rows
        ],
    ],
)
def test_a_cell_or_a_column(run, write, edit):
    write("A.cs", "class A { int F(int a, int b) => 1; }")
    command = ("scan", "--static-only", "-o", "r.csv")
    assert (run(*command).code, run(*command).code) == (0, 0)
    edited = "\n".join(edit(Path("r.csv").read_text().splitlines())) + "\n"
    Path("r.csv").write_text(edited)
    assert (run(*command).code, Path("r.csv").read_text()) == (2, edited)
