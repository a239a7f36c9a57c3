"""Tells a member that has left the source from one that a scan merely did not see."""

from purity._csharp.symbols.ids import written_name
from purity._csharp.syntax.preprocessor import branch_directives
from purity._scan.analysis import Analysis
from purity._scan.observations.fingerprints import Texts


class Presence:
    """Files are named as in a report."""

    def __init__(self, analysis: Analysis, texts: Texts) -> None:
        self._analysis, self._texts = analysis, texts
        targets = (target for project in analysis.workspace.projects for target in project.targets)
        self._read = {source.name for each in targets for source in each.sources if source.listed}
        self._read -= {notice.file for notice in analysis.notices}

    def is_whole(self, file: str) -> bool:
        """Whether the scan read all of it: it was not excluded, and no error or `#if` hid any."""
        return file in self._read and not branch_directives(self._texts[file])

    def has_lost(self, file: str, member: str) -> bool:
        """Whether a member that the scan did not find in its file is really no longer there."""
        if self.is_whole(file) or not self._analysis.path_of(file).exists():
            return True
        name, text = written_name(member), self._texts[file]
        return bool(text and name and name not in text)
