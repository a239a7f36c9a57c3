"""Supplies the solver with library types and members, which the IR names by key alone.

A member of the base library is modelled on its entry in the catalogue. One of a referenced
assembly is lowered from its IL, when it is first called.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from purity._analysis.ir.instructions import Assume
from purity._analysis.ir.program import SKETCH, Procedure, Role, TypeOutline, id_of, owner_of
from purity._analysis.ir.unseen import unseen
from purity._base.vocabulary import Assumption, Cause
from purity._csharp.binding.anonymous import anonymous_type_named
from purity._csharp.binding.shapes import lineage
from purity._csharp.il.assemblies import Assembly
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of, member_keyed, pack_meaning, signature_of
from purity._csharp.library.models import model_of
from purity._csharp.library.pack_members.restored import (
    complete_meaning,
    partial_meaning,
    with_effects,
)
from purity._csharp.library.pack_members.sketches import sketch
from purity._csharp.library.packs.format import Meaning
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.lowering.members import lower_member
from purity._csharp.lowering.outlines import outline_of
from purity._csharp.symbols.library import Library
from purity._csharp.symbols.members import Field, Member, Method, MethodKind
from purity._csharp.symbols.types import Accessibility, NamedType, Type, TypeDefinition


class LibraryIndex:
    def __init__(self, libraries: Iterable[Library], packs: PackSet | None = None) -> None:
        self._packs = packs = packs or PackSet(())
        described = packs.libraries(packs.packs)
        self._libraries = {library.assembly: library for library in (*libraries, *described)}
        self._assemblies = [each for each in self._libraries.values() if isinstance(each, Assembly)]
        self._outlines: dict[str, TypeOutline | None] = {}
        self._subtypes: dict[str, list[TypeOutline]] = {}
        self._has_mutator: dict[str, bool] = {}
        self._members: dict[str, Member | None] = {}
        self._procedures: dict[str, Procedure] = {}

    def outline(self, key: str) -> TypeOutline | None:
        if key not in self._outlines:
            definition = self._definition(key)
            self._outlines[key] = self._outline(definition) if definition else None
        return self._outlines[key]

    def _outline(self, definition: TypeDefinition) -> TypeOutline:
        outline, library = outline_of(definition), self._libraries[definition.assembly]
        if not isinstance(library, Assembly):
            return outline
        has_contract = self._packs.catalogue.sections_of(definition.full_name)
        if definition.is_abstract and not (library.image.is_reference or has_contract):
            return outline
        # Something that cannot be seen fills these slots, and the abstract member stands for it.
        filled = {
            slot: keys if keys or "|" not in slot else (slot,)
            for slot, keys in outline.implementations.items()
        }
        return replace(outline, implementations=filled)

    def subtypes(self, key: str) -> Sequence[TypeOutline]:
        """The types that assemblies derive from one of their own.

        Those derived from the base library's are left out: its entries cover any implementation.
        """
        if key not in self._subtypes:
            root = self._definition(key)
            reached = [root] if root and root.is_source else []
            if root and self._packs.declares(root.full_name):
                reached = []  # A pack's entries cover them too.
            for definition in reached:
                found = (each for one in self._assemblies for each in one.subtypes(definition))
                reached += [each for each in found if each not in reached]
            self._subtypes[key] = [*filter(None, (self.outline(each.key) for each in reached[1:]))]
        return self._subtypes[key]

    def may_change(self, field: str) -> bool:
        """Whether an assembly's static field may be changed by code that is never lowered."""
        found = self._member(field) if self._assemblies else None
        return isinstance(found, Field) and found.owner.definition.is_source and _may_change(found)

    def has_mutator(self, type_: str) -> bool:
        """Whether a library's type has a public member that changes its object."""
        if type_ not in self._has_mutator:
            definition = self._definition(type_)
            self._has_mutator[type_] = definition is not None and _has_mutator(definition)
        return self._has_mutator[type_]

    def procedure(self, key: str) -> Procedure:
        member, _, number = key.rpartition("/")
        if key not in self._procedures and number.isdecimal():
            self.procedure(member)  # A delegate's code is lowered along with its member.
        if key not in self._procedures and key.startswith(SKETCH):
            self._procedures[key] = sketch(key)
        if key not in self._procedures:
            method = self._member(key)
            nameless = Procedure(key, Role.LIBRARY, (), 0, (), member=key)
            made = (
                self.lower(method)
                if isinstance(method, Method)
                else [unseen(nameless, Cause.UNRESOLVED)]
            )
            self._procedures.update((each.key, each) for each in made)
        return self._procedures[key]

    def lower(self, method: Method) -> list[Procedure]:
        """The method's procedure, then those of its delegates."""
        library = self._libraries[method.owner.definition.assembly]
        if not isinstance(library, Assembly):
            meaning, model = pack_meaning(method), model_of(method, packs=self._packs)
            return [_resting_on(meaning, model) if meaning else model]
        if meaning := complete_meaning(self._packs, method):
            return [_resting_on(meaning, model_of(method, meaning.entry, self._packs))]
        own, *delegates = lower_compiled(library, method)
        if meaning := partial_meaning(self._packs, method):
            own = _resting_on(meaning, with_effects(own, meaning))
        return [own, *delegates]

    def _member(self, key: str) -> Member | None:
        if key not in self._members:
            owner = owner_of(key)
            # The key of an extension block's member names the block, within its class.
            definition = self._definition(owner) or self._definition(owner.rpartition(".<G>$")[0])
            self._members[key] = member_keyed(definition, key) if definition else None
        return self._members[key]

    def _definition(self, key: str) -> TypeDefinition | None:
        library = self._libraries.get(key.rpartition("|")[0]) if "|" in key else None
        if library is None:
            return None
        return anonymous_type_named(id_of(key)) or library.defined_type(id_of(key))


