"""Time every feature through every interface, beside two other summarizers. Prints a Markdown table.

    python benchmarks/speed.py CORPUS [--only minutes command] [--sizes 500 5000]

The input is the corpus's speech, cut or repeated to each size. Each row runs in a process of its own, from the smallest
size up, so that its peak memory is its own. Needs the `benchmarks` extra, and downloads BART-base and bart-large-cnn.
"""

import argparse
import multiprocessing
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, PrinterCallback, pipeline

import hier_summ
from hier_summ import Sentence, Summarizer, Summary, Transcript
from hier_summ.corpora.jsonl import read_transcripts
from hier_summ.punctuation import load_punctuator
from hier_summ.reports import render
from hier_summ.reports.transcripts import timestamp
from hier_summ.training.trainer import HierSummTrainer, HierSummTrainingArguments
from hier_summ_cli.quiet import silence_libraries

# A feature loads its model and gives a function which, for a file, prepares the work to be timed.
Prepare = Callable[[Path], Callable[[], Any]]
read = partial(hier_summ.read_transcript, punctuate=False)


def reading() -> Prepare:
    return lambda file: partial(read, file)


def punctuating() -> Prepare:
    punctuator = load_punctuator()
    return lambda file: partial(punctuator.punctuate, re.sub(r"[^\w\s']", "", speech(file).lower()))


def summarizing(model: str, meetings: int = 1) -> Prepare:
    summarizer = Summarizer.load(model)
    return lambda file: partial(summarizer.summarize, [read(file)] * meetings)


def from_a_file() -> Prepare:
    return lambda file: partial(hier_summ.summarize, file)


def through_the_pipeline() -> Prepare:
    summarize = pipeline("meeting-summarization", model=hier_summ.checkpoint("minutes"))
    return lambda file: partial(summarize, str(file))


def rendering() -> Prepare:
    return lambda file: partial(render, hier_summ.summarize(read(file)), "html")


def running(*arguments: str) -> Prepare:
    return lambda file: partial(subprocess.run, [sys.executable, *arguments, file], check=True, capture_output=True)


def generating() -> Prepare:
    path = hier_summ.checkpoint("ami")
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(path), AutoTokenizer.from_pretrained(path)
    return lambda file: lambda: model.generate(**tokenizer(speech(file), return_tensors="pt"), num_beams=10)


def training(model: str) -> Prepare:
    loaded = Summarizer.load(model)

    def prepare(file: Path) -> Callable[[], Any]:
        transcript = read(file)
        lines = tuple(Sentence(one.text, evidence=(at,)) for at, one in enumerate(transcript.utterances[:10]))
        arguments = HierSummTrainingArguments(str(file.parent), max_steps=1, save_strategy="no", disable_tqdm=True)
        meetings = [Summary(transcript, lines)]
        trainer = HierSummTrainer(loaded.model, arguments, processing_class=loaded.tokenizer, train_dataset=meetings)
        trainer.remove_callback(PrinterCallback)
        return trainer.train

    return prepare


def bart_on_chunks() -> Prepare:
    name = "facebook/bart-large-cnn"
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(name), AutoTokenizer.from_pretrained(name)

    def summarize(words: list[str]) -> None:
        for start in range(0, len(words), 680):
            model.generate(**tokenizer(" ".join(words[start : start + 680]), truncation=True, return_tensors="pt"))

    return lambda file: partial(summarize, speech(file).split())


def lexrank() -> Prepare:
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer

    class Splitter:
        """sumy's own needs a download from NLTK."""

        to_sentences = staticmethod(hier_summ.readers.split_sentences)
        to_words = staticmethod(re.compile(r"[\w']+").findall)

    return lambda file: partial(
        lambda text: LexRankSummarizer()(PlaintextParser(text, Splitter).document, 30), speech(file)
    )


