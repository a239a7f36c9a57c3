"""Says what one prediction turns on, and what moved the forest's vote."""

from msgspec import Struct

from purity._analysis.unseen.records import Stake
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Definition, Effect
from purity._forest.learning.model import Model
from purity._forest.members.model import ACTS, VARIES, Chances
from purity._forest.members.risks import ways
from purity._forest.metrics.catalogue import Metric, metrics
from purity._scan.analysis import Analysis
from purity._scan.forest.measuring import guesses_for, header, is_askable, matrix, with_callees
from purity._scan.forest.prediction import model_for, objections_to
from purity._scan.forest.surveys import outlook_of

_REASONS = 5
_PIVOTS = 3
_NEGLIGIBLE = 0.02
_DEEDS = {
    ACTS: "does input or output, logs, or writes a static",
    Effect.WRITES_THIS: "changes the object that it is called on",
    Effect.WRITES_ARGUMENT: "changes an argument",
    VARIES: "reads the clock, the culture or a static",
    Effect.THROWS: "throws",
}


class Reason(Struct, frozen=True):
    """Something that moved one prediction."""

    subject: str
    """A metric's name, or a callee's ID."""
    shift: float
    """The change in the forest's vote for pure, from -1 to 1."""
    text: str


def pivots(analysis: Analysis, judgement: Judgement) -> list[str]:
    """What bars a `pure`, and then the unseen members that are likeliest to make it impure."""
    guesses, definition = guesses_for(analysis), analysis.policy_for(judgement).definition
    risks = guesses.risks(outlook_of(analysis, judgement), definition)
    named = [
        stake for stake, risk in risks[:_PIVOTS] if risk >= _NEGLIGIBLE or stake is risks[0][0]
    ]
    chances = guesses.of(stake.member for stake in named)
    return [
        *(f"never predicted pure, since {why}" for why in objections_to(analysis, judgement)),
        *(_pivot(stake, chances[stake.member], definition) for stake in named),
    ]


def _pivot(stake: Stake, chances: Chances, definition: Definition) -> str:
    risks = ways(stake, chances, definition)
    way = max(risks, key=risks.__getitem__)
    chance = "under 1%" if chances[way] < 0.01 else f"about {chances[way]:.0%}"
    return f"whether {stake.member.subject} {_DEEDS[way]}: {chance} likely"


def reasons(
    analysis: Analysis, judgement: Judgement, model: Model | None = None
) -> tuple[Reason, ...]:
    """What moved the forest's vote most, greatest first. Empty if it is not asked."""
    definition = analysis.policy_for(judgement).definition
    if not is_askable(judgement) or (model := model_for(analysis, model, definition)) is None:
        return ()
    reached = with_callees(analysis, [judgement])
    rows = matrix(analysis, reached)[:, model.columns(header())]
    catalogue = {metric.name: metric for metric in metrics()}
    shifts = model.forest.contributions(rows[0])
    found = [
        _metric_reason(catalogue[name], float(value), float(shift))
        for name, value, shift in zip(model.metrics, rows[0], shifts, strict=True)
    ]
    votes = model.forest.votes(rows)
    callee, shift = reached[votes.argmin()].id, float(votes.min() - votes[0])
    found.append(Reason(callee, shift, f"it depends on {callee}, which is less likely to be pure"))
    found.sort(key=lambda reason: -abs(reason.shift))
    return tuple(reason for reason in found[:_REASONS] if reason.shift)


def _metric_reason(metric: Metric, value: float, shift: float) -> Reason:
    shown = ("yes" if value else "no") if metric.meaning.startswith("whether") else f"{value:g}"
    leaning = "pure" if shift > 0 else "impure"
    return Reason(metric.name, shift, f"{metric.meaning}: {shown}, which suggests {leaning}")
