"""`purity export`: the pure methods, as another tool reads them."""

from argparse import Namespace
from pathlib import Path

from purity._base.errors import InputError
from purity._cli import outputs, terminal
from purity._cli.output import check_destination, check_folder, chosen_format, deliver
from purity._cli.outputs import Output
from purity._cli.running import scan_with
from purity._cli.vouching import candidates_with
from purity._scan.scanning import Scan
from purity._uses.claims.proofs import Candidate
from purity._uses.exports import ca1806, observers, resharper
from purity._uses.exports.identifiers import count_inexact
from purity._uses.reports.text import counted

_CA1806 = Output("an export for CA1806", ca1806.is_unedited)
_RESHARPER = Output("an export for ReSharper", resharper.is_unedited)


def run(options: Namespace) -> None:
    {"ca1806": _ca1806, "resharper": _resharper, "observers": _observers}[options.kind](options)


def _observers(options: Namespace) -> None:
    file = options.output
    check_destination(file, outputs.OBSERVERS)
    name = chosen_format(options, {".json": "json"}, "list")
    render = observers.as_json if name == "json" else observers.as_list
    deliver(render(observers.observers(scan_with(options))), file, outputs.OBSERVERS)


def _ca1806(options: Namespace) -> None:
    file = options.output
    check_destination(file, _CA1806)
    is_global = file is not None and file.name.lower().endswith(".globalconfig")
    found = _candidates(options, _static_scan(options))
    deliver(ca1806.as_settings(found, is_global=is_global), file, _CA1806)


def _resharper(options: Namespace) -> None:
    output = options.output
    is_folder = output is not None and output.suffix.lower() != ".xml"
    if is_folder:
        check_folder(output)
    else:
        check_destination(output, _RESHARPER)
    scan = _static_scan(options)
    files = resharper.annotation_files(scan.analysis.programs, _candidates(options, scan))
    if not files:
        raise InputError(f"{options.path}: it has no project to annotate; tests are left out")
    if is_folder:
        _fill(output, files)
    elif len(files) == 1:
        deliver(files.popitem()[1], output, _RESHARPER)
    else:
        raise InputError(
            f"{options.path}: it builds {len(files)} assemblies, and each needs a file of its own\n"
            "Give --output a folder, or export one project."
        )


def _fill(folder: Path, files: dict[str, str]) -> None:
    for name in files:
        if (folder / name).exists():
            check_destination(folder / name, _RESHARPER)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from error
    for name, text in files.items():
        deliver(text, folder / name, _RESHARPER)
        terminal.note(f"wrote {folder / name}")


def _static_scan(options: Namespace) -> Scan:
    """No prediction is exported to these tools, so the forest need not be asked."""
    given = {"--format": options.format, "--model": options.model, "--threshold": options.threshold}
    if flag := next(filter(given.get, given), None):
        raise InputError(f"{flag} is only for observers, not for {options.kind}")
    options.static_only = True
    return scan_with(options)


def _candidates(options: Namespace, scan: Scan) -> list[Candidate]:
    found = candidates_with(options, scan, binds_tests=False)
    if inexact := count_inexact(found):
        terminal.note(
            f"left out {counted(inexact, 'pure method')} with a parameter of a missing type; "
            "restore the packages, or pass --reference"
        )
    return found
