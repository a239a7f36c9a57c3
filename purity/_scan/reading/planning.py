"""All that is settled before any file is parsed, and whether an edit unsettles it."""

from typing import Final

from purity._scan.reading.build_sets import plan_build_sets, split_by_policy
from purity._scan.reading.directives import conditions_in
from purity._scan.reading.inputs import Content, Inputs
from purity._scan.reading.packs import PackChoice
from purity._scan.reading.references import References
from purity._scan.reading.scenarios import most_scenarios
from purity._scan.running.run import Run


class Plan:
    def __init__(self, inputs: Inputs, run: Run) -> None:
        self.options: Final = run.options
        self.packs: Final = PackChoice(inputs, run.options.packs, run.options.missing_packs)
        self._planned = plan_build_sets(inputs)
        self.build_sets: Final = tuple(split_by_policy(self._planned.build_sets, run.options))
        builds = (build for build_set in self.build_sets for build in build_set.builds)
        self.builds: Final = tuple(dict.fromkeys(builds))
        """Each comes after those that it references."""
        readings = (reading for build in self.builds for reading in build.readings)
        self.readings: Final = tuple(dict.fromkeys(readings))
        self.references: Final = References(inputs, run)
        self.notices: Final = (*self._planned.notices, *self.references.notices)

    def survives(self, before: Inputs, after: Inputs) -> bool:
        """Whether planning for `after` would give what planning for `before` has given."""
        if not (
            after.workspace is before.workspace
            and after.assemblies == before.assemblies
            and [*after.sources] == [*before.sources]
        ):
            return False
        pairs = zip(before.sources.values(), after.sources.values(), strict=True)
        edits = [(old, new) for old, new in pairs if old is not new]
        frameworks = self._planned.frameworks
        return not edits or (
            not self._planned.has_doubts
            and most_scenarios(after, frameworks) == most_scenarios(before, frameworks)
            and all(self._traits(old) == self._traits(new) for old, new in edits)
        )

    def _traits(self, source: Content) -> object:
        return conditions_in(source.data.decode()), self.packs.suggested_by(source.data)
