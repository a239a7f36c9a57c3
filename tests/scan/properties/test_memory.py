"""A compilation that has been compiled can be let go of."""

import gc
import weakref

from purity._csharp.binding.bodies import bind_body
from purity._csharp.lowering.members import lower_member
from purity._csharp.lowering.outlines import outline_of
from purity._csharp.symbols import caching as memory
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.syntax.parser import parse
from tests.folders import CASES


def compiled():
    paths = [CASES / f"{name}.cs" for name in ("binding", "cache_helpers", "sequences", "values")]
    files = [(each.name, parse(each.read_text(encoding="utf-8"), frozenset())) for each in paths]
    compilation = Compilation("A", files)
    for definition in compilation.source_types:
        outline_of(definition)
    for method in compilation.methods:
        if function := bind_body(method):
            lower_member(method, function, is_test=False)
    return weakref.ref(compilation)


def test_only_the_caches_hold_a_compilation():
    compilation = compiled()
    gc.collect()
    assert compilation() is not None
    memory.forget()
    gc.collect()
    assert compilation() is None