# By name: the row's title, its feature, and the most words that it is given.
ROWS: dict[str, tuple[str, Callable[[], Prepare], int]] = {
    "bart": ("bart-large-cnn on 680-word chunks", bart_on_chunks, 5_000),
    "lexrank": ("sumy's LexRank", lexrank, 5_000),
    "minutes": ("`minutes`: `Summarizer`", partial(summarizing, "minutes"), 500_000),
    "file": ("`minutes`: `summarize(file)`", from_a_file, 500_000),
    "pipeline": ("`minutes`: pipeline on a file", through_the_pipeline, 50_000),
    "batch": ("`minutes`: a batch of 8", partial(summarizing, "minutes", 8), 50_000),
    "command": ("`minutes`: the whole command", partial(running, "-m", "hier_summ_cli", "summarize"), 500_000),
    "import": (
        "Importing transformers' models and pipelines",
        partial(running, "-c", "from transformers import PreTrainedModel, pipeline"),
        500,
    ),
    "read": ("Reading VTT", reading, 500_000),
    "punctuate": ("Punctuating", punctuating, 500_000),
    "html": ("Writing HTML", rendering, 500_000),
    "ami": ("`ami`: `Summarizer`", partial(summarizing, "ami"), 50_000),
    "generate": ("`ami`: `generate`, 10 beams", generating, 5_000),
    "ami-bart": ("`ami-bart`: `Summarizer`", partial(summarizing, "ami-bart"), 50_000),
    "train-minutes": ("`minutes`: a Trainer step", partial(training, "minutes"), 50_000),
    "train-ami": ("`ami`: a Trainer step", partial(training, "ami"), 50_000),
}


def speech(file: Path) -> str:
    return "\n".join(f"{one.speaker}: {one.text}" for one in read(file).utterances)


def write_meeting(transcripts: list[Transcript], words: int, file: Path) -> None:
    """As Zoom would export it."""
    cues, said = ["WEBVTT\n"], 0
    for utterance in cycle(one for transcript in transcripts for one in transcript.utterances):
        start, said = said / 2.5, said + len(utterance.text.split())
        utterance = replace(utterance, speaker=utterance.speaker or "Chair")
        cues.append(f"{timestamp(start)} --> {timestamp(said / 2.5)}\n{utterance.speaker}: {utterance.text}\n")
        if said >= words:
            break
    file.write_text("\n".join(cues), encoding="utf-8")


def measure(name: str, files: list[Path]) -> tuple[float, list[tuple[float, float]]]:
    """Seconds to load; and for each file, seconds and the peak gigabytes so far. Quick work is the best of three."""
    silence_libraries()
    start = time.perf_counter()
    prepare = ROWS[name][1]()
    loading, results = time.perf_counter() - start, []
    for file in files:
        times: list[float] = []
        while len(times) < 3 and sum(times) < 6:
            work = prepare(file)
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        who = resource.RUSAGE_CHILDREN if name in ("command", "import") else resource.RUSAGE_SELF
        results.append((min(times), resource.getrusage(who).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)))
    return loading, results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[500, 5_000, 50_000, 500_000])
    arguments = parser.parse_args()
    sizes, transcripts = sorted(arguments.sizes), list(read_transcripts(arguments.corpus))
    print("| | Load |", " | ".join(f"{size:,} words" for size in sizes), "| Times as fast as bart-large-cnn |")
    print("| --- |" + " ---: |" * (len(sizes) + 2))
    baseline: list[tuple[float, float]] = []
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{size}.vtt") for size in sizes]
        for size, file in zip(sizes, files, strict=True):
            write_meeting(transcripts, size, file)
        for name in arguments.only:
            title, _, most = ROWS[name]
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                loading, results = pool.submit(measure, name, files[: sum(size <= most for size in sizes)]).result()
            baseline = results if name == "bart" else baseline
            cells = [f"{seconds:.3g} s, {gigabytes:.1f} GB" for seconds, gigabytes in results]
            summarizes = name in ("lexrank", "minutes", "file", "pipeline", "ami", "generate", "ami-bart")
            ratio = f"{baseline[-1][0] / results[len(baseline) - 1][0]:,.0f}" if baseline and summarizes else ""
            print(
                f"| {title} | {loading:.1f} s |",
                " | ".join([*cells, *[""] * (len(sizes) - len(cells)), ratio]),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
