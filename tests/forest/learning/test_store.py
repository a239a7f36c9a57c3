import hashlib
import io
import json
import random
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.arrays import pack
from purity._forest.learning.fitting import fit
from purity._forest.learning.forest import Forest
from purity._forest.learning.model import Calibration, Model, Thresholds
from purity._forest.learning.store import load_model, project_model, save_model, shipped_model
from purity._forest.metrics.catalogue import metrics

DEFAULT = Definition.SIDE_EFFECT_FREE
NO_LINKS = np.empty((0, 2), np.int32)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["pure", "impure"]), inner),
    max_leaves=4,
)
STUMP = Model(
    DEFAULT,
    ("only",),
    Forest(
        roots=np.array([0], np.int32),
        column=np.array([0, -1, -1], np.int32),
        threshold=np.array([0.5, 0, 0]),
        left=np.array([1, 1, 2], np.int32),
        right=np.array([2, 1, 2], np.int32),
        purity=np.array([0.5, 1, 0]),
    ),
    Calibration(((0, 0), (1, 1))),
    Thresholds(pure=0.8, impure=0.9),
)


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(manifest: Path, **changes) -> None:
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))


def swap_trees(manifest: Path, data: bytes) -> None:
    """With the right checksum, so that only validation stands in the way."""
    digest = hashlib.sha256(data).hexdigest()
    manifest.with_name(f"{DEFAULT}.{digest[:12]}.npz").write_bytes(data)
    edit(manifest, sha256=digest)


def check(manifest: Path, message: str) -> None:
    with pytest.raises(InputError, match=message) as caught:
        load_model(manifest, DEFAULT)
    assert str(manifest.parent) in str(caught.value)


@pytest.fixture
def manifest(model, tmp_path) -> Path:
    return save_model(model, tmp_path / ".purity")


def test_a_model_survives_storage_and_new_metrics(model, manifest, synthetic, tmp_path):
    rows = synthetic(50).rows
    wider = np.column_stack([np.ones(50, np.float32), rows[:, ::-1]])
    loaded = project_model(tmp_path, DEFAULT)
    assert loaded.thresholds == model.thresholds
    assert np.array_equal(
        loaded.probabilities(["new", *reversed(model.metrics)], wider, NO_LINKS),
        model.probabilities(model.metrics, rows, NO_LINKS),
    )
    assert project_model(tmp_path, Definition.STRICT) is None
    with pytest.raises(InputError, match="needs the metric 'discards'"):
        loaded.columns(model.metrics[1:])


def test_the_same_seed_gives_the_same_bytes(synthetic, tmp_path):
    for name, seed in (("a", 1), ("b", 2), ("b", 1), ("c", 2)):
        save_model(fit(synthetic(150), DEFAULT, 3, seed).model, tmp_path / name)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_the_trees_are_an_ordinary_npz(model, manifest):
    (trees,) = manifest.parent.glob("*.npz")
    with np.load(trees, allow_pickle=False) as arrays:
        assert np.array_equal(arrays["purity"], model.forest.purity)


def test_a_failed_write_leaves_the_old_model(model, manifest, monkeypatch):
    rename = Path.replace

    def fail_on_the_manifest(self, target):
        if target.suffix == ".json":
            raise OSError(28, "No space left on device")
        return rename(self, target)

    monkeypatch.setattr(Path, "replace", fail_on_the_manifest)
    other = replace(model, forest=replace(model.forest, purity=1 - model.forest.purity))
    with pytest.raises(InputError, match="No space left"):
        save_model(other, manifest.parent)
    assert np.array_equal(load_model(manifest, DEFAULT).forest.purity, model.forest.purity)
    assert not list(manifest.parent.glob("*.tmp"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format": 2, "calibration": "anything"}, "upgrade purity"),
        ({"kind": "something-else"}, "not the JSON manifest"),
        ({"definition": "strict"}, "trained for the definition strict"),
        ({"sha256": "../elsewhere"}, "damaged"),
        ({"sha256": "0" * 64}, "no such model file"),
        ({"thresholds": {"pure": 0.1, "impure": None}}, "damaged"),
        ({"calibration": {"points": [[0, 1], [1, 0]]}}, "must not fall"),
        ({"metrics": ["one"]}, "a metric that the manifest does not name"),
    ],
)
def test_a_wrong_manifest(manifest, changes, message):
    edit(manifest, **changes)
    check(manifest, message)


