"""Time decoding and a training step, as ratios to the plain equations of reference.py.

Every summary runs to its full length, so that an untrained model of the paper's size does the work of a trained one.
The reference runs only its first few decoder steps, which are scaled up, because all of them would take many minutes.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import reference
import torch

from hier_summ import HierSummConfig, HierSummForConditionalGeneration, HierSummTokenizer, Summarizer, Summary
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.losses import PAPER_WEIGHTS, loss_terms, total_loss
from hier_summ.training.collator import MeetingCollator
from hier_summ_cli.quiet import silence_libraries

BEAMS, BETA, NGRAM = 10, 20.0, 4


def seconds(work: Callable[[], Any], repeats: int = 1) -> float:
    """The best of several runs, by the clock."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def meeting_of(meetings: list[Summary], words: int) -> Summary:
    """The opening `words` words of the first meeting that has so many."""
    for meeting in meetings:
        if meeting.transcript.word_count >= words:
            said = meeting.transcript.utterances
            count = int(np.searchsorted(np.cumsum([len(one.text.split()) for one in said]), words)) + 1
            sentences = tuple(replace(sentence, evidence=()) for sentence in meeting.sentences)
            return Summary(replace(meeting.transcript, utterances=said[:count]), sentences)
    raise SystemExit(f"no meeting has {words} words")


def untrained_paper_model(meetings: list[Summary]) -> Summarizer:
    texts = (said.text for meeting in meetings for said in (*meeting.transcript.utterances, *meeting.sentences))
    config = HierSummConfig.from_preset("paper")
    tokenizer = HierSummTokenizer.train(texts, config.vocab_size, lowercase=True, speaker_names=False)
    return Summarizer(HierSummForConditionalGeneration(config).eval(), tokenizer)


def decoding(summarizer: Summarizer, meeting: Summary, steps: int, repeats: int) -> tuple[float, float]:
    """Ours is from a transcript to sentences with their evidence; the reference stops at token ids."""
    model, length = summarizer.model, summarizer.model.generation_config.max_length
    settings = {"num_beams": BEAMS, "unigram_bias": BETA, "sentence_ngram_size": NGRAM, "min_length": length}
    ours = seconds(lambda: summarizer.summarize([meeting.transcript], **settings), repeats)
    inputs = summarizer.tokenizer(meeting.transcript, return_tensors="pt")
    with torch.inference_mode():
        start = time.perf_counter()
        memory = reference.encode(model, inputs)
        encoding = time.perf_counter() - start
        search = seconds(lambda: reference.beam_search(model, memory, BEAMS, steps, BETA, NGRAM))
    return ours, encoding + search * (1 + BEAMS * (length - 2)) / (1 + BEAMS * (steps - 1))  # step 1 has one beam


def training(summarizer: Summarizer, meeting: Summary, steps: int, repeats: int) -> tuple[float, float]:
    """One meeting forwards and backwards through equation 12, and Adam's update."""
    model = summarizer.model.train()
    batch = MeetingCollator(summarizer.tokenizer, model.config)([meeting])
    optimizer = torch.optim.AdamW(model.parameters(), lr=0, fused=True)  # the Trainer's default

    def update(loss: torch.Tensor) -> None:
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    def plain(count: int) -> float:
        labels = batch["labels"][:, :count].clone()
        labels[0, [count // 2 - 1, -1]] = model.config.sep_token_id  # the diversity loss needs two sentences
        return seconds(lambda: update(reference.loss(model, batch | {"labels": labels}, PAPER_WEIGHTS)))

    ours = seconds(lambda: update(total_loss(loss_terms(model(**batch), batch, PAPER_WEIGHTS), PAPER_WEIGHTS)), repeats)
    short, long = plain(2), plain(2 + 4 * steps)
    return ours, short + (long - short) * (batch["labels"].shape[1] - 2) / (4 * steps)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder that holds ami/validation.jsonl.gz")
    parser.add_argument("--models", nargs="+", default=["ami", "paper"], help="GRU checkpoints, or paper")
    parser.add_argument("--words", type=int, default=5000)
    parser.add_argument("--steps", type=int, default=8, help="the beam steps that the reference really runs")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args(argv)
    silence_libraries()
    meetings = read_corpus(options.data / "ami/validation.jsonl.gz")
    meeting = meeting_of(meetings, options.words)
    transcript = meeting.transcript
    print(f"{transcript.word_count} words, {len(transcript.utterances)} utterances, {torch.get_num_threads()} threads")
    print("\n| Model | Task | Seconds | Plain equations, estimated | Ratio |\n| --- | --- | --- | --- | --- |")
    for name in options.models:
        summarizer = untrained_paper_model(meetings) if name == "paper" else Summarizer.load(name, "cpu")
        for task, measure in ((f"{BEAMS} beams", decoding), ("training step", training)):
            ours, plain = measure(summarizer, meeting, options.steps, options.repeats)
            print(f"| {name} | {task} | {ours:.2f} | {plain:.0f} | {plain / ours:.0f} |", flush=True)


if __name__ == "__main__":
    main()
