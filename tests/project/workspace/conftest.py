import pytest

import purity


@pytest.fixture
def scanned(tmp_path):
    """Lays out files and scans them, or the path among them that is given."""

    def scanned(files, path="", **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return purity.scan(tmp_path / path, static_only=True, jobs=1, **options)

    return scanned


@pytest.fixture
def verdicts(scanned):
    """By each method's type and name. There must be no notice."""

    def verdicts(files, path="", **options):
        report = scanned(files, path, **options)
        assert report.notices == ()
        return {method.id[2:].partition("(")[0]: str(method.verdict) for method in report.methods}

    return verdicts


@pytest.fixture
def is_seen(verdicts):
    """Whether an effect behind an `#if` counts, in a file that is added to those given."""

    def is_seen(files, file, condition, path="", **options):
        text = f"class Probe {{ int n; int M() {{\n#if {condition}\nn++;\n#endif\nreturn 1; }} }}"
        found = verdicts(files | {file: files.get(file, "") + text}, path, **options)
        return {"impure": True, "pure": False}[found["Probe.M"]]

    return is_seen
