"""Rebuilds the shipped models and their card from a folder of repositories.

The work goes through joblib, so the caller decides where it runs. Each repository's examples are
kept as they arrive, under a digest of all that they depend on, and a later run resumes from them.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from joblib import Parallel, delayed
from msgspec import json

import purity
from benchmarks.training.card import card_files
from benchmarks.training.study import conduct
from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.arrays import pack, unpack, write_atomically
from purity._forest.learning.examples import Examples
from purity._forest.learning.excerpt import paths_in
from purity._forest.learning.store import save_model
from purity._project.workspace.loader import load_workspace
from purity._scan.forest.training import Plan, gather

Say = Callable[[str], None]

_FORMAT = 2


def train_corpus(corpus: Path, output: Path, cache: Path, plan: Plan, say: Say) -> None:
    gathered = gather_corpus(corpus, cache, plan, say)
    studies = []
    for definition in Definition:
        say(f"Fitting and scoring the {definition} forest")
        examples = Examples.join([found[definition] for found in gathered])
        studies.append(conduct(examples, definition, plan.seed))
    # Nothing is written until everything has worked, so that the card describes the models.
    files = card_files(studies, plan.lines, plan.seed)
    for study in studies:
        say(f"Wrote {save_model(study.model, output)}")
    for name, data in files.items():
        write_atomically(output / name, data)
        say(f"Wrote {output / name}")


def gather_corpus(
    corpus: Path, cache: Path, plan: Plan, say: Say
) -> list[dict[Definition, Examples]]:
    """The examples of each folder in `corpus`, in the order of their names."""
    if not corpus.is_dir():
        raise InputError(f"{corpus}: no such folder")
    folders = sorted(
        (path for path in corpus.resolve().iterdir() if path.is_dir() and path.name[0] != "."),
        key=lambda path: path.name,
    )
    tool = _tool_digest(plan)
    tasks = (delayed(_harvest)(folder, cache.resolve(), tool, plan) for folder in folders)
    gathered = []
    for done, (name, found) in enumerate(Parallel(return_as="generator_unordered")(tasks), 1):
        if isinstance(found, InputError):
            say(f"[{done}/{len(folders)}] {name}: skipped: {found}")
            continue
        examples = found[Definition.SIDE_EFFECT_FREE]
        say(f"[{done}/{len(folders)}] {name}: {examples.scored.sum()} masked examples")
        gathered.append((name, found))
    if not gathered:
        raise InputError(f"{corpus}: expected one folder of C# for each repository")
    return [found for _, found in sorted(gathered, key=lambda pair: pair[0])]


def _harvest(
    folder: Path, cache: Path, tool: str, plan: Plan
) -> tuple[str, dict[Definition, Examples] | InputError]:
    try:
        workspace = load_workspace(folder)
    except InputError as error:
        return folder.name, error
    layout = json.encode(workspace.projects, enc_hook=str, order="deterministic")
    digest = _digest(tool.encode() + layout, paths_in(workspace.projects))
    paths = {each: cache / folder.name / f"{each}.{digest}.npz" for each in Definition}
    try:
        found = {each: decode_examples(path.read_bytes()) for each, path in paths.items()}
    except (OSError, ValueError):
        found = gather(workspace, folder.name, plan)
        for each, path in paths.items():
            for stale in path.parent.glob(f"{each}.*.npz"):
                stale.unlink()
            write_atomically(path, encode_examples(found[each]))
    return folder.name, found


def encode_examples(examples: Examples) -> bytes:
    return pack({field.name: getattr(examples, field.name) for field in fields(examples)})


def decode_examples(data: bytes) -> Examples:
    arrays = unpack(data)
    if list(arrays) != [field.name for field in fields(Examples)]:
        raise ValueError("it does not hold examples")
    return Examples(**arrays)


def _tool_digest(plan: Plan) -> str:
    code = Path(purity.__file__).parent.rglob("*.py")
    assets = [*(asset_folder("data") / "dotnet").rglob("*"), *asset_folder("features").iterdir()]
    return _digest(json.encode([_FORMAT, plan]), [*code, *assets])


def _digest(context: bytes, paths: Iterable[Path]) -> str:
    digest = hashlib.sha256(context)
    for path in sorted(paths):
        with suppress(OSError):
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]
