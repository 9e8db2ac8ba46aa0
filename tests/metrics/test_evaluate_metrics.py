import pytest

from hier_summ.metrics import hugging_face as metrics

TEXTS = ["red cats", "blue dogs"]
PERFECT = {"rouge1": 100, "rouge2": 100, "rougeLsum": 100}
HALF = {"precision": 50, "recall": 100, "f1": 200 / 3, "predicted": 2, "labelled": 1}


@pytest.mark.parametrize(
    ("metric", "predictions", "references", "more", "expected"),
    [
        (metrics.Rouge, TEXTS, TEXTS, {}, PERFECT | {"words": 2}),
        (metrics.SwapGap, TEXTS, TEXTS, {"ids": ["a", "b"]}, {"swap_gap_rouge1": 100, "swap_gap_rouge2": 100}),
        (metrics.DialogueActAccuracy, [["inf"] * 3], [["inf", "bck", None]], {}, {"dialogue_act_accuracy": 50}),
        (metrics.ExtractiveF1, [[True], [True, True]], [[True], [False, None]], {}, HALF),
        (metrics.EvidenceF1, [[], [1, 2]], [[], [2]], {}, HALF),
        (metrics.ItemF1, [[], [[1], [9]]], [[], [[2]]], {}, HALF),
        (metrics.WindowDiff, [[0], [0, 2]], [[0, 2], [0, 2]], {"lengths": [4, 4]}, {"window_diff": 100 / 6}),
    ],
)
def test_metrics_compute_offline(tmp_path, metric, predictions, references, more, expected):
    result = metric(cache_dir=tmp_path).compute(predictions=predictions, references=references, **more)
    assert result == pytest.approx(expected)


def test_batches_add_up(tmp_path):
    metric = metrics.Rouge(cache_dir=tmp_path)
    metric.add_batch(predictions=["a b"], references=["a b"])
    metric.add(prediction="c d", reference="e f")
    assert metric.compute(lsum=False) == {"rouge1": 50, "rouge2": 50, "words": 2}


def test_canned_baselines(tmp_path):
    result = metrics.CannedBaselines(cache_dir=tmp_path).compute(references=["a b"], ids=["x"], train={"y": "a b"})
    assert result == {"canned": PERFECT}


def test_diversity_of_two_steady_sentences(tmp_path):
    attention = [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0], [0.5, 0.5]]
    result = metrics.Diversity(cache_dir=tmp_path).compute(attention=[attention], sentence_ids=[[0, 0, 1, 1, -1]])
    assert result == pytest.approx({"intra": 0, "inter": 2**0.5}, abs=1e-3)
