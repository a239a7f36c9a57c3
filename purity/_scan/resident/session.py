"""The resident analysis. Its answer is always that of a fresh scan of the same text."""

import gc
import sys
import threading
import traceback
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Final

from purity._base.cache.store import NO_CACHE
from purity._csharp.symbols.caching import forget
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.analysis import Analyser
from purity._scan.reporting import StaticRecords
from purity._scan.resident.files import Files
from purity._scan.running.options import Progress
from purity._scan.running.run import Run, cache_for, unreported
from purity._scan.running.workers import collector_paused
from purity._scan.scanning import Scan, scan_inputs

_MOST_GROWTH: Final = 1.2
_SYMBOLS: Final = threading.RLock()
"""The base library's symbols are shared and made on demand, so scans in one process take turns."""


class Cancelled(BaseException):
    """A scan was given up on request. No stage may take it for a fault in a member."""


class Resident:
    """Any thread may report changes at any time. A scan sees those reported before it began."""

    def __init__(
        self,
        path: Path,
        overrides: Settings,
        forest: ForestChoice | None,
        rule_codes: Collection[str] = (),
    ) -> None:
        """The arguments are those of `run_scan`. Nothing is read until the first scan."""
        self._files = Files(path.absolute(), overrides, rule_codes)
        self._forest = forest
        self._analyser, self._records = Analyser(), StaticRecords()
        self._live_blocks = 0
        """The size of the heap when it last held no garbage. Zero until a scan has finished."""
        self._latest: Run | None = None
        """How the last scan was run, if it finished."""

    def edit(self, path: Path, text: str) -> None:
        """Gives a source file this text, in place of what the disk has, until `revert`."""
        self._files.set_text(path, text)

    def revert(self, path: Path) -> None:
        """Drops a file's unsaved text."""
        self._files.set_text(path, None)

    def changed_on_disk(self, paths: Iterable[Path]) -> None:
        """Reports files or folders of any kind that were created, changed or deleted."""
        self._files.touch(paths)

    def scan(self, progress: Progress | None = None, stop: threading.Event | None = None) -> Scan:
        """Raises `InputError` as `run_scan` does, or `Cancelled` soon after `stop` is set.

        Neither harms the next scan. An earlier one stays valid, but makes symbols on demand, so
        its evidence must not be asked for while another thread scans.
        """

        def report(stage: str, done: int, total: int) -> None:
            if stop is not None and stop.is_set():
                raise Cancelled
            if progress:
                progress(stage, done, total)

        with _SYMBOLS:
            try:
                return self._scan(report)
            except Cancelled as cancelled:
                traceback.clear_frames(cancelled.__traceback__)  # They hold the workers.
                raise

    def _scan(self, progress: Progress) -> Scan:
        progress("Reading", 0, 1)
        self._latest = None
        self.collect_garbage()
        with collector_paused():
            inputs, options = self._files.current()
            # Later scans would only clutter the cache with drafts.
            with NO_CACHE if self._live_blocks else cache_for(options) as cache:
                run = Run(options, cache, progress)
                scan = scan_inputs(inputs, run, self._forest, self._analyser, self._records)
                if not self._live_blocks:
                    self._analyser.prepare_for_edits(run)
                    self._live_blocks = sys.getallocatedblocks()
            _age_all_objects()
        self._latest = run._replace(cache=NO_CACHE, progress=unreported)
        return scan

    def prepare_for_edits(self) -> None:
        """Does, while nobody is waiting, what a later scan would otherwise have to do first."""
        with _SYMBOLS:
            if self._latest:
                self._analyser.prepare_for_edits(self._latest)
            self.collect_garbage()

    def collect_garbage(self) -> None:
        """Replaced symbols are held by cycles and by caches. Freeing them takes a whole pass.

        A scan starts with this. Its thread may do it earlier, when nobody is waiting.
        """
        if self._live_blocks and sys.getallocatedblocks() > self._live_blocks * _MOST_GROWTH:
            forget()
            gc.collect()
            self._live_blocks = sys.getallocatedblocks()


def _age_all_objects() -> None:
    """Moves them to the oldest generation, unexamined, where `collect_garbage` sees to them.

    Nearly all that a scan makes outlives it, and the collector would look through it all twice.
    """
    gc.freeze()
    gc.unfreeze()
