"""Writes the manual's page of metrics: `python -m benchmarks.tables.metrics docs/metrics.md`."""

import sys
from pathlib import Path

from purity._forest.metrics.catalogue import Category, Metric, categories, metrics

_INTRODUCTION = """\
# Metrics

The [forest](forest.md) can see a method as {total} numbers, which `purity features PATH` prints as
CSV in the order below. {paper} follow MetPurity's seven categories (Yu, Zhang and Xuan, ASE 2020).
The rest describe what the analysis could not see, and the method around it. None counts proven
effects, and none reads `[Pure]`.

Lambdas and local functions count towards the member around them. Variables and invocations are
counted after binding, so they include what the compiler adds, such as a constructor's field
initialisers, and leave out what does not bind.

A **blind spot** is an unseen operation that the verdict rests on, in the method or in anything that
it calls; beyond the method's own, the nearest 8 are counted. It is **exposed** if it is handed
state that existed before the method was called, or the result of an exposed operation. A name's
**risk** is the share of the .NET catalogue's entries for that name that have a side effect, falling
back on its first verb where the name is rare. A call's **suspicion** is the mean of five signs:
that risk, the same risk among the scan's own namesakes, the share of the member's uses that drop
its result, a name like a command's, and a name unlike a query's.

A **chance** comes from [the model of unseen members](forest.md#unseen-members).
It covers every such member that the method reaches, and is zero unless the method is `unknown`.
"""


def render() -> str:
    paper = sum(len(category.metrics) for category in categories() if category.in_paper)
    introduction = _INTRODUCTION.format(total=len(metrics()), paper=paper)
    return "\n".join([introduction, *map(_section, categories())])


def _section(category: Category) -> str:
    heading = f"## {category.title} ({len(category.metrics)})\n\n"
    table = "| Metric | Meaning | Facts |\n|---|---|---|\n" + "".join(map(_row, category.metrics))
    lists = (
        f"\nWords for **{kind}**: {', '.join(sorted(found))}.\n"
        for kind, found in category.words.items()
    )
    return heading + table + "".join(lists)


def _row(metric: Metric) -> str:
    facts = ", ".join(f"`{fact}`" for fact in metric.counts)
    if metric.per:
        facts += f" per `{metric.per}`"
    cells = (f"`{metric.name}`", metric.meaning, facts)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(render(), encoding="utf-8", newline="\n")
