"""Models on disk: `DEFINITION.json`, the manifest, beside `DEFINITION.DIGEST.npz`, the trees.

The trees' name comes from their content and the manifest is written last, so replacing a model is
atomic although it is two files. Nothing read here is trusted.
"""

import hashlib
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._base.files import PROJECT_FOLDER
from purity._base.vocabulary import Definition
from purity._forest.learning.arrays import MAX_BYTES, pack, unpack, write_atomically
from purity._forest.learning.forest import Forest
from purity._forest.learning.model import Calibration, Model, Thresholds
from purity._forest.learning.scores import Scores
from purity._forest.members.model import QUESTIONS, MemberModel

FORMAT = 1
_MEMBERS = "members.npz"
_KIND = "purity-forest"
_ARRAYS = tuple(field.name for field in fields(Forest))


class _Envelope(Struct, frozen=True):
    """The part of a manifest that every format keeps."""

    kind: str
    format: int


class _Manifest(_Envelope, frozen=True, omit_defaults=True):
    definition: Definition
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    calibration: Calibration
    thresholds: Thresholds
    metrics: Annotated[tuple[str, ...], Meta(min_length=1, max_length=10_000)]
    held_out: Scores | None = None

    @property
    def trees(self) -> str:
        return f"{self.definition}.{self.sha256[:12]}.npz"


def save_model(model: Model, folder: Path) -> Path:
    """Replaces the folder's model for this definition, and returns the manifest's path."""
    trees = pack({name: getattr(model.forest, name) for name in _ARRAYS})
    digest = hashlib.sha256(trees).hexdigest()
    manifest = _Manifest(
        _KIND,
        FORMAT,
        model.definition,
        digest,
        model.calibration,
        model.thresholds,
        model.metrics,
        model.held_out,
    )
    path = manifest_in(folder, model.definition)
    write_atomically(folder / manifest.trees, trees)
    write_atomically(path, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    # A copy of an earlier manifest, kept under another name, still needs its trees.
    wanted = set(map(_trees_of, folder.glob("*.json")))
    for stale in folder.glob(f"{model.definition}.{'[0-9a-f]' * 12}.npz"):
        if stale.name not in wanted:
            stale.unlink(missing_ok=True)
    return path


def _trees_of(path: Path) -> str | None:
    try:
        return _read_manifest(path).trees
    except InputError:
        return None


def load_model(path: Path, definition: Definition) -> Model:
    """Opens a manifest, or a folder's manifest for this definition."""
    if path.is_dir():
        path = _manifest_for(path, definition)
    manifest = _read_manifest(path)
    if manifest.definition is not definition:
        raise InputError(
            f"{path}: this model was trained for the definition {manifest.definition}, "
            f"not {definition}"
        )
    forest = _read_forest(path.with_name(manifest.trees), manifest)
    return Model(
        definition,
        manifest.metrics,
        forest,
        manifest.calibration,
        manifest.thresholds,
        manifest.held_out,
    )


@cache
def shipped_model(definition: Definition) -> Model | None:
    return model_in(asset_folder("models"), definition)


def save_members(model: MemberModel, folder: Path) -> Path:
    """It ships with the tool and is never a user's, so it is only as portable as the code."""
    clues = np.frombuffer("\n".join(model.clues).encode(), np.int8)
    arrays = {"questions": np.array([*QUESTIONS]), "clues": clues, "weights": model.weights}
    write_atomically(folder / _MEMBERS, pack(arrays))
    return folder / _MEMBERS


@cache
def shipped_members() -> MemberModel:
    arrays = unpack(_read(asset_folder("models") / _MEMBERS))
    assert arrays["questions"].tolist() == [*QUESTIONS], "the models need training again"
    clues = arrays["clues"].tobytes().decode().split("\n")
    return MemberModel({clue: row for row, clue in enumerate(clues)}, arrays["weights"])


def project_model(root: Path, definition: Definition) -> Model | None:
    """The model trained for the project in this folder, if there is one."""
    try:
        return model_in(root / PROJECT_FOLDER, definition)
    except InputError as error:
        raise InputError(
            f"{error}\nThis is the project's own forest: delete it, train again, "
            "or pass --model shipped."
        ) from error


def model_in(folder: Path, definition: Definition) -> Model | None:
    path = manifest_in(folder, definition)
    return load_model(path, definition) if path.exists() else None


def _manifest_for(folder: Path, definition: Definition) -> Path:
    trained = [each for each in Definition if manifest_in(folder, each).exists()]
    if trained and definition not in trained:
        raise InputError(
            f"{folder}: trained for the definition {' and '.join(trained)}, not {definition}; "
            f"train it with --definition {definition}"
        )
    return manifest_in(folder, definition)


def manifest_in(folder: Path, definition: Definition) -> Path:
    return folder / f"{definition}.json"


def refuse_newer(folder: Path, definition: Definition) -> None:
    """A model that a later version saved is not damaged, and so is not to be replaced."""
    path = manifest_in(folder, definition)
    with suppress(OSError, ValueError, RecursionError):
        if msgspec.json.decode(path.read_bytes(), type=_Envelope).format > FORMAT:
            _read_manifest(path)


def _read_manifest(path: Path) -> _Manifest:
    data = _read(path)
    foreign = InputError(f"{path}: not the JSON manifest of a purity model")
    try:
        envelope = msgspec.json.decode(data, type=_Envelope)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise foreign from error
    if envelope.kind != _KIND:
        raise foreign
    if envelope.format != FORMAT:
        remedy = "upgrade purity" if envelope.format > FORMAT else "train it again"
        raise InputError(
            f"{path}: the model has format {envelope.format} and this version of purity reads "
            f"format {FORMAT}; {remedy}"
        )
    try:
        return msgspec.json.decode(data, type=_Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: the model is damaged: {error}") from error


def _read_forest(path: Path, manifest: _Manifest) -> Forest:
    data = _read(path)
    try:
        if hashlib.sha256(data).hexdigest() != manifest.sha256:
            raise ValueError("its checksum is not the one in its manifest")
        arrays = unpack(data)
        if sorted(arrays) != sorted(_ARRAYS):
            raise ValueError(f"it must hold exactly the arrays {', '.join(_ARRAYS)}")
        forest = Forest(**arrays)
        forest.check(len(manifest.metrics))
    except ValueError as error:
        raise InputError(f"{path}: the model is damaged: {error}") from error
    return forest


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"{path}: no such model file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: too large to be a model")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
