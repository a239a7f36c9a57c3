from dataclasses import replace

import numpy as np
import pytest

from benchmarks.training.card import recall_at
from purity._base.vocabulary import Definition
from purity._forest.learning import fitting, growing
from purity._forest.learning.evaluation import Answers, ask
from purity._forest.learning.examples import Examples, Label
from purity._forest.learning.fitting import TooFewExamplesError, calibrate, fit, threshold_for
from purity._forest.learning.growing import balance, flatten, random_forest
from purity._forest.learning.model import settle, tempered

DEFAULT = Definition.SIDE_EFFECT_FREE


def test_numpy_prediction_equals_scikit_learns(synthetic):
    examples = synthetic(400)
    classifier = random_forest("abcd", 0).fit(*balance(examples.rows, examples.pure, 0))
    forest = flatten(classifier)
    # Values on the thresholds themselves are where two implementations would part.
    edges = np.random.default_rng(0).choice(forest.threshold, (5000, 4)).astype(np.float32)
    rows = np.concatenate([synthetic(500, seed=1).rows, edges])
    np.testing.assert_allclose(forest.votes(rows), classifier.predict_proba(rows)[:, 1], atol=1e-12)


@pytest.mark.parametrize("label", [False, True])
def test_a_fold_of_one_class_votes_for_it(synthetic, label):
    rows = synthetic(30).rows
    forest = flatten(random_forest("abcd", 0).fit(*balance(rows, np.full(30, label), 0)))
    assert set(forest.votes(rows)) == {float(label)}


def test_contributions_add_up_and_name_the_cause(model):
    row = np.array([2, 0, 3, 50], np.float32)
    moved = model.forest.contributions(row)
    start = model.forest.purity[model.forest.roots].mean()
    assert start + moved.sum() == pytest.approx(model.forest.votes(row[np.newaxis])[0])
    assert model.metrics[moved.argmin()] == "discards"


def test_precision_and_calibration_hold_on_new_examples(model, synthetic):
    fresh = synthetic(5000, seed=1)
    scores = ask(model, fresh).scores(fresh.pure, fresh.scored)
    assert scores.precision > 0.97
    assert scores.recall > 0.75
    assert scores.calibration_error < 0.03


@pytest.mark.parametrize("rare", [2, 5, 20])
def test_smote_balances_and_keeps_the_real_rows(synthetic, rare):
    rows, pure = synthetic(100).rows, np.arange(100) < rare
    balanced, labels = balance(rows, pure, 0)
    assert labels.sum() == (~labels).sum() == 100 - rare
    assert (balanced[:100] == rows).all()
    assert (balanced[100:] >= rows[:rare].min(axis=0)).all()
    assert (balanced[100:] <= rows[:rare].max(axis=0)).all()


def test_an_impure_method_whose_like_could_not_be_pure_is_no_example(synthetic):
    examples = replace(synthetic(3), labels=np.array([0, 1, Label.ONE_SIDED], np.int8))
    assert examples.labelled.tolist() == [True, True, False]


def test_a_warning_never_raises_the_vote(synthetic):
    examples = synthetic(600)
    # In these examples the warning goes with purity, as it may by chance in a few projects.
    pure = examples.rows[:, 2] > 3
    header = np.array(["ifs", "elses", "side_effect_chance", "cases"])
    forest = growing.grow(replace(examples, header=header, labels=pure.astype(np.int8)), header, 0)
    low, high = forest.votes(np.array([[0, 0, 0, 50], [0, 0, 9, 50]], np.float32))
    assert high <= low


def test_threshold_is_the_lowest_that_reaches_the_precision():
    confidences = np.repeat([0.6, 0.8, 0.9], 100)
    correct = np.arange(300) >= 50
    assert threshold_for(0.98, confidences, correct) == 0.601
    assert threshold_for(0.98, confidences, ~correct) is None
    assert threshold_for(0.98, confidences[-10:], correct[-10:]) is None


def test_where_nothing_is_precise_enough_nothing_is_called_pure(synthetic):
    examples = synthetic(300)
    noise = replace(examples, labels=(np.arange(300) % 2).astype(np.int8))
    model = fit(noise, DEFAULT, 3, 0).model
    assert model.thresholds.pure is None
    assert not ask(model, noise).says_pure.any()


