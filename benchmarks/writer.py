"""What becomes of a writer's answers: how many are copies, fail a check, or are accepted.

    python benchmarks/writer.py DATA/open_meetings/validation.jsonl.gz google/flan-t5-small

The points are utterances that the corpus cites as evidence. Accepted rewrites are printed, to be read beside them.
"""

import argparse
import random
from collections import Counter

from hier_summ import Sentence
from hier_summ.corpora.jsonl import read_corpus
from hier_summ.writer import Writer, judge

WORDS = range(14, 33)  # the length of a usual line of minutes


def draw_points(corpus: str, count: int) -> list[Sentence]:
    cited = [
        meeting.transcript.utterances[index]
        for meeting in read_corpus(corpus)
        for index in sorted({index for sentence in meeting.sentences for index in sentence.evidence})
    ]
    points = [Sentence(said.text, speaker=said.speaker) for said in cited if len(said.text.split()) in WORDS]
    return random.Random(0).sample(points, min(count, len(points)))


def outcomes(writer: Writer, points: list[Sentence]) -> Counter[str]:
    counts: Counter[str] = Counter()
    answers = writer.answer([writer.prompt(point, point.attributed) for point in points])
    for point, answer in zip(points, answers, strict=True):
        text, fault = judge(point, answer, point.attributed)
        counts[fault or "accepted"] += 1
        if not fault:
            print(f"{point.attributed}\n  -> {text}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("writers", nargs="+")
    parser.add_argument("--lines", type=int, default=20)
    arguments = parser.parse_args()
    points = draw_points(arguments.corpus, arguments.lines)
    for name in arguments.writers:
        print(f"{name}: {dict(outcomes(Writer.load(name), points).most_common())}\n")


if __name__ == "__main__":
    main()
