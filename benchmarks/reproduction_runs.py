"""The training and decoding runs behind docs/reproduction.md. Each is done once and kept in the output folder."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from hier_summ import Summarizer, Summary
from hier_summ.corpora.jsonl import read_corpus, without_labels
from hier_summ.hub import locate
from hier_summ.metrics.baselines import canned_baselines, swap_gaps
from hier_summ.metrics.rouge import rouge_per_meeting
from hier_summ.punctuation import punctuate_transcript
from hier_summ.storage import write_text
from hier_summ.training.recipe import read_recipe
from hier_summ.training.resuming import CHECKPOINTS
from hier_summ.training.summarizer import train_summarizer

PAPER_RECIPE = Path(__file__).parents[1] / "recipes" / "paper.toml"
ROUGES = ("rouge1", "rouge2", "rougeLsum")
HIERARCHICAL = ("HIER", "HIER+MT", "HIER+DIV", "HIER+MT+DIV")
BOTH_HEADS = ["dialogue_act", "salience"]
NO_DECODER = {"decoder_size": None, "copying": False, "tie_word_embeddings": False}

# What each size changes in recipes/paper.toml. A run of a few epochs needs a rate that falls later than the paper's.
SHORT_SCHEDULE = {"lr_scheduler_type": "linear", "lr_scheduler_kwargs": None, "warmup_steps": 10, "adam_beta2": 0.98}
SIZES: dict[str, dict[str, Any]] = {
    "small": {
        "preset": "compact",
        "model": {"vocab_size": 2000, "embedding_size": 48, "encoder_size": 24, "decoder_size": 96, "dropout": 0.1},
        "training": SHORT_SCHEDULE | {"num_train_epochs": 7, "learning_rate": 0.015},
        "generation": {"num_beams": 4},
        "tagging": {"num_train_epochs": 3},  # the training of table 5's models
    },
    "compact": {"preset": "compact", "training": SHORT_SCHEDULE | {"learning_rate": 0.003}},
    "paper": {},
}

# Model settings and loss weights. Table 5 weights the heads by 10, as the paper does.
HEAVY = dict.fromkeys(BOTH_HEADS, 10.0)
System = tuple[dict[str, Any], dict[str, float]]
SUMMARIZERS: dict[str, System] = {
    "HIER": ({"heads": []}, {"diversity": 0.0}),
    "HIER+MT": ({}, {"diversity": 0.0}),
    "HIER+DIV": ({"heads": []}, {}),
    "HIER+MT+DIV": ({}, {}),
    "DecoderLM": ({"heads": [], "attention": "none"}, {"diversity": 0.0}),
    "PGN": ({"heads": [], "attention": "flat", "copying": True}, {"diversity": 0.0}),
}
TAGGERS: dict[str, System] = {
    "acts-alone": (NO_DECODER | {"heads": ["dialogue_act"]}, {"dialogue_act": 1.0}),
    "salience-alone": (NO_DECODER | {"heads": ["salience"]}, {"salience": 1.0}),
    "HIER+MT10": ({}, HEAVY | {"diversity": 0.0}),
    "HIER+MT10+DIV": ({}, HEAVY),
}

Result = dict[str, Any]  # lists with a value for each meeting, and `cpu_seconds`


@dataclass(frozen=True)
class Runs:
    data: Path
    folder: Path
    size: str
    epochs: int | None
    seeds: tuple[int, ...]
    betas: tuple[float, ...]
    flat: bool  # whether to train the pointer-generator

    def recipe(self, system: str, seed: int) -> dict[str, Any]:
        recipe, changes = read_recipe(PAPER_RECIPE), SIZES[self.size]
        recipe["preset"] = changes.get("preset", recipe["preset"])
        for table in ("model", "training", "generation"):
            recipe[table] = recipe.get(table, {}) | changes.get(table, {})
        model, weights = (SUMMARIZERS | TAGGERS)[system]
        recipe["model"] |= model
        training = recipe["training"]
        training["loss_weights"] |= weights
        if system in TAGGERS:
            training |= changes.get("tagging", {}) | {"metric_for_best_model": "loss"}  # mostly that of the heads
        training |= {"seed": seed, "num_train_epochs": self.epochs or training["num_train_epochs"]}
        return recipe

    def _once(self, name: str, compute: Callable[[], Result]) -> Result:
        path = self.folder / "results" / f"{name}.json"
        if not path.exists():
            start = time.process_time()
            result = compute()
            write_text(path, json.dumps(result | {"cpu_seconds": time.process_time() - start}))
            print(f"{name}: done", flush=True)
        return json.loads(path.read_text("utf-8"))

    def model_folder(self, system: str, seed: int) -> Path:
        return self.folder / "models" / f"{system}-{seed}"

    def trained(self, system: str, seed: int) -> Result:
        def train() -> Result:
            folder = self.model_folder(system, seed)
            if not (folder / "config.json").exists() or (folder / CHECKPOINTS).exists():
                train_summarizer(self.recipe(system, seed), self.data, folder)
            return {"parameters": Summarizer.load(folder).model.num_parameters()}

        return self._once(f"{system}-{seed}-training", train)

    def _of_each_seed(self, system: str, task: str, measure: Callable[[Summarizer], Result]) -> list[Result]:
        results = []
        for seed in self.seeds:
            self.trained(system, seed)
            folder = self.model_folder(system, seed)
            results.append(self._once(f"{system}-{seed}-{task}", lambda at=folder: measure(Summarizer.load(at))))
        return results

    def meetings(self, split: str) -> list[Summary]:
        """With their abstracts alone. `asr` and `punctuated` are the test meetings as a recogniser heard them."""
        path = "ami_asr/test" if split in ("asr", "punctuated") else f"ami/{split}"
        meetings = read_corpus(self.data / f"{path}.jsonl.gz")
        if split == "punctuated":
            meetings = [
                replace(one, transcript=punctuate_transcript(one.transcript, keep_boundaries=True)) for one in meetings
            ]
        meetings.sort(key=lambda meeting: meeting.transcript.id)  # so that any two test sets pair up
        return [replace(meeting, sentences=tuple(meeting.section("abstract"))) for meeting in meetings]

    def decoded(self, system: str, beta: float, split: str = "test") -> list[Result]:
        return self._of_each_seed(
            system, f"{split}-beta{beta:g}", lambda model: _decode(model, self.meetings(split), unigram_bias=beta)
        )

    def teacher_forced(self, system: str, split: str = "test") -> list[Result]:
        return self._of_each_seed(system, f"{split}-forced", lambda model: _diversity(model, self.meetings(split)))

    def tagged(self, system: str) -> list[Result]:
        return self._of_each_seed(system, "tags", lambda model: _tag_counts(model, self.meetings("test")))

    def ready_made(self, model: str, split: str) -> list[Result]:
        """Decoded again whenever the model, or the punctuator that it needs, has changed."""
        used = (model, "punctuation") if split == "punctuated" else (model,)
        files = sorted(path for name in used for path in Path(locate(name)).iterdir() if path.suffix != ".md")
        digest = sha256(b"".join(path.read_bytes() for path in files if path.is_file())).hexdigest()[:8]
        name = f"ready-made-{digest}-{split}"
        return [self._once(name, lambda: _decode(Summarizer.load(model), self.meetings(split)))]

    def best_beta(self, system: str) -> float:
        """The one with the best mean of the three ROUGE scores on the validation meetings."""

        def merit(beta: float) -> float:
            return sum(per_meeting(self.decoded(system, beta, "validation"), name).mean() for name in ROUGES)

        return max(self.betas, key=merit)

    def canned(self) -> dict[str, list[Result]]:
        def score() -> Result:
            train, test = self.meetings("train"), self.meetings("test")
            baselines = canned_baselines([one.text for one in train], _ids(train), _ids(test))
            return {name: [_score(texts, test)] for name, texts in baselines.items()}

        return {name: runs for name, runs in self._once("canned", score).items() if name != "cpu_seconds"}

    def cpu_minutes(self) -> float:
        paths = (self.folder / "results").glob("*.json")
        return sum(json.loads(path.read_text("utf-8"))["cpu_seconds"] for path in paths) / 60


def per_meeting(results: list[Result], name: str) -> np.ndarray:
    """Each meeting's mean over the seeds."""
    return np.mean([result[name] for result in results], axis=0)


