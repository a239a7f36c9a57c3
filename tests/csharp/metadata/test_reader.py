"""Reads what the real compiler makes of `Sample.cs`, which must agree with its source."""

import random
import subprocess
from pathlib import Path

import pytest

from benchmarks.tables.signatures import read_assembly
from purity._base.errors import InputError
from purity._csharp.metadata.store import Store, encode_types
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.ids import type_id
from purity._csharp.symbols.library import Library, base_library
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import Accessibility, Attribute
from purity._csharp.syntax.parser import parse

SOURCE = Path(__file__).with_name("Sample.cs")
VISIBLE = (Accessibility.PUBLIC, Accessibility.PROTECTED, Accessibility.PROTECTED_INTERNAL)


@pytest.fixture(scope="module")
def assembly(dotnet, tmp_path_factory):
    compiler = max(dotnet.parent.glob("sdk/*/Roslyn/bincore/csc.dll"))
    pack_folder = max(dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    references = [f"-r:{each}" for each in sorted(pack_folder.glob("System.[CLR]*.dll"))]
    output = tmp_path_factory.mktemp("sample") / "Sample.dll"
    options = ["-t:library", "-unsafe", "-deterministic", f"-out:{output}"]
    subprocess.run([dotnet, compiler, *options, *references, SOURCE], check=True)
    return output


@pytest.fixture(scope="module")
def library(assembly):
    return Library(
        "Sample", Store(encode_types(read_assembly(assembly)), "Sample"), [base_library()]
    )


def describe_type(definition):
    flags = ("is_sealed", "is_abstract", "is_static", "is_readonly", "is_ref")
    return (
        definition.kind,
        [flag for flag in flags if getattr(definition, flag)],
        [describe_type_parameter(each) for each in definition.type_parameters],
        type_id(definition.enum_underlying_type),
        {
            each.id: describe_member(each)
            for each in definition.all_members
            if each.accessibility in VISIBLE or each.explicit_interface
        },
    )


def describe_type_parameter(parameter):
    flags = (parameter.has_class_constraint, parameter.has_struct_constraint)
    constraints = [type_id(each) for each in parameter.constraints]
    return parameter.name, parameter.variance, flags, constraints


def describe_member(member):
    flags = ("is_static", "is_virtual", "is_abstract", "is_override", "is_sealed", "is_readonly")
    common = (member.name, [flag for flag in flags if getattr(member, flag)])
    if isinstance(member, Field):
        return common, type_id(member.type), member.value, member.is_const, member.is_volatile
    if not isinstance(member, Method):
        return common, type_id(member.type), type_id(member.extended_type)
    return (
        common,
        (member.kind, member.is_init, member.is_extension, member.returns_readonly_ref),
        type_id(member.return_type),
        [describe_type_parameter(each) for each in member.type_parameters],
        [(p.name, p.ref_kind, p.is_params, p.is_optional, p.default) for p in member.parameters],
    )


@pytest.mark.parametrize(
    "name",
    ["Small", "IShape`1", "Base", "Outer`1", "Outer`1.Inner`1", "Handler", "Extensions", "Marked"],
)
def test_metadata_agrees_with_source(library, name):
    source = Compilation("Sample", [("Sample.cs", parse(SOURCE.read_text("utf-8"), frozenset()))])
    full_name = f"Sample.{name}"
    assert describe_type(library.find_type(full_name)) == describe_type(source.find_type(full_name))


def test_internal_types_leave_no_trace(library):
    assert "Sample.IHidden" not in library.type_names
    assert not library.find_type("Sample.Outer`1").has_missing_ancestor


def test_delegates(library):
    assert library.find_type("Sample.Reader`2").delegate_signature.returns_readonly_ref


def test_tuple_names(library):
    (method,) = library.find_type("Sample.Outer`1").members("Names")
    (outer,) = method.return_type.arguments
    assert (outer.element_names, outer.arguments[1].element_names) == (("A", "C"), ("B", None))
    assert method.parameters[0].type.element_names == ("A", *[None] * 6, "H")


def test_attributes(library):
    marked = library.find_type("Sample.Marked")

    def on(name):
        attributes = marked.members(name)[0].attributes
        return [(each.name.rpartition(".")[2], *each.arguments) for each in attributes]

    assert marked.attributes == (
        Attribute(
            "System.Runtime.CompilerServices.CollectionBuilderAttribute", (marked.type, "Create")
        ),
        Attribute("System.Runtime.CompilerServices.InlineArrayAttribute", (4,)),
    )
    assert on("Trace") == [("ConditionalAttribute", "A"), ("ConditionalAttribute", "B")]
    assert on("Fail") == [("DoesNotReturnAttribute",), ("OverloadResolutionPriorityAttribute", -1)]
    assert on("Removed") == [("ObsoleteAttribute", None, True)]
    assert on("Discouraged") == []
    assert library.find_type("Sample.Handler").attributes == ()


def test_source_can_use_a_library(library):
    unit = parse("using Sample; class C : Outer<int> { int x; }", frozenset())
    definition = Compilation("App", [("C.cs", unit)], libraries=[library]).find_type("C")
    assert definition.base_type.definition.key == "Sample|Sample.Outer`1"
    ((top,),) = definition.fields[0].source.scope.extension_members("Top")
    assert top.setter.parameters[0].type == top.extended_type


def test_damage_is_reported_or_harmless(assembly, tmp_path):
    image, generator = assembly.read_bytes(), random.Random(0)
    start = image.index(b"BSJB")
    path = tmp_path / "Damaged.dll"
    messages = []
    for _ in range(40):
        damaged = bytearray(image)
        for _ in range(5):
            damaged[generator.randrange(start, len(image))] = generator.randrange(256)
        path.write_bytes(damaged)
        try:
            read_assembly(path)
        except InputError as error:
            messages.append(str(error))
    assert messages
    assert all(message.startswith(f"{path}: not a valid") for message in messages)
