from dataclasses import replace

import numpy as np

from benchmarks.training.card import card_files
from benchmarks.training.study import Study
from purity._forest.learning.evaluation import Answers


def test_the_card_names_the_hidden_types_behind_its_mistakes(model, synthetic):
    subjects = ["Lib.Guard.NotNull", "Guard.InRange", "Guard.InRange", "Cache`2.Items.?.Fetch"]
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
    card = card_files([study], lines=1, seed=0)["card.md"].decode()
    assert "| shop | `Guard` | 3 | 75.0% |\n| shop | `Cache` | 1 | 25.0% |\n\n" in card