def _ids(meetings: list[Summary]) -> list[str]:
    return [meeting.transcript.id for meeting in meetings]


def _score(texts: list[str], meetings: list[Summary]) -> Result:
    references = [meeting.text for meeting in meetings]
    gaps = swap_gaps(texts, references, _ids(meetings))
    words = [len(text.split()) for text in texts]
    return rouge_per_meeting(texts, references) | {"swap_gap": gaps.get("rouge1", []), "words": words, "texts": texts}


def _decode(summarizer: Summarizer, meetings: list[Summary], **generation: Any) -> Result:
    summaries = summarizer.summarize([without_labels(meeting.transcript) for meeting in meetings], **generation)
    return _score([summary.text for summary in summaries], meetings) | _diversity(summarizer, summaries)


def _diversity(summarizer: Summarizer, summaries: list[Summary]) -> Result:
    """On the scale of the paper's table 1: L2 distances over the root of the number of utterances."""
    intra, inter = [], []
    for summary in summaries:
        within, between = summarizer.diversity([summary]) or (0.0, 0.0)
        intra.append(within / len(summary.transcript.utterances) ** 0.5)
        inter.append(between / len(summary.transcript.utterances) ** 0.5)
    return {"intra": intra, "inter": inter}


def _tag_counts(summarizer: Summarizer, meetings: list[Summary]) -> Result:
    """Numerators and denominators of accuracy and F1, at the paper's threshold of 0.5."""
    summarizer.model.config.thresholds = None
    acts, salience = [], []
    for meeting, tagged in zip(meetings, summarizer.tag([without_labels(m.transcript) for m in meetings]), strict=True):
        pairs = list(zip(tagged.utterances, meeting.transcript.utterances, strict=True))
        right = [ours.dialogue_act == theirs.dialogue_act for ours, theirs in pairs if theirs.dialogue_act]
        acts.append([sum(right), len(right)])
        flags = [(bool(ours.salient), bool(theirs.salient)) for ours, theirs in pairs]
        salience.append([2 * sum(map(all, flags)), sum(map(sum, flags))])
    return {"dialogue_act": acts, "salience": salience}
