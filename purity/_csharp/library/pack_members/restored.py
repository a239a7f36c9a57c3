"""Puts a pack's entries above the IL of an assembly that the scan has too."""

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import Procedure
from purity._csharp.library.conventions import entry_of, methods_named, pack_meaning, simple_name
from purity._csharp.library.entries import VERBS, Entry
from purity._csharp.library.packs.catalogue import Match
from purity._csharp.library.packs.format import Meaning
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.members import Method


def complete_meaning(packs: PackSet, method: Method) -> Meaning | None:
    """What replaces the method's code: its signature's entry, or a vouched line that names it."""
    own = packs.own_type(method.owner.definition.full_name)
    types = _types_of(method)
    for namesake in methods_named(own.type, method.name) if own else ():
        is_alike = _types_of(namesake)[: len(types)] == types and all(
            parameter.is_optional for parameter in namesake.parameters[len(types) :]
        )
        is_alike &= len(namesake.type_parameters) == len(method.type_parameters)
        if is_alike and (meaning := pack_meaning(namesake)) and (entry := entry_of(namesake)):
            return replace(meaning, entry=_by_position(entry, namesake, method))
    found = _match(packs, method)
    return found.meaning if found and found.names_member and found.meaning.is_vouched else None


def partial_meaning(packs: PackSet, method: Method) -> Meaning | None:
    """The line that would apply by name, if the assembly were not there."""
    found = _match(packs, method)
    return found.meaning if found else None


def _match(packs: PackSet, method: Method) -> Match | None:
    owner, name = method.owner.definition, method.name.replace(".", "#")
    return packs.catalogue.match(owner.full_name, name, _types_of(method))


def with_effects(procedure: Procedure, meaning: Meaning) -> Procedure:
    """Adds what the line says to what the code shows."""
    builder, entry = Builder(procedure.variable_count), meaning.entry
    for effect in entry.performed:
        builder.perform(effect)
    first = sum(formal.is_receiver for formal in procedure.formals)
    for variable, formal in enumerate(procedure.formals):
        names = ("this",) if formal.is_receiver else ("arguments", f"${variable - first}")
        if any(name in entry.writes for name in names):
            builder.store(variable)
        if any(name in entry.disposes for name in names):
            builder.store(variable, write=ir.Write.DISPOSE)
    return replace(procedure, instructions=(*procedure.instructions, *builder.instructions))


def _types_of(method: Method) -> list[str]:
    return [simple_name(parameter.type) for parameter in method.parameters]


def _by_position(entry: Entry, method: Method, compiled: Method) -> Entry:
    """The assembly may call the parameters something else."""
    positions = {parameter.name: f"${n}" for n, parameter in enumerate(method.parameters)}
    positions |= {
        parameter.name: real.name
        for parameter, real in zip(method.type_parameters, compiled.type_parameters, strict=True)
    }
    renamed = {
        verb: tuple(positions.get(name, name) for name in getattr(entry, verb)) for verb in VERBS
    }
    return replace(entry, **renamed)
