"""PUR008: code that the other rules could not look at. A gate must not pass it unseen."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Final

from msgspec.structs import replace

from purity._analysis.ir.instructions import Opaque
from purity._base.errors import NoCodeError
from purity._base.spans import Span, unpack
from purity._base.vocabulary import Basis, Cause, Verdict
from purity._uses.checks.faults import Fault, Place
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection, Judged
from purity._uses.checks.wording import guilty_step
from purity._uses.claims.calls import procedures_of
from purity._uses.reports.names import short_name
from purity._uses.reports.wording import CAUSES

_LOCATED: Final = re.compile(r"line (\d+): (.*)", re.DOTALL)
_TOP_LEVEL: Final = "{Main}$"
_ACCEPT: Final = "or accept it with --update-baseline"
_MISHAPS: Final = (Cause.LIMIT, Cause.INTERNAL_ERROR)
_REMEDIES: Final = {
    Cause.VARIANT: "choose one build with --define",
    Cause.SYNTAX_ERROR: "mend the syntax",
    Cause.LIMIT: "split the code",
    Cause.INTERNAL_ERROR: "report the bug",
}


def _find(inspection: Inspection) -> Iterator[Fault]:
    """Each cause is reported once, however many methods it leaves unknown."""
    failed: dict[str, list[Judged]] = defaultdict(list)
    for method in inspection.methods:
        if method.judgement.failure:
            failed[method.judgement.file].append(method)
    told: set[tuple[str, str]] = set()
    for notice in inspection.notices:
        if notice.unread:
            located = _LOCATED.fullmatch(notice.message)
            number, reason = (int(located[1]), located[2]) if located else (0, notice.message)
            around = [method for method in failed[notice.file] if _spans(method, number)]
            told.update((notice.file, key) for key in (reason, *(m.record.id for m in around)))
            yield _unread(inspection, notice.file, number, reason, around)
    for file, methods in failed.items():
        for method in methods:
            failure = method.judgement.failure
            if failure and told.isdisjoint({(file, failure.subject), (file, method.record.id)}):
                yield _fault(inspection, method, failure.cause, failure.subject)
    told.update((file, method.record.id) for file in failed for method in failed[file])
    for fault in (*_unlowered(inspection, told), *_cut_short(inspection)):
        if (fault.place.file, fault.member) not in told:
            told.add((fault.place.file, fault.member))
            yield fault


def _spans(method: Judged, number: int) -> bool:
    return method.judgement.first_line <= number <= method.judgement.last_line


def _unread(
    inspection: Inspection, file: str, number: int, reason: str, around: Sequence[Judged]
) -> Fault:
    """It belongs to the one method that failed around that line, or else to the file."""
    place = inspection.sources.start_of(file, number)
    # Stray text between types is taken for top-level statements, which the user never wrote.
    named = [method for method in around if _TOP_LEVEL not in method.record.id]
    if len(named) == 1 and (failure := named[0].judgement.failure):
        return replace(_fault(inspection, named[0], failure.cause, reason), place=place)
    return Fault(
        place=place,
        member=inspection.sources.id_of(file),
        heading=(),
        message=f"code was not checked: {reason}",
        advice=f"mend it, {_ACCEPT}",
    )


def _unlowered(inspection: Inspection, told: Collection[tuple[str, str]]) -> Iterator[Fault]:
    """Code that parsed and then met a limit or a bug, in a method or in an initialiser.

    `told` pairs files with the reasons that were given for them already.
    """
    for program in inspection.analysis.programs:
        files = program.files
        for method in inspection.focus.methods_of(program):
            losses = [
                instruction
                for procedure in procedures_of(program.solution, method.key)
                for instruction in procedure.instructions
                if type(instruction) is Opaque and instruction.cause in _MISHAPS
            ]
            loss, source = losses[-1] if losses else None, method.source
            if loss and source and source.file in files and (source.file, loss.subject) not in told:
                message, advice = _words(method.id, loss.cause, loss.subject)
                place = inspection.sources.place(source.file, unpack(source.span))
                heading = (source.line,)
                yield Fault(
                    place=place, member=method.id, heading=heading, message=message, advice=advice
                )


def _cut_short(inspection: Inspection) -> Iterator[Fault]:
    """The methods that were read, and left unknown by a limit, a bug or code that was not read.

    A mere caller of such code is reported only if it claims to be pure, or once was.
    """
    blocked = [
        method
        for method in inspection.methods
        if method.judgement.verdict is Verdict.UNKNOWN
        and not method.judgement.failure
        and any(blocker.cause in _REMEDIES for blocker in method.judgement.blockers)
    ]
    listed = {method.record.id for method in inspection.all_methods}
    unread = {notice.file for notice in inspection.notices if notice.unread}
    for method in blocked:
        own_id = method.record.id
        entry = inspection.once_pure.get(own_id)
        is_owed = (entry is not None and entry.is_sure) or inspection.claim_of(method) is not None
        for (cause, subject), chain in inspection.analysis.explain(method.judgement).blockers:
            if cause not in _REMEDIES:
                continue
            origin = guilty_step(chain).member if chain else own_id
            if cause is Cause.VARIANT:
                is_new = is_owed
            elif cause is Cause.SYNTAX_ERROR and origin == own_id:
                is_new = is_owed and not unread  # A damaged file may hide an override.
            else:
                is_new = origin == own_id or (is_owed and origin not in listed)
            if is_new:
                yield replace(_fault(inspection, method, cause, subject), chain=chain)
                break


def _fault(inspection: Inspection, method: Judged, cause: Cause, reason: str) -> Fault:
    fault = inspection.fault_in(method, *_words(method.record.id, cause, reason))
    return replace(fault, basis=Basis.STATIC)


def _words(member: str, cause: Cause, reason: str) -> tuple[str, str]:
    """The message, and the advice."""
    detail = reason if reason.startswith("syntax error") else f"{CAUSES[cause]} ({reason})"
    remedy = _REMEDIES.get(cause, "see 'purity explain'")
    return f"{short_name(member)} was not checked: {detail}", f"{remedy}, {_ACCEPT}"


def without_code(file: str, file_id: str, error: NoCodeError) -> Fault:
    """The fault of a path that leads to no C#. The error starts with the path, as it was typed."""
    reason = "; ".join(str(error).split("\n"))
    return Fault(
        place=Place(file, Span.of_line(1)),
        member=file_id,
        heading=(),
        message=f"nothing was checked: {reason}",
        advice="give the path of the code",
    )


RULE = Rule(
    code="PUR008",
    name="unchecked-code",
    summary="Some code could not be checked",
    help="A syntax error, an unreadable file, a missing project, a size limit or a bug kept the "
    "other rules from this code, so it may hold findings that are not shown. Mend the cause, or "
    "record it with 'purity check --update-baseline'.",
    find=_find,
)
