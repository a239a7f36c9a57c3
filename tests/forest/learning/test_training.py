"""Training from end to end, on generated repositories in which queries are pure."""

import dataclasses
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import train
from benchmarks.training import corpus
from benchmarks.training.harvest import harvest
from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning import growing
from purity._forest.learning.fitting import Fitted
from purity._forest.learning.store import load_model, save_model
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.forest import sampling, training
from purity._scan.forest.sampling import Plan
from purity._scan.forest.training import gather, train_project
from purity._scan.running.options import Options
from purity._uses.reports.comparison import as_comparison

DEFAULT = Definition.SIDE_EFFECT_FREE
TYPES = 30
TYPE = """\
static class T{own} {{
    static int count;
    public static int GetSize() => {own};
    public static void Reset() {{ count = 0; }}
    public static int GetNext() => T{next}.GetSize();
    public static int GetTwice() => T{other}.GetSize() * 2;
    public static int GetBoth() => T{next}.GetSize() + T{other}.GetSize();
    public static void ResetNext() {{ T{next}.Reset(); }}
    public static int Restart() {{ T{other}.Reset(); return 0; }}
    public static void ResetBoth() {{ T{next}.Reset(); T{other}.Reset(); }}
    public static void NeverSeenWhole() {{ T{next}.Reset(); Gone.Run(); }}
}}
"""


def write_repository(folder: Path) -> Path:
    folder.mkdir(parents=True)
    for own in range(TYPES):
        text = TYPE.format(own=own, next=(own + 1) % TYPES, other=(own + 7) % TYPES)
        (folder / f"T{own}.cs").write_text(text)
    return folder


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(growing, "_TREES", 5)


@pytest.fixture(scope="module")
def repositories(tmp_path_factory) -> Path:
    root = tmp_path_factory.mktemp("corpus")
    write_repository(root / "first")
    write_repository(root / "second")
    (root / "notes").mkdir()
    return root


def run(repositories: Path, folder: Path, *more: str) -> int:
    places = ["--output", str(folder / "models"), "--cache", str(folder / "cache")]
    return train.main([str(repositories), *places, *more])


def test_metrics_come_from_the_masked_view_and_labels_from_the_whole(repositories):
    examples = gather(load_workspace(repositories / "first"), Plan(), DEFAULT)
    column = dict(zip(examples.metrics, examples.rows.T, strict=True))
    assert set(examples.views[examples.scored]) == {"folders"}
    assert np.array_equal(column["blind_spots"] > 0, ~examples.plain)
    labelled = examples.labelled
    assert np.array_equal(examples.pure[labelled], column["named_as_query"][labelled] > 0)
    assert examples.plain.sum() == TYPES * 8


def test_training_one_project(repositories, tmp_path):
    workspace = load_workspace(repositories / "first")
    comparison = train_project(workspace, Options(jobs=1), tmp_path)
    assert load_model(comparison.path, DEFAULT).thresholds.pure is not None
    assert comparison.project.precision == 1
    assert comparison.shipped.methods == comparison.project.methods > 100
    worse = replace(comparison.project, precision=0.9)
    assert not replace(comparison, shipped=worse).prefers_shipped
    assert replace(comparison, project=worse, shipped=comparison.project).prefers_shipped


@pytest.fixture(scope="module")
def trained(repositories):
    """A project's examples, the perfect forest that they give, and its held-out answers."""
    examples = gather(load_workspace(repositories / "first"), Plan(masks=5), DEFAULT)
    return examples, *training.fit(examples, DEFAULT, 4, 0)


@pytest.fixture
def train_poorly(trained, tmp_path, monkeypatch):
    """Trains a forest that was wrong about every held-out method, against a given shipped one."""
    gathered, perfect, answers = trained
    wrong = dataclasses.replace(
        answers, probabilities=1 - answers.probabilities, says_pure=~answers.says_pure
    )
    (tmp_path / "C.cs").write_text("class C { }")
    monkeypatch.setattr(training, "gather", lambda *_, **__: gathered)
    monkeypatch.setattr(training, "fit", lambda *_: Fitted(perfect, wrong))

    def train_poorly(folder, shipped=None, force=False):
        monkeypatch.setattr(training, "shipped_model", lambda _: shipped)
        return train_project(load_workspace(tmp_path), Options(), tmp_path / folder, force=force)

    return train_poorly


def test_a_worse_forest_does_not_hide_the_shipped_one(trained, train_poorly, tmp_path):
    assert train_poorly(".purity", shipped=trained[1]).path is None
    assert not (tmp_path / ".purity").exists()
    assert train_poorly("elsewhere", shipped=trained[1]).path.exists()
    assert train_poorly(".purity", shipped=trained[1], force=True).path.exists()


