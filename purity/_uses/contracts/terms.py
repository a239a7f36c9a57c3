"""What a contract forbids and allows, with its preset spelt out.

The `workflow` preset follows "Workflow Logic Constraints" in the README of Temporal's .NET SDK, and
"Orchestrator function code constraints" and the analysers of Durable Functions.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, NamedTuple

from purity._base.vocabulary import Effect, EffectOrKind, Kind, with_kinds
from purity._project.settings.model import Contract


class Terms(NamedTuple):
    """Each effect, kind and call has what to do instead, if a preset knows that."""

    effects: Mapping[EffectOrKind, str]
    """An effect that has kinds is given as those."""
    calls: Mapping[str, str]
    through: tuple[str, ...]
    shared_only: frozenset[EffectOrKind] = frozenset()
    """The effects on statics that count only where workflows share one that changes."""


@dataclass(frozen=True, eq=False)
class Framework:
    """A library of durable workflows."""

    types: tuple[str, ...]
    """A project that can name any of these uses it."""
    triggers: tuple[str, ...]
    """The attributes that mark a method as a workflow. The next two mark a class."""
    attributes: tuple[str, ...]
    bases: tuple[str, ...]
    terms: Terms


_TASKS: Final = "System.Threading.Tasks"
_ACTIVITY: Final = "move that into an activity"
_ON_STATICS: Final = frozenset((Effect.READS_STATIC, Effect.WRITES_STATIC))
_CONVERSIONS: Final = ("System.DateTimeOffset.op_Implicit", "System.DateTimeOffset.#ctor")
"""They read the time zone only for a local time, and a workflow's clock gives UTC."""


def _workflow_terms(
    *,
    now: str,
    chance: str,
    timer: str,
    task: str,
    lock: str,
    calls: Mapping[str, str],
    through: tuple[str, ...],
) -> Terms:
    """`nondeterministic:thread` is left to the calls, as a workflow's tasks never race."""
    effects: dict[EffectOrKind, str] = {
        **{kind: _ACTIVITY for kind in Kind if kind.effect is Effect.IO},
        Kind.WAIT: f"use {timer}",
        Kind.CLOCK: f"use {now}",
        Kind.RANDOM: f"use {chance}",
        Kind.ENVIRONMENT: f"pass it in the workflow's input, or {_ACTIVITY}",
        Kind.HASH: "use a collection with a fixed order, or a stable hash",
        Effect.READS_STATIC: f"make it constant, or {_ACTIVITY}",
        Effect.WRITES_STATIC: f"keep that state in the workflow, or {_ACTIVITY}",
    }
    timers = (
        *(f"{_TASKS}.Task.Delay", "System.Threading.Thread.Sleep"),
        *("System.Threading.Timer", "System.Threading.PeriodicTimer", "System.Timers.Timer"),
        *("System.TimeProvider.CreateTimer", "System.Threading.ITimer"),
        "System.Threading.CancellationTokenSource.CancelAfter",
        f"{_TASKS}.Task.WaitAsync(System.TimeSpan*)",
    )
    threads = (
        *(f"{_TASKS}.Task.Run", f"{_TASKS}.Parallel", f"{_TASKS}.TaskScheduler.Default"),
        *("System.Threading.Thread", "System.Threading.ThreadPool"),
        *("System.Linq.ParallelEnumerable.AsParallel", "System.Environment.CurrentManagedThreadId"),
    )
    locks = ("Semaphore", "SemaphoreSlim", "Mutex")
    common = {
        **dict.fromkeys(timers, f"use {timer}"),
        **dict.fromkeys(threads, task),
        **{f"{_TASKS}.Task.{name}": "await the task" for name in ("Wait", "WaitAll", "WaitAny")},
        **{f"System.Threading.{name}": f"use {lock}" for name in locks},
        "*.ConfigureAwait(false)": "await the task itself",
    }
    return Terms(effects, {**common, **calls}, (*through, *_CONVERSIONS), _ON_STATICS)


