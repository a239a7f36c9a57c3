"""The table `[check]` as it stands for each file."""

from collections.abc import Iterable
from typing import Final

from purity._project.settings.model import CheckSettings
from purity._scan.running.options import Region


class LocalSettings:
    def __init__(self, top: CheckSettings, regions: Iterable[Region] = ()) -> None:
        self._top = top
        self._by_file = {file: region.check for region in regions for _, file in region.files}
        self.distinct: Final = tuple(dict.fromkeys((top, *self._by_file.values())))
        """The scanned folder's come first."""

    def of(self, file: str) -> CheckSettings:
        return self._by_file.get(file, self._top)

    def pure_attributes(self, file: str) -> tuple[str, ...]:
        return self.of(file).pure_attributes or ()
