"""What keeps a folder's methods undecided: `python -m benchmarks.undecided FOLDER`.

Test projects are left out. Blockers are ranked by the methods that they alone block.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from purity._base.vocabulary import Verdict
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.undecided", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--top", type=int, default=40, help="how many blockers to list")
    parser.add_argument("--by-type", action="store_true", help="count a type's members together")
    parser.add_argument("--framework")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    settings = Settings(jobs=options.jobs, framework=options.framework)
    for line in _report(options.folder, settings, options.top, by_type=options.by_type):
        print(line)


def _report(folder: Path, settings: Settings, top: int, *, by_type: bool) -> Iterator[str]:
    analysis = run_scan(folder, settings, None).analysis
    tests = {project.name for project in analysis.workspace.projects if project.is_test}
    judgements = [judgement for judgement in analysis.judgements if judgement.project not in tests]
    undecided = [judgement for judgement in judgements if judgement.verdict is Verdict.UNKNOWN]
    alone, among, examples = Counter[str](), Counter[str](), dict[str, str]()
    for judgement in undecided:
        spots = analysis.blind_spots(judgement)
        names = {f"{spot.cause} {_first_link(spot.subject, by_type=by_type)}" for spot in spots}
        among.update(names)
        alone.update(names if len(names) == 1 else ())
        for name in names:
            examples.setdefault(name, f"{judgement.file}:{judgement.line}")
    share = len(undecided) / max(1, len(judgements))
    yield f"{len(undecided):,} of {len(judgements):,} methods undecided: {share:.1%}"
    yield f"Packs: {', '.join(analysis.packs.used) or 'none'}"
    yield f"Neither pack nor DLL: {', '.join(analysis.packs.uncovered) or 'none'}"
    yield f"{'alone':>6} {'all':>6}  blocker, and a method that it blocks"
    for name in sorted(among, key=lambda name: (-alone[name], -among[name], name))[:top]:
        yield f"{alone[name]:>6} {among[name]:>6}  {name}  {examples[name]}"


def _first_link(subject: str, *, by_type: bool) -> str:
    """What is called on an unknown member's result is that member's fault."""
    member = re.sub(r"\.\?\..*", "", subject)
    return (member.rpartition(".")[0] or member) if by_type else member


if __name__ == "__main__":
    main()