@pytest.mark.parametrize("folder", [".purity", "elsewhere"])
def test_a_worse_forest_does_not_replace_the_present_one(trained, train_poorly, tmp_path, folder):
    save_model(trained[1], tmp_path / folder)
    before = contents(tmp_path / folder)
    comparison = train_poorly(folder)
    assert (comparison.prefers_present, comparison.path) == (True, None)
    assert contents(tmp_path / folder) == before


def test_the_present_forest_gets_no_credit_for_what_it_learnt(train_poorly):
    first, second = train_poorly(".purity"), train_poorly(".purity")
    assert (second.present, second.path) == (first.project, first.path)


def test_a_newer_forest_is_not_replaced(train_poorly, tmp_path):
    (tmp_path / f"{DEFAULT}.json").write_text('{"kind": "purity-forest", "format": 2}')
    with pytest.raises(InputError, match="upgrade purity"):
        train_poorly(".", force=True)


def test_a_copied_manifest_keeps_its_trees(trained, model, tmp_path):
    save_model(model, tmp_path).rename(tmp_path / "kept.json")
    save_model(trained[1], tmp_path)
    assert load_model(tmp_path / "kept.json", DEFAULT).metrics == model.metrics


def test_a_witness_labels_a_method_that_analysis_cannot(tmp_path):
    folder = write_repository(tmp_path / "project")
    (folder / "W.cs").write_text("class W { W(Gone g) { g.Frob(); } }")
    workspace = load_workspace(folder)

    def witnessed(analysis):
        return [each for each in analysis.judgements if each.file == "W.cs"]

    plan = Plan(masks=1, examples=1)
    without, with_it = (
        gather(workspace, plan, DEFAULT, **more) for more in ({}, {"witnessed": witnessed})
    )
    assert "W" not in without.types
    own = with_it.where(with_it.types == "W")
    assert own.scored.any()
    assert own.labelled.all()
    assert not own.pure.any()
    comparison = train_project(workspace, Options(jobs=1), tmp_path, witnessed=witnessed)
    assert "1 label came from purity verify" in str(as_comparison(comparison, is_default=True))


def test_every_view_is_analysed_with_the_projects_options(repositories, monkeypatch):
    used = []

    def spy(workspace, options):
        used.append((options.uses_cache, options.definition))
        return analyse(workspace, options)

    monkeypatch.setattr(sampling, "analyse", spy)
    options = Options(definition=Definition.STRICT, jobs=1, uses_cache=False)
    gather(load_workspace(repositories / "first"), Plan(options=options), DEFAULT)
    assert used == [(False, DEFAULT)] * 4


def test_a_tiny_project_is_refused(tmp_path):
    (tmp_path / "C.cs").write_text("class C { int M() => 1; }")
    with pytest.raises(InputError, match="too few examples"):
        train_project(load_workspace(tmp_path), Options(jobs=1), tmp_path / ".purity")
    assert not (tmp_path / ".purity").exists()


def test_the_script_resumes_and_gives_the_same_bytes(repositories, tmp_path, monkeypatch, capsys):
    pytest.importorskip("matplotlib")
    assert run(repositories, tmp_path, "--jobs", "1") == 0
    assert "notes: skipped" in capsys.readouterr().err
    written = contents(tmp_path / "models")
    assert len(written) == 2 * len(Definition) + 4
    assert b"| second |" in written["card.md"]

    analysed = []

    def spy(workspace, repository, plan):
        analysed.append(repository)
        return harvest(workspace, repository, plan)

    monkeypatch.setattr(corpus, "harvest", spy)
    next((tmp_path / "cache" / "second").iterdir()).write_bytes(b"cut short")
    assert run(repositories, tmp_path, "--jobs", "1") == 0
    assert analysed == ["second"]
    assert contents(tmp_path / "models") == written


def test_the_script_runs_on_dask(repositories, tmp_path):
    pytest.importorskip("matplotlib")
    distributed = pytest.importorskip("distributed")
    layout = {"n_workers": 2, "threads_per_worker": 1, "processes": False, "protocol": "tcp://"}
    with distributed.LocalCluster(**layout, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        assert run(repositories, tmp_path, "--scheduler", address) == 0
        assert cluster.scheduler.n_tasks > 0
    assert load_model(tmp_path / "models", DEFAULT).thresholds.pure is not None


def test_the_script_explains_a_wrong_corpus(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    assert run(tmp_path / "absent", tmp_path) == run(tmp_path, tmp_path, "--jobs", "1") == 2
    messages = capsys.readouterr().err
    assert "no such folder" in messages
    assert "one folder of C# for each repository" in messages