def _resting_on(meaning: Meaning, procedure: Procedure) -> Procedure:
    instructions = (*procedure.instructions, Assume(Assumption.PACK))
    return replace(procedure, instructions=instructions, pack=meaning.pack)


def lower_compiled(assembly: Assembly, method: Method) -> list[Procedure]:
    """A failure costs only this method."""
    from purity._csharp.il.bodies import UnreadableError  # Most scans need not import dncil.
    from purity._csharp.il.raising import raise_method

    cause, subject = Cause.UNCATALOGUED if assembly.image.is_reference else Cause.EXTERN, ""
    try:
        if function := raise_method(assembly, method):
            return lower_member(method, function, is_test=False).procedures
        if method.is_abstract and not assembly.image.is_reference:
            cause = Cause.UNIMPLEMENTED
    except UnreadableError:
        cause = Cause.UNSUPPORTED
    except MemoryError:
        raise
    except Exception as error:  # Damaged code may fail in any way.
        cause, subject = Cause.INTERNAL_ERROR, f"{method.id}: {type(error).__name__}: {error}"
    return [unseen(signature_of(method, Role.LIBRARY), cause, subject)]


def _has_mutator(definition: TypeDefinition) -> bool:
    type_ = definition.type
    if definition.full_name == "System.Array":
        return True
    is_copied = type_.is_value_type and not layout.is_view(type_)
    if is_copied or layout.has_trait(definition, "immutable"):
        return False
    owners = (supertype.definition for supertype in lineage(type_))
    return any(
        _is_mutator(member)
        for owner in owners
        if owner.is_interface == definition.is_interface
        for member in owner.all_members
        if member.accessibility is Accessibility.PUBLIC
        and member.is_nameable
        and not member.is_static
    )


def _is_mutator(member: Member) -> bool:
    if not isinstance(member, Method):
        return isinstance(member, Field) and not member.is_readonly
    if member.kind is MethodKind.CONSTRUCTOR or member.is_init:
        return False
    entry = entry_of(member)
    if entry is None:
        return member.return_type is None  # It can only be called for its effect.
    return "this" in entry.writes or (member.returns_ref and not member.returns_readonly_ref)


def _may_change(field: Field, around: tuple[Type, ...] = ()) -> bool:
    type_ = field.type
    if not (field.is_readonly or field.is_const or (around and field.owner.is_value_type)):
        return True
    if not layout.holds_references(type_) or layout.is_delegate(type_) or type_ in around:
        return False
    if not (isinstance(type_, NamedType) and type_.definition.is_source and not type_.arguments):
        return True
    definitions = (each.definition for each in lineage(type_))
    fields = (
        each for owner in definitions for each in owner.all_members if isinstance(each, Field)
    )
    return type_.definition.is_abstract or any(
        _may_change(each, (*around, type_)) for each in fields if not each.is_static
    )
