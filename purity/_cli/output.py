"""Sends a document to standard output or to a file. This alone decides what may be replaced."""

import os
from argparse import Namespace
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from purity._base.errors import InputError
from purity._base.files import BASELINE, is_read_only, replace_file
from purity._cli import outputs, terminal
from purity._cli.outputs import Output
from purity._project.workspace.text import read_source
from purity._uses.reports.formats import Document
from purity._uses.reports.logs import defused_line
from purity._uses.reports.text import plain

# A build or a later scan would read a report of such a name, so not even a new one is made.
_INPUTS = (
    *(".cs", ".razor", ".cshtml", ".csproj", ".props", ".targets", ".sln", ".slnx", ".slnf"),
    *(".xaml", ".axaml", ".proto"),
    *(".asmdef", ".asmref", ".rsp", "purity.toml"),
)
_STANDARD_OUTPUT = 1


def chosen_format(options: Namespace, by_suffix: Mapping[str, str], default: str) -> str:
    """The format that `--format` names, or else that the `--output` file's name suggests."""
    suffix = options.output.suffix.lower() if options.output else ""
    return options.format or by_suffix.get(suffix, default)


def check_destination(file: Path | None, output: Output) -> None:
    """Refuses a file that cannot or must not be written. Call it before a long scan."""
    if file is None or _is_standard_output(file):
        return
    if str(file) == "-":
        raise InputError("-: leave out --output to write to standard output")
    names = (file.name.lower(), Path(os.path.realpath(file)).name.lower())
    if any(name.endswith(_INPUTS) for name in names):
        raise InputError(f"{file}: not replaced, since it is an input; name another --output")
    if BASELINE in names and output is not outputs.BASELINE:
        raise InputError(f"{file}: that is the baseline; use 'purity check --update-baseline'")
    try:
        if file.is_dir():
            raise InputError(f"{file}: cannot be written: it is a folder")
        if not file.parent.is_dir():
            raise InputError(f"{file}: cannot be written: there is no folder {file.parent}")
        if file.is_file():
            _check_replaceable(file, output)
    except OSError as error:
        raise _unwritable(file, error) from error


def _check_replaceable(file: Path, output: Output) -> None:
    if not _is_own(file, output):
        raise InputError(
            f"{file}: not replaced, since it is not {output.name} as purity wrote it\n"
            "Name another --output, or delete that file if you do not need it."
        )
    if is_read_only(file):
        raise InputError(f"{file}: cannot be written: it is read-only")


def _is_own(file: Path, output: Output) -> bool:
    try:
        text = read_source(file).replace("\r\n", "\n")
    except InputError:
        return False
    if not text.strip():
        # Scripts make an empty file to write to. One with a second name may be a source.
        return file.stat().st_nlink == 1
    return output.recognises(text)


def check_folder(folder: Path) -> None:
    """Refuses a folder that cannot be made. It need not exist yet."""
    try:
        nearest = next((outer for outer in (folder, *folder.parents) if outer.exists()), None)
        if nearest and not nearest.is_dir():
            raise InputError(f"{folder}: cannot be written: {nearest} is a file, not a folder")
    except OSError as error:
        raise _unwritable(folder, error) from error


def deliver(document: Document, file: Path | None, output: Output) -> None:
    if file is None or _is_standard_output(file):
        terminal.show(document)
        return
    check_destination(file, output)  # It may have changed during the scan.
    text = document if isinstance(document, str) else plain(list(map(defused_line, document)))
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(text.encode())  # A device or a pipe must be written to, not replaced.
        else:
            replace_file(file, text.encode())
    except OSError as error:
        raise _unwritable(file, error) from error


def _is_standard_output(file: Path) -> bool:
    """`/dev/stdout` leads to the log that the shell has opened, which must not be replaced."""
    with suppress(OSError):
        return os.path.samestat(file.stat(), os.fstat(_STANDARD_OUTPUT))
    return False


def _unwritable(file: Path, error: OSError) -> InputError:
    return InputError(f"{file}: cannot be written: {error.strerror}")