_TEMPORAL: Final = Framework(
    types=("Temporalio.Workflows.Workflow",),
    triggers=(),
    attributes=("Temporalio.Workflows.Workflow",),
    bases=(),
    terms=_workflow_terms(
        now="Workflow.UtcNow",
        chance="Workflow.Random or Workflow.NewGuid",
        timer="Workflow.DelayAsync",
        task=f"use Workflow.RunTaskAsync, or {_ACTIVITY}",
        lock="Temporalio.Workflows.Semaphore or Mutex",
        calls={
            f"{_TASKS}.Task.WhenAny": "use Workflow.WhenAnyAsync",
            "System.Threading.CancellationTokenSource.CancelAsync": "use Cancel",
        },
        through=("Temporalio.Workflows", "Temporalio.Common.DeterministicRandom"),
    ),
)
_CONTEXTS: Final = (
    "Microsoft.DurableTask.TaskOrchestrationContext",
    "Microsoft.Azure.WebJobs.Extensions.DurableTask.IDurableOrchestrationContext",
    "Microsoft.Azure.WebJobs.DurableOrchestrationContext",
    "DurableTask.Core.OrchestrationContext",
)
_DURABLE: Final = Framework(
    types=_CONTEXTS,
    triggers=("OrchestrationTrigger",),
    attributes=(),
    bases=(
        *("Microsoft.DurableTask.ITaskOrchestrator", "Microsoft.DurableTask.TaskOrchestrator"),
        "DurableTask.Core.TaskOrchestration",
    ),
    terms=_workflow_terms(
        now="the context's CurrentUtcDateTime",
        chance="the context's NewGuid, or an activity",
        timer="the context's CreateTimer",
        task=_ACTIVITY,
        lock="an entity's lock",
        calls={
            f"{_TASKS}.Task.ContinueWith": "await the task, and go on from there",
            f"{_TASKS}.TaskFactory.StartNew": _ACTIVITY,
        },
        through=(
            *(f"{context}*" for context in _CONTEXTS),
            "Microsoft.Azure.Functions.Worker.TaskOrchestrationContextExtensionMethods",
            "Microsoft.Azure.WebJobs.Extensions.DurableTask.DurableContextExtensions",
            "Microsoft.DurableTask.Entities.TaskOrchestrationEntityFeature",
        ),
    ),
)
FRAMEWORKS: Final = (_TEMPORAL, _DURABLE)
ACTIVITIES: Final = ("Temporalio.Activities.Activity", "ActivityTrigger", "DurableClient")
"""The attributes of methods that serve a workflow, and are not replayed."""
_EITHER: Final = _workflow_terms(
    now="the workflow's own clock",
    chance="the workflow's own random values, or an activity",
    timer="the workflow's own timer",
    task=_ACTIVITY,
    lock="the workflow's own locks",
    calls={
        f"{_TASKS}.Task.WhenAny": "use the workflow's own way to wait for any task",
        "System.Threading.CancellationTokenSource.CancelAsync": "use Cancel",
        f"{_TASKS}.Task.ContinueWith": "await the task, and go on from there",
        f"{_TASKS}.TaskFactory.StartNew": _ACTIVITY,
    },
    through=(*_TEMPORAL.terms.through, *_DURABLE.terms.through),
)
_NONE: Final = Terms({}, {}, ())


def terms_of(contract: Contract, framework: Framework | None) -> Terms:
    """A workflow of no known framework is held to the rules of all."""
    preset = (framework.terms if framework else _EITHER) if contract.preset else _NONE
    kinds = [kind for kind in Kind if kind in contract.forbid or kind.effect in contract.forbid]
    effects = [*(word for word in contract.forbid if isinstance(word, Effect))]
    own = with_kinds([*effects, *(kind.effect for kind in kinds)], kinds)
    return Terms(
        {**dict.fromkeys(own, ""), **preset.effects},
        {**dict.fromkeys(contract.forbid_calls, ""), **preset.calls},
        (*contract.through, *preset.through),
        frozenset() if contract.require_proof else preset.shared_only.difference(own),
    )


def in_words(contract: Contract) -> str:
    """What it forbids, as one phrase."""
    parts = [f"what the {contract.preset} preset does"] if contract.preset else []
    parts += contract.forbid
    parts += (f"calls of {pattern}" for pattern in contract.forbid_calls)
    through = f", except through {', '.join(contract.through)}" if contract.through else ""
    return ", ".join(parts) + through
