"""Evidence from attention, from word overlap and from both, against a corpus's links.

    python benchmarks/evidence.py DATA/ami/test.jsonl.gz --model ami-bart

The decoder reads each reference summary, so that every sentence has links to compare with.
"""

import argparse
from collections.abc import Iterator

import numpy as np
import torch

from hier_summ import Summarizer, Summary
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.evidence import best_utterances, combined, word_overlap
from hier_summ.losses import sentence_attention, sentence_ids_of
from hier_summ.metrics.labels import evidence_scores
from hier_summ.sections import target_lines

Scored = tuple[tuple[int, ...], dict[str, np.ndarray]]  # a sentence's links, and each method's scores


@torch.inference_mode()
def scored_sentences(summarizer: Summarizer, meeting: Summary) -> Iterator[Scored]:
    model, tokenizer = summarizer.model, summarizer.tokenizer
    lines = target_lines(meeting.sentences, summarizer.sections)
    texts = [" ".join(line.text.split()) for line in lines]
    inputs = tokenizer(meeting.transcript, text_target="\n".join(texts), return_tensors="pt").to(model.device)
    sentence_ids = sentence_ids_of(inputs["labels"], tokenizer.sep_token_id)
    means = sentence_attention(model(**inputs).utterance_attention, sentence_ids)[0][0].cpu().numpy()
    for line, attention, overlap in zip(lines, means, word_overlap(texts, meeting.transcript), strict=True):
        if line.evidence:
            yield line.evidence, {"attention": attention, "overlap": overlap, "product": combined(overlap, attention)}


def table(sentences: list[Scored]) -> str:
    rows = ["| Method | First is linked | Any is linked | Precision | Recall | F1 |", "| --- " * 6 + "|"]
    links = [linked for linked, _ in sentences]
    for method in sentences[0][1]:
        cited = [best_utterances(scores[method]) for _, scores in sentences]
        first = np.mean([scores[method].argmax() in linked for linked, scores in sentences])
        some = np.mean([bool(set(ours) & set(linked)) for ours, linked in zip(cited, links, strict=True)])
        matched = evidence_scores(cited, links)
        figures = [100 * first, 100 * some, matched["precision"], matched["recall"], matched["f1"]]
        rows.append(f"| {method} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |")
    return "\n".join([f"{len(sentences)} sentences", *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--model", default="ami-bart")
    arguments = parser.parse_args()
    summarizer = Summarizer.load(arguments.model)
    print(table([one for meeting in read_corpus(arguments.corpus) for one in scored_sentences(summarizer, meeting)]))


if __name__ == "__main__":
    main()
