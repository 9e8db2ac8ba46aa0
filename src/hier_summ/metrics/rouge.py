"""ROUGE as `rouge_score` computes it: stemmed F1, times 100, with a sentence a line."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenizers import DefaultTokenizer

from hier_summ.errors import InputError

_tokenize_word = lru_cache(maxsize=200_000)(DefaultTokenizer(use_stemmer=True).tokenize)


class CachedTokenizer:
    """The stock tokenizer, stemming each word only once. Stemming is most of the cost of ROUGE-1 and 2."""

    @staticmethod
    def tokenize(text: str) -> list[str]:
        return [token for word in text.split() for token in _tokenize_word(word)]


def rouge_per_meeting(
    predictions: Sequence[str], references: Sequence[str], *, lsum: bool = True
) -> dict[str, list[float]]:
    """`rouge1`, `rouge2` and `rougeLsum` of each pair. Leaving out the last, which is quadratic, saves most time."""
    if len(predictions) != len(references) or not predictions:
        raise InputError(f"cannot score {len(predictions)} summaries against {len(references)} references")
    names = ["rouge1", "rouge2", "rougeLsum"] if lsum else ["rouge1", "rouge2"]
    scorer = RougeScorer(names, tokenizer=CachedTokenizer())
    scores = [scorer.score(reference, text) for text, reference in zip(predictions, references, strict=True)]
    return {name: [100.0 * score[name].fmeasure for score in scores] for name in names}


def rouge(predictions: Sequence[str], references: Sequence[str], *, lsum: bool = True) -> dict[str, float]:
    """The means of `rouge_per_meeting`."""
    return {name: fmean(values) for name, values in rouge_per_meeting(predictions, references, lsum=lsum).items()}
