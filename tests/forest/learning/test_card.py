from dataclasses import replace

import numpy as np

from benchmarks.training.card import Corpus, card_files
from benchmarks.training.study import MemberStudy, Study, Trial
from purity._forest.learning.evaluation import Answers
from purity._forest.learning.store import shipped_members


def test_the_card_names_the_blockers_behind_its_mistakes(model, synthetic):
    subjects = ["Guard.InRange", "Guard.InRange", "Guard.InRange", "Cache`2.Items.?.Fetch"]
    examples = replace(
        synthetic(5),
        header=np.array(["ifs", "elses", "cases", "gotos"]),
        labels=np.array([0, 0, 0, 0, 1], np.int8),
        repositories=np.full(5, "shop"),
        views=np.full(5, "namespace"),
        blockers=np.array([*subjects, "Math.Abs"]),
    )
    said = np.ones(5, np.bool_)
    votes = said.astype(float)
    model = replace(model, metrics=examples.metrics)
    study = Study(examples, model, 2, Answers(votes, votes, said, ~said), {"This forest": votes})
    trials = [Trial(True, True, 0.95, is_pure, False) for is_pure in (True, True, True, False)]
    members = MemberStudy(shipped_members(), 4, trials, {})
    card = card_files([study, study], members, Corpus(0, frozenset(["shop"])))["card.md"].decode()
    assert "| shop | `Guard.InRange` | 3 | 75.0% |\n| shop | `Cache2.Items.?.Fetch` | 1 |" in card
    assert "| **Applications** | 5 | 1 | 5 | 80.0% | 100.0% | 100.0% | 0.800 | 3 | 66.7% |" in card
    assert "| 90% to 97% | 4 | 75.0% | 0 | - | - |" in card
