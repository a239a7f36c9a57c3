"""Opens the session that the flags of `execution_flags` describe."""

import signal
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from purity._base.errors import InputError, Notice
from purity._cli import terminal
from purity._cli.running import overrides_in, scan_with
from purity._project.settings.model import Settings
from purity._scan.preparing import prepare, settings_around
from purity._scan.scanning import checked_path
from purity._uses.testing.building import Assembly, build_projects, buildable, given_assemblies
from purity._uses.testing.risks import Risk
from purity._uses.testing.sdk import Sdk, find_sdk
from purity._uses.testing.session import Session, open_session, scan_as_built


@contextmanager
def session_with(options: Namespace) -> Iterator[Session]:
    sdk = find_sdk()
    path, overrides = checked_path(options.path), overrides_in(options)
    # The build comes first, since the scan reads the packages and sources that it leaves.
    assemblies = given_assemblies(options.assembly) or _build(sdk, path, overrides)
    scan = scan_with(options, partial(scan_as_built, sdk, assemblies))
    permitted = [Risk(each) for each in options.permit]
    # As an interrupt, it ends the runner and removes the scratch folders.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with open_session(scan, sdk, assemblies, permitted, options.type) as session:
            for assembly in session.unconfirmed:
                terminal.warn(Notice(assembly, "has no PDB, and is taken to be of this source"))
            yield session
    finally:
        signal.signal(signal.SIGTERM, usual)


def _build(sdk: Sdk, path: Path, overrides: Settings) -> list[Assembly]:
    workspace, _ = prepare(path, overrides)
    settings = settings_around(path, overrides)
    symbols = (settings.defines_for(str(project.path)) for project in workspace.projects)
    if any(chosen is not None for chosen in symbols) and buildable(workspace.projects):
        raise InputError(
            f"{path}: dotnet build would not use the symbols of --define or purity.toml, so other "
            "code would run than you asked for; build with them, and pass --assembly DLL"
        )
    with terminal.progress() as progress:
        return build_projects(sdk, buildable(workspace.projects), progress)
