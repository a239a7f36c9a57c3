"""The generators of CommunityToolkit.Mvvm: observable properties, and commands."""

import re
from collections.abc import Iterator
from typing import Final

from purity._csharp.generators.attributes.framework import awaits_generator, with_accessors
from purity._csharp.generators.attributes.spelling import (
    attributes_named,
    identifier_in,
    last_name,
    named_argument,
    spelled,
    type_arguments,
)
from purity._csharp.generators.drafts import members_from
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    FieldDeclaration,
    Member,
    MethodDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
)

_INPUT: Final = "global::CommunityToolkit.Mvvm.Input"
_MODEL: Final = "global::System.ComponentModel"
_COMPARER: Final = "global::System.Collections.Generic.EqualityComparer"
_STAGES: Final = ("Changing", "Changed")


def observable_property(member: Member, owner: TypeDeclaration) -> Iterator[Member]:
    if isinstance(member, FieldDeclaration):
        bare = member.name[2:] if member.name.startswith("m_") else member.name.lstrip("_")
        name, type_ = bare[:1].upper() + bare[1:], spelled(member.type)
        if not name.isidentifier() or name == member.name:  # The generator refuses it too.
            return
        accessors = _accessors(member, owner, name, f"this.@{member.name}", "set")
        yield from members_from(f"public {type_} {name} {{ {accessors} }}", member)
    elif isinstance(member, PropertyDeclaration) and awaits_generator(member):
        name, type_ = member.name, spelled(member.type)
        setter = "init" if any(one.name == "init" for one in member.accessors) else "set"
        yield with_accessors(member, _accessors(member, owner, name, "field", setter))
    else:
        return
    hooks = (
        f"partial void On{name}{stage}({parameters});"
        for stage in _STAGES
        for parameters in (f"{type_} value", f"{type_} oldValue, {type_} newValue")
    )
    yield from members_from("\n".join(hooks), member)


def _accessors(
    member: FieldDeclaration | PropertyDeclaration,
    owner: TypeDeclaration,
    name: str,
    storage: str,
    setter: str,
) -> str:
    def announce(stage: str) -> str:
        hooks = f"On{name}{stage}(value); On{name}{stage}(__old, value);"
        return f'{hooks} OnProperty{stage}(new {_MODEL}.Property{stage}EventArgs("{name}"));'

    def asks(attribute: str) -> bool:
        return bool(attributes_named(member, attribute) or attributes_named(owner, attribute))

    steps = [announce("Changing"), f"{storage} = value;", announce("Changed")]
    if asks("NotifyDataErrorInfo"):
        steps.append(f'ValidateProperty(value, "{name}");')
    if asks("NotifyPropertyChangedRecipients"):
        steps.append(f'Broadcast(__old, value, "{name}");')
    for attribute in attributes_named(member, "NotifyCanExecuteChangedFor"):
        commands = filter(None, (identifier_in(given.value) for given in attribute.arguments))
        steps += (f"@{command}.NotifyCanExecuteChanged();" for command in commands)
    is_same = f"{_COMPARER}<{spelled(member.type)}>.Default.Equals(__old, value)"
    change = f"var __old = {storage}; if (!{is_same}) {{ {' '.join(steps)} }}"
    return f"get => {storage}; {setter} {{ {change} }}"


def observable_object(owner: TypeDeclaration) -> Iterator[Member]:
    """What an attribute gives a class that cannot derive from `ObservableObject`."""
    caller = "[global::System.Runtime.CompilerServices.CallerMemberName] string propertyName = null"
    members = [
        f"""public event {_MODEL}.Property{stage}EventHandler Property{stage};
        protected virtual void OnProperty{stage}({_MODEL}.Property{stage}EventArgs e)
            => Property{stage}?.Invoke(this, e);
        protected void OnProperty{stage}({caller})
            => OnProperty{stage}(new {_MODEL}.Property{stage}EventArgs(propertyName));"""
        for stage in _STAGES
    ]
    members.append(
        f"""protected bool SetProperty<T>(ref T storage, T newValue, {caller}) {{
            if ({_COMPARER}<T>.Default.Equals(storage, newValue)) return false;
            OnPropertyChanging(propertyName); storage = newValue; OnPropertyChanged(propertyName);
            return true;
        }}"""
    )
    yield from members_from("\n".join(members), owner)


def relay_command(method: Member, owner: TypeDeclaration) -> Iterator[Member]:
    if not isinstance(method, MethodDeclaration):
        return
    is_async = last_name(method.returns) == "Task"
    name = re.sub(r"^On(?=[^\Wa-z\d])", "", method.name)
    name = name.removesuffix("Async") if is_async else name
    taken = [one.type for one in method.parameters if last_name(one.type) != "CancellationToken"]
    kind = f"{'Async' if is_async else ''}RelayCommand{type_arguments(taken)}"
    types = [parameter.type for parameter in method.parameters]
    delegate = f"Func{type_arguments([*types, method.returns])}"
    if not is_async:
        delegate = f"Action{type_arguments(types)}"
    arguments = [f"new global::System.{delegate}(@{method.name})"]
    attribute = attributes_named(method, "RelayCommand")[0]
    if guard := identifier_in(named_argument(attribute, "CanExecute")):
        arguments.append(_guard(guard, owner, "value" if taken else ""))
    storage = f"{name[:1].lower()}{name[1:]}Command"
    storage = storage if storage != f"{name}Command" else f"_{storage}"
    members = f"""private {_INPUT}.{kind} {storage};
        public {_INPUT}.I{kind} {name}Command
            => {storage} ??= new {_INPUT}.{kind}({", ".join(arguments)});"""
    match named_argument(attribute, "IncludeCancelCommand"):
        case tree.Literal(value=True):
            create = f"{_INPUT}.IAsyncRelayCommandExtensions.CreateCancelCommand({name}Command)"
            command = "global::System.Windows.Input.ICommand"
            members += f"public {command} {name}CancelCommand => field ??= {create};"
    yield from members_from(members, method)


def _guard(name: str, owner: TypeDeclaration, parameter: str) -> str:
    """`CanExecute` names a method, which may ignore the command's parameter, or a property."""
    for member in owner.members:
        if isinstance(member, MethodDeclaration) and member.name == name:
            return f"({parameter}) => this.@{name}({parameter if member.parameters else ''})"
    return f"({parameter}) => this.@{name}"
