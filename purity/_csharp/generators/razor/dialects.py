"""What differs between components (`.razor`) and views (`.cshtml`), as C# to generate.

The type of a component's parameter is not known here. So an attribute's value is passed to a
`dynamic` call: whatever it is, the analysis takes it to be in the hands of unseen code.
"""

from typing import Final, NamedTuple


class Dialect(NamedTuple):
    is_component: bool
    directives: frozenset[str]
    """The directives that take the rest of their line."""
    member_blocks: frozenset[str]
    usings: tuple[str, ...]
    literal: str
    """The statement that renders plain markup."""
    render: str
    """With `);` after it, the call that renders an expression."""
    hand_over: str
    """The same for the value of an attribute."""
    template: tuple[str, str]
    """What surrounds the statements of `@<p>...</p>`."""


_DIRECTIVES: Final = frozenset(
    ("attribute", "implements", "inherits", "inject", "namespace", "page", "using")
)
_USINGS: Final = ("System", "System.Collections.Generic", "System.Linq", "System.Threading.Tasks")
MVC: Final = "Microsoft.AspNetCore.Mvc"
COMPONENTS: Final = "Microsoft.AspNetCore.Components"

COMPONENT: Final = Dialect(
    is_component=True,
    directives=_DIRECTIVES | {"layout", "preservewhitespace", "rendermode", "typeparam"},
    member_blocks=frozenset(("code", "functions")),
    usings=(*_USINGS, COMPONENTS),
    literal='__builder.AddMarkupContent(0, "");',
    render="__builder.AddContent(0,",
    hand_over="((dynamic)__builder).AddAttribute(",
    template=("__builder => {", "}"),
)
VIEW: Final = Dialect(
    is_component=False,
    directives=_DIRECTIVES | {"addTagHelper", "model", "removeTagHelper", "tagHelperPrefix"},
    member_blocks=frozenset(("functions",)),
    usings=(*_USINGS, MVC, f"{MVC}.Rendering", f"{MVC}.ViewFeatures"),
    literal='WriteLiteral("");',
    render="Write(",
    hand_over="((dynamic)Output).AddAttribute(",
    template=(f"item => new global::{MVC}.Razor.HelperResult(async __writer => {{", "})"),
)
