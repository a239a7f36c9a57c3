"""Holds the shipped table against the reference pack, to catch typos and over-eager wildcards."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

import pytest

from purity._base.vocabulary import Effect
from purity._csharp.library.entries import VERBS
from purity._csharp.library.table import Rule, load_table
from purity._csharp.metadata import records
from purity._csharp.metadata.store import Store, base_library_path


class Member(NamedTuple):
    owner: records.TypeRecord
    record: records.MethodRecord
    name: str
    generics: tuple[str, ...]
    parameter_types: tuple[str, ...]
    rule: Rule

    def __repr__(self) -> str:
        return f"{self.owner.full_name}.{self.name}({','.join(self.parameter_types)})"

    @property
    def seems_harmless(self) -> bool:
        entry = self.rule.entry
        visible = {Effect.IO, Effect.LOGS, Effect.WRITES_STATIC, Effect.RAISES_EVENT}
        changed = {*entry.writes, *entry.disposes}.intersection(self.operands)
        return not (entry.cause or changed or entry.effects & visible)

    @property
    def operands(self) -> list[str]:
        """What a clause may call the receiver and the parameters."""
        names = [] if self.record.is_static else ["this"]
        for position, parameter in enumerate(self.record.parameters):
            names += (parameter.name, f"${position}")
        return names

    @property
    def writes_by_signature(self) -> bool:
        return any(
            parameter.passing in ("ref", "out") or spelled in ("Span", "Memory")
            for parameter, spelled in zip(self.record.parameters, self.parameter_types, strict=True)
        )


def simple_name(reference, of_type: list[str], of_method: list[str]) -> str:
    match reference:
        case records.Named(name):
            return name.rpartition(".")[2].partition("`")[0]
        case records.Array(element, rank):
            return f"{simple_name(element, of_type, of_method)}[{',' * (rank - 1)}]"
        case records.Pointer(element):
            return f"{simple_name(element, of_type, of_method)}*"
        case records.Variable(ordinal):
            return (of_method if reference.of_method else of_type)[ordinal]
    return "Void" if reference is None else "Object"


def generic_names(store: Store, owner: records.TypeRecord) -> list[str]:
    outer = owner.containing_type and store.read(owner.containing_type)
    return [
        *(generic_names(store, outer) if outer else ()),
        *(p.name for p in owner.type_parameters),
    ]


def catalogued(store: Store, owner: records.TypeRecord) -> Iterator[Member]:
    of_type = generic_names(store, owner)
    for record in (
        *owner.methods,
        *(accessor for each in owner.properties for accessor in each.accessors),
        *(accessor for each in owner.events for accessor in (each.adder, each.remover)),
        *(records.MethodRecord(field.name, field.type) for field in owner.fields),
    ):
        if record.explicit_interface:
            continue
        name = record.name.replace(".", "#")
        of_method = [each.name for each in record.type_parameters]
        types = tuple(simple_name(each.type, of_type, of_method) for each in record.parameters)
        if rule := load_table().rule(owner.full_name, name, types):
            yield Member(owner, record, name, (*of_type, *of_method), types, rule)


@pytest.fixture(scope="module")
def store() -> Store:
    return Store.open(base_library_path())


@pytest.fixture(scope="module")
def members(store) -> list[Member]:
    names = [name for name in store.index.types if load_table().sections_of(name)]
    return [member for name in names for member in catalogued(store, store.read(name))]


@pytest.fixture(scope="module")
def decided(members) -> dict[Rule, list[Member]]:
    """Every line, with the members for which it is the first to match."""
    found = defaultdict(list)
    for member in members:
        found[member.rule].append(member)
    return {rule: found[rule] for section in load_table().sections for rule in section.rules}


def check(suspects: Iterable[Member], excused: str = "") -> None:
    """No member is a suspect, but for those whose `Type.Name` ends in a word of `excused`."""
    excuse = re.compile(rf".*\.({'|'.join(excused.split())})")
    assert [
        (member, member.rule.where)
        for member in suspects
        if not excuse.fullmatch(f"{member.owner.full_name}.{member.name}")
    ] == []


def test_every_type_pattern_matches_a_type(store):
    assert [
        (section.where, pattern)
        for section in load_table().sections
        for pattern in section.types
        if pattern not in store.index.types
        and not any(fnmatchcase(name, pattern) for name in store.index.types)
    ] == []


def test_every_member_pattern_decides_a_member(decided):
    assert [
        (rule.where, pattern)
        for rule, members in decided.items()
        for pattern in rule.patterns
        if not any(pattern.matches(member.name, member.parameter_types) for member in members)
    ] == []


def test_every_name_in_a_clause_belongs_to_a_member(decided):
    def names(member: Member, verb: str) -> Iterator[str]:
        yield from member.operands
        if verb == "returns":
            yield from ("fresh", "static", "unknown")
        if verb in (
            "formats",
            "equates",
            "hashes",
            "compares",
            "scatters",
            "serializes",
            "deserializes",
        ):
            yield from member.generics

    assert [
        (rule.where, verb, name)
        for rule, members in decided.items()
        for verb in VERBS
        for name in getattr(rule.entry, verb)
        if not any(name in names(member, verb) for member in members)
    ] == []


def test_a_void_member_does_something(members):
    check(
        (
            member
            for member in members
            if member.record.returns is None
            and member.name != "#ctor"
            and member.seems_harmless
            and not member.writes_by_signature
            and Effect.THROWS not in member.rule.entry.effects
        ),
        excused=r"""
            ForAll ForEach Parallel.Invoke ExecutionContext.Run \w*OnCompleted
            \w*Barrier\w* \w+Fence \w*Prefetch\w+ Pause X86Serialize.Serialize ArmBase.Yield
            SpinUntil SpinWait Task.Wait Task.WaitAll GetResult
            Debug.Assert Contract\.\w+ CheckReentrancy EnsureSufficientExecutionStack KeepAlive
            \w*Enumerator.Dispose Scope.Dispose MemoryHandle.Dispose Object.Finalize
            \w*MemoryStream.Flush
        """,
    )


def test_a_destination_is_written(members):
    def leaves_unwritten(member: Member) -> bool:
        entry = member.rule.entry
        used = {*entry.writes, *entry.returns, *entry.owns}
        return any(
            re.fullmatch(r"dest.*|dst|out[A-Z].*|output.*|writer", parameter.name)
            and re.search(r"(\]|\*|Array|Stream|Writer|Builder|Segment)$", spelled)
            and parameter.passing == "value"
            and not {parameter.name, f"${position}"} & used
            for position, (parameter, spelled) in enumerate(
                zip(member.record.parameters, member.parameter_types, strict=True)
            )
        )

    check(
        (
            member
            for member in members
            if not (member.rule.entry.cause or Effect.IO in member.rule.entry.effects)
            and leaves_unwritten(member)
        ),
        excused="Stream.ValidateCopyToArguments",
    )


def test_an_immutable_class_is_never_written(members):
    check(
        member
        for member in members
        if member.owner.kind != "struct"
        and load_table().is_immutable(member.owner.full_name)
        and "this" in (*member.rule.entry.writes, *member.rule.entry.disposes)
    )


def test_advancing_an_enumerator_does_not_write_its_collection(members):
    check(
        (
            member
            for member in members
            if member.name == "GetEnumerator"
            and member.seems_harmless
            and member.rule.entry.returns != ("fresh",)
        ),
        excused="Span`1.GetEnumerator ReadOnlySequence`1.GetEnumerator",
    )
