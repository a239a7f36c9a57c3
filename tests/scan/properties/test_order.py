"""A member's IR does not depend on what was compiled before it, so the work can be split."""

import hashlib
import os
import subprocess
import sys
from random import Random

from msgspec import msgpack

from purity._csharp.binding.bodies import bind_body
from purity._csharp.lowering.members import lower_member
from purity._csharp.lowering.outlines import outline_of
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.members import Method
from purity._csharp.syntax.parser import parse
from tests.folders import CASES, CHECKOUT

SAMPLES = [CASES / f"{name}.cs" for name in ("binding", "cache_helpers", "sequences")]


def digests(seed):
    """A line for each type and each method, compiled in an order that the seed chooses."""
    files = [(str(each), parse(each.read_text(encoding="utf-8"), frozenset())) for each in SAMPLES]
    types = Compilation("A", files).source_types
    compiled = {}
    for definition in Random(seed).sample(types, len(types)):
        methods = [each for each in definition.all_members if isinstance(each, Method)]
        for method in Random(seed).sample(methods, len(methods)):
            function = bind_body(method)
            compiled[method.key] = (
                function and lower_member(method, function, is_test=False).procedures
            )
        compiled[definition.key] = outline_of(definition)
    for key, value in sorted(compiled.items()):
        encoded = msgpack.encode(value, order="deterministic")
        yield f"{key!a} {hashlib.sha256(encoded).hexdigest()}"


def test_neither_the_order_nor_hashing_changes_the_ir():
    environment = {**os.environ, "PYTHONHASHSEED": "1"}
    command = [sys.executable, "-m", "tests.scan.properties.test_order"]
    other = subprocess.check_output(command, cwd=CHECKOUT, env=environment, text=True)
    assert other.splitlines() == list(digests(seed=2))


if __name__ == "__main__":
    print(*digests(seed=1), sep="\n")