def test_misleading_votes_give_the_base_rate():
    votes, pure = np.repeat([0.1, 0.9], [750, 250]), np.arange(1000) < 750
    assert calibrate(votes, pure).probabilities(votes) == pytest.approx(0.75, abs=1e-3)


def test_a_caller_is_no_purer_than_anything_it_reaches():
    votes = np.array([0.9, 0.8, 0.7, 0.2, 0.95, 0.1])
    links = np.array([[0, 1], [1, 2], [2, 1], [2, 3], [5, 4]], np.int32)
    assert settle(votes, links).tolist() == [0.2, 0.2, 0.2, 0.2, 0.95, 0.1]


def test_tempering_never_raises_a_probability():
    assert tempered(np.array([0.01, 0.5, 0.9])) == pytest.approx([0.01, 0.5, 0.75])


def test_folds_keep_repositories_whole_or_else_types(synthetic):
    for repositories, field in ((4, "repositories"), (1, "types")):
        examples = synthetic(300, repositories=repositories)
        groups = [set(getattr(examples, field)[fold]) for fold in examples.folds(3)]
        assert len(groups) == 3
        assert sum(map(len, groups)) == len(set(getattr(examples, field)))


def test_no_answer_rests_on_the_labels_of_its_own_repository(synthetic, monkeypatch):
    examples, seen = synthetic(600), []
    grow, calibrate = growing.grow, fitting.calibrate

    def growing_spy(part, *more, **options):
        seen.append("".join(np.unique(part.repositories)))
        return grow(part, *more, **options)

    def calibrating_spy(votes, pure):
        seen.append(len(votes))
        return calibrate(votes, pure)

    monkeypatch.setattr(growing, "grow", growing_spy)
    monkeypatch.setattr(fitting, "calibrate", calibrating_spy)
    fit(examples, DEFAULT, 4, 0)
    assert sorted(seen[:4]) == ["012", "013", "023", "123"]
    assert seen[4:8] == [(examples.scored & ~fold).sum() for fold in examples.folds(4)]


def test_what_is_barred_is_not_called_pure_and_the_unfamiliar_nothing(model, synthetic):
    examples = synthetic(300)
    barred = ask(model, replace(examples, barred=np.ones(300, np.bool_)))
    assert not barred.says_pure.any()
    assert barred.says_impure.any()
    assert not ask(model, replace(examples, unfamiliar=np.ones(300, np.bool_))).says_impure.any()


def test_links_follow_their_rows(synthetic):
    part = replace(synthetic(3), links=np.array([[0, 2], [1, 2]], np.int32))
    joined = Examples.join([part, part])
    assert joined.links.tolist() == [[0, 2], [1, 2], [3, 5], [4, 5]]
    assert joined.where(np.arange(6) != 1).links.tolist() == [[0, 1], [2, 4], [3, 4]]


def test_relabelling_keeps_only_what_the_labels_depend_on(synthetic):
    examples = replace(synthetic(5), links=np.array([[3, 4], [1, 3], [0, 1]], np.int32))
    kept = examples.labelled_as(np.array([-1, 1, -1, -1, -1], np.int8))
    assert np.array_equal(kept.rows, examples.rows[[1, 3, 4]])
    assert (kept.labels.tolist(), kept.links.tolist()) == ([1, -1, -1], [[1, 2], [0, 1]])


def test_too_little_to_learn_from_is_explained(synthetic):
    many = synthetic(300, repositories=1)
    for examples, message in [
        (synthetic(20), "too few examples"),
        (replace(many, labels=np.full(300, Label.PURE, np.int8)), "and 0 impure"),
        (replace(many, types=np.full(300, "Only")), "one type"),
    ]:
        with pytest.raises(TooFewExamplesError, match=message):
            fit(examples, DEFAULT, 3, 0)


def test_scores():
    probabilities = np.array([0.95, 0.95, 0.55, 0.05])
    pure = np.array([True, False, True, False])
    answers = Answers(probabilities, probabilities, probabilities > 0.9, probabilities < 0.1)
    scores = answers.scores(pure, np.ones(4, np.bool_))
    assert (scores.precision, scores.recall, scores.coverage) == (0.5, 0.5, 0.75)
    assert scores.calibration_error == pytest.approx((2 * 0.45 + 0.45 + 0.05) / 4)
    assert answers.scores(pure, np.zeros(4, np.bool_)).precision is None
    assert (recall_at(0.6, probabilities, pure), recall_at(0.9, probabilities, pure)) == (1, 0)
