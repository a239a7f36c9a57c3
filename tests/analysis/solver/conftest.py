import pytest

from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.running.options import Options


@pytest.fixture
def analysed(tmp_path):
    """Analyses one source text, or a mapping from file names to texts."""

    def run(files, **options):
        for name, text in ({"a.cs": files} if isinstance(files, str) else files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return analyse(load_workspace(tmp_path), Options(jobs=1, **options))

    return run


@pytest.fixture
def verdicts(analysed):
    """Each method's verdict, by its name without the parameters."""

    def run(files, **options):
        judgements = analysed(files, **options).judgements
        return {each.id[2:].partition("(")[0]: each.verdict.value for each in judgements}

    return run