@pytest.mark.parametrize("data", [b"", b"\x80\x04N.", b"[]", b'{"x":' + b"[" * 100_000], ids=len)
def test_a_foreign_file(manifest, data):
    manifest.write_bytes(data)
    check(manifest, "not the JSON manifest")


def test_truncated_trees(manifest):
    (trees,) = manifest.parent.glob("*.npz")
    trees.write_bytes(trees.read_bytes()[:-10])
    check(manifest, "checksum")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("left", np.zeros_like, "leads backwards"),
        ("right", lambda links: links + 10**6, "outside the forest"),
        ("roots", lambda roots: roots[:0], "from 1 to"),
        ("roots", lambda roots: np.zeros(10**5, np.int32), "from 1 to"),
        ("purity", lambda shares: shares * np.nan, "impossible number"),
        ("column", lambda columns: columns[1:], "wrong shape"),
        ("column", lambda columns: columns.astype(float), "wrong type"),
        ("spare", lambda _: np.zeros(1), "exactly the arrays"),
    ],
)
def test_malformed_trees(model, manifest, name, change, message):
    arrays = asdict(model.forest)
    swap_trees(manifest, pack(arrays | {name: change(arrays.get(name))}))
    check(manifest, message)


def test_an_endless_tree(manifest):
    nodes = np.arange(1000, dtype=np.int32)
    below = np.minimum(nodes + 1, 999)
    column = np.where(nodes == 999, -1, 0).astype(np.int32)
    numbers = {"threshold": np.zeros(1000), "purity": np.zeros(1000)}
    links = {"roots": nodes[:1], "column": column, "left": below, "right": below}
    swap_trees(manifest, pack(links | numbers))
    check(manifest, "deeper than")


def test_pickled_arrays_are_refused(manifest):
    buffer = io.BytesIO()
    np.savez(buffer, roots=np.array([{}], object))
    swap_trees(manifest, buffer.getvalue())
    check(manifest, "not a plain array")


def test_a_header_that_claims_terabytes(manifest):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, archive.open("roots.npy", "w") as member:
        header = {"descr": "<i4", "fortran_order": False, "shape": (10**12,)}
        np.lib.format.write_array_header_1_0(member, header)
    swap_trees(manifest, buffer.getvalue())
    check(manifest, "damaged")


def test_random_damage_is_reported_or_harmless(model, manifest):
    data, chance, refused = pack(asdict(model.forest)), random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(data)
        damaged[chance.randrange(-400, 200)] = chance.randrange(256)
        swap_trees(manifest, bytes(damaged))
        try:
            assert np.array_equal(load_model(manifest, DEFAULT).forest.left, model.forest.left)
        except InputError:
            refused += 1
    assert refused > 20


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.data())
def test_any_manifest_and_trees_are_refused_or_usable(tmp_path_factory, data):
    """Past the checksum, which would stop nearly every change before it met the validation."""
    manifest = save_model(STUMP, tmp_path_factory.getbasetemp() / "fuzzed")
    trees = asdict(STUMP.forest)
    name = data.draw(st.sampled_from([*trees, *json.loads(manifest.read_text()), "points"]))
    if name in trees:
        like = trees[name]
        near = hnp.arrays(like.dtype, like.shape, elements=st.integers(-2, 3))
        wild = hnp.arrays(hnp.scalar_dtypes(), hnp.array_shapes(min_dims=0, min_side=0, max_side=3))
        swap_trees(manifest, pack(trees | {name: data.draw(near | wild)}))
    elif name == "points":
        points = st.lists(st.lists(st.floats(-0.1, 1.1), min_size=2, max_size=2), max_size=3)
        edit(manifest, calibration={name: data.draw(points)})
    else:
        edit(manifest, **{name: data.draw(JSON)})
    try:
        loaded = load_model(manifest, DEFAULT)
    except InputError as error:
        assert str(manifest.parent) in str(error)
    else:
        rows = np.eye(len(loaded.metrics), dtype=np.float32)
        probabilities = loaded.probabilities(loaded.metrics, rows, NO_LINKS)
        assert ((probabilities >= 0) & (probabilities <= 1)).all()


def test_the_shipped_models_are_small_and_fit_the_catalogue():
    assert sum(map(len, contents(asset_folder("models")).values())) < 5_000_000
    for definition in Definition:
        model = shipped_model(definition)
        assert len(model.columns([metric.name for metric in metrics()])) > 50
