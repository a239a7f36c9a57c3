"""Which Razor files hold C# that a rule could object to."""

import pytest

from purity._project.workspace.markup import unread_markup


@pytest.mark.parametrize(
    ("markup", "has_code"),
    [
        ("@code {\n int n; }", True),
        ("@functions\n{ int F() => 1; }", True),
        ("@{ name.Trim(); }", True),
        ("@foreach (var item in items) { item.Trim(); }", True),
        ('<button @onclick="() => count++">', True),
        ("@using Shop\n@inject ICart Cart\n<p>@Model.Name</p>", False),
        ("@* @code { } *@", False),
        ("<p>@@code { } me@if (not)</p>", False),
    ],
)
def test_code_is_pointed_out(tmp_path, markup, has_code):
    file = tmp_path / "Page.razor"
    file.write_text(f"<h1>Title</h1>\n{markup}")
    found = [(notice.message, notice.unread) for notice in unread_markup([str(file)])]
    assert found == [("line 2: C# in a Razor file is not read", True)] * has_code
