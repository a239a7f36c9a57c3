"""What the VS Code extension's manifest must say."""

import json

import purity
from tests.folders import CHECKOUT

MANIFEST = json.loads((CHECKOUT / "data/vscode/package.json").read_text(encoding="utf-8"))


def test_it_has_the_programs_version():
    assert MANIFEST["version"] == purity.__version__


def test_it_is_off_where_untrusted_settings_could_name_the_program():
    assert MANIFEST["capabilities"]["untrustedWorkspaces"]["supported"] is False
