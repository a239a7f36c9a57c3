"""How one verdict is put into words."""

from textwrap import dedent

import pytest

from purity import Basis, Cause, Effect, Kind, Verdict
from purity._analysis.verdicts.records import Explanation, Step
from purity._base.spans import Span
from purity._base.vocabulary import Assumption
from purity._uses.reports import wording
from purity._uses.reports.explanation import ForestReasons, as_explanation
from purity._uses.reports.text import plain
from tests.uses.reports.samples import TAX_RATE, impure, predicted, pure, report, unknown

SOURCE = {13: "\t\tStore.Write(items);", 5: "    File.Delete(path);"}


def render(method, effects=(), blockers=(), assumptions=(), reasons=()):
    return plain(
        as_explanation(
            method,
            Explanation(effects, blockers, assumptions),
            ForestReasons(shifts=reasons),
            report(method),
            lambda _file, line: SOURCE.get(line),
        )
    )


def test_each_chain_is_shown_with_its_source():
    save = "M:Shop.Cart.Save"
    reads = (Step(save, "src/Cart.cs", Span.of_line(13), "reads the field Cart.items"),)
    deletes = (
        Step(save, "src/Cart.cs", Span.of_line(13), "calls Store.Write"),
        Step(
            "M:Shop.Store.Write(System.Object)",
            "src/Store.cs",
            Span.of_line(5),
            "calls File.Delete",
        ),
        Step("M:System.IO.File.Delete(System.String)", None, Span.of_line(0), "does I/O"),
    )
    text = render(
        impure(),
        effects=((Effect.USES_THIS, reads), (Effect.IO, deletes)),
        blockers=((TAX_RATE, (Step(save, "src/Cart.cs", Span.of_line(99), "calls Tax.Rate"),)),),
        assumptions=(Assumption.LOCK,),
    )
    assert text == dedent("""\
        Cart.Save() is impure (static, confidence 1.00)

          ID          M:Shop.Cart.Save
          Source      src/Cart.cs:12, in Shop
          Definition  side-effect-free
          Level       impure

        Forbidden effects
          io: it does input or output
            Cart.Save calls Store.Write  src/Cart.cs:13
                13 | Store.Write(items);
            Store.Write calls File.Delete  src/Store.cs:5
                 5 | File.Delete(path);
            File.Delete does I/O  in a library

        What the analysis could not see
          unresolved: Acme.Tax.Rate
          (a name that is not in the scanned code or in .NET)
            Cart.Save calls Tax.Rate  src/Cart.cs:99

        Allowed effects
          uses-this: it uses its own object
            Cart.Save reads the field Cart.items  src/Cart.cs:13
                13 | Store.Write(items);

        Assumptions
          Taking a lock is not an effect.
        """)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        (pure(), "Everything it does was seen"),
        (pure(basis=Basis.DECLARED), "purity.toml"),
        (pure(verdict=Verdict.CONDITIONAL, conditions=("f", "g")), "passed as f, g is."),
        (unknown(), "is unknown (static)\nNo forbidden effect was traced"),
        (unknown(pure_probability=0.5), "50.0%: no verdict follows"),
        (predicted(), "97.0%: a guess, not a proof"),
        (predicted(verdict=Verdict.CONDITIONAL), "a guess, not a proof"),
    ],
)
def test_the_grounds_are_stated(method, expected):
    assert expected in render(method)


def test_every_word_of_the_vocabulary_has_its_wording():
    assert wording.EFFECTS.keys() == {*Effect, *Kind}
    assert wording.CAUSES.keys() == set(Cause)
    assert wording.ASSUMPTIONS.keys() == set(Assumption)
