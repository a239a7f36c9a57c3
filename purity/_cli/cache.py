"""`purity cache`: the size of the cache, and clearing it."""

from argparse import Namespace

from purity._base.cache.keys import key_of
from purity._base.cache.store import Cache
from purity._base.errors import InputError, Notice
from purity._cli import terminal
from purity._uses.reports.text import line


def run(options: Namespace) -> None:
    cache = Cache.of_user()
    size = f"{cache.size / (1 << 20):,.1f} MB"
    if options.action == "show":
        with cache:
            cache.put(key_of("probe"), b"")
        if cache.failure:
            terminal.warn(Notice(str(cache.file), f"cannot be written: {cache.failure}"))
        terminal.show([line(f"{cache.file}: {size} of {cache.limit >> 20:,} MB")])
        return
    try:
        cache.clear()
    except OSError as error:
        raise InputError(f"{cache.file}: cannot be deleted: {error.strerror}") from error
    terminal.show([line(f"{cache.file}: cleared {size}")])
