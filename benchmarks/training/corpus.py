"""Rebuilds the shipped models and their card from a folder of repositories.

The work goes through joblib, so the caller decides where it runs. Each repository's harvest is kept
as it arrives, under a digest of all that it depends on, and a later run resumes from it.
"""

import csv
import hashlib
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from joblib import Parallel, delayed
from msgspec import DecodeError, json, msgpack
from msgspec.structs import replace

import purity
from benchmarks.training import harvest as harvesting
from benchmarks.training.card import Corpus, card_files
from benchmarks.training.harvest import Harvest, harvest
from benchmarks.training.study import conduct, study_members
from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.arrays import write_atomically
from purity._forest.learning.excerpt import paths_in
from purity._forest.learning.store import save_members, save_model
from purity._project.workspace.loader import load_workspace
from purity._scan.forest.sampling import Plan

Say = Callable[[str], None]

_AFTER_HARVEST = {"members", "_uses", "_cli"}
"""The packages that can change without changing a harvest."""


def train_corpus(
    corpus: Path, output: Path, cache: Path, plan: Plan, say: Say, *, trusts_cache: bool = False
) -> None:
    harvests = harvest_corpus(corpus, cache, plan, say, trusts_cache=trusts_cache)
    say("Fitting and scoring the model of members")
    members = study_members(harvests)
    studies = []
    for definition in Definition:
        say(f"Fitting and scoring the {definition} forest")
        studies.append(conduct(members.examples[definition], definition, plan.seed))
    # Nothing is written until everything has worked, so that the card describes the models.
    applications = frozenset(
        name for name, row in _listed().items() if row["kind"] == "application"
    )
    files = card_files(studies, members, Corpus(plan.seed, applications))
    say(f"Wrote {save_members(members.model, output)}")
    for study in studies:
        say(f"Wrote {save_model(study.model, output)}")
    for name, data in files.items():
        write_atomically(output / name, data)
        say(f"Wrote {output / name}")


def harvest_corpus(
    corpus: Path, cache: Path, plan: Plan, say: Say, *, trusts_cache: bool
) -> list[Harvest]:
    """That of each folder in `corpus`, in the order of their names."""
    if not corpus.is_dir():
        raise InputError(f"{corpus}: no such folder")
    folders = sorted(
        (path for path in corpus.resolve().iterdir() if path.is_dir() and path.name[0] != "."),
        key=lambda path: path.name,
    )
    tool = _tool_digest()
    budgets = {name: int(row["lines"]) for name, row in _listed().items()}

    def plan_for(folder: Path) -> Plan:
        return replace(plan, lines=min(plan.lines, budgets.get(folder.name, plan.lines)))

    tasks = (
        delayed(_harvest)(
            folder, cache.resolve() / folder.name, tool, plan_for(folder), trusts_cache
        )
        for folder in folders
    )
    harvests = []
    for done, (name, found) in enumerate(Parallel(return_as="generator_unordered")(tasks), 1):
        if isinstance(found, InputError):
            say(f"[{done}/{len(folders)}] {name}: skipped: {found}")
            continue
        cases = (case for view in found.views[1:] for case in view.sample.cases if case.answer)
        say(f"[{done}/{len(folders)}] {name}: {sum(1 for _ in cases)} masked examples")
        harvests.append(found)
    if not harvests:
        raise InputError(f"{corpus}: expected one folder of C# for each repository")
    return sorted(harvests, key=lambda found: found.repository)


def _harvest(
    folder: Path, cache: Path, tool: str, plan: Plan, trusts_cache: bool
) -> tuple[str, Harvest | InputError]:
    kept = sorted(cache.glob("*.harvest"))
    if trusts_cache and kept and (found := _read(kept[0])):
        return folder.name, found
    try:
        workspace = load_workspace(folder)
    except InputError as error:
        return folder.name, error
    layout = json.encode((plan, workspace.projects), enc_hook=str, order="deterministic")
    path = cache / f"{_digest(tool.encode() + layout, paths_in(workspace.projects))}.harvest"
    if (found := _read(path)) is None:
        found = harvest(workspace, folder.name, plan)
        for stale in kept:
            stale.unlink()
        write_atomically(path, zlib.compress(msgpack.encode(found), level=1))
    return folder.name, found


def _read(path: Path) -> Harvest | None:
    try:
        return msgpack.decode(zlib.decompress(path.read_bytes()), type=Harvest)
    except (OSError, zlib.error, DecodeError):
        return None


def _listed() -> dict[str, dict[str, str]]:
    """The rows of `data/corpus.tsv`, by folder."""
    with (asset_folder("data") / "corpus.tsv").open(encoding="utf-8") as file:
        return {row["folder"]: row for row in csv.DictReader(file, delimiter="\t")}


def _tool_digest() -> str:
    modules = Path(purity.__file__).parent.rglob("*.py")
    code = (path for path in modules if _AFTER_HARVEST.isdisjoint(path.parts[-4:]))
    data = (
        path for name in ("dotnet", "packs") for path in (asset_folder("data") / name).rglob("*")
    )
    features = (path for path in asset_folder("features").iterdir() if path.stem != "members")
    return _digest(b"", [*code, Path(harvesting.__file__), *data, *features])


def _digest(context: bytes, paths: Iterable[Path]) -> str:
    digest = hashlib.sha256(context)
    for path in sorted(paths):
        with suppress(OSError):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
