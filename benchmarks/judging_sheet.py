"""Draw random summary lines for blind judging, each beside its evidence and four utterances on either side.

    hier-summ summarize CORPUS --format json -o ours.jsonl
    python benchmarks/judging_sheet.py ours.jsonl theirs.jsonl --sheet sheet.md --key key.json

The systems' lines are shuffled together. Only the key says which system wrote which.
"""

import argparse
import json
import random
from pathlib import Path

from hier_summ import Sentence, Summary
from hier_summ.corpora.jsonl import read_corpus

AROUND = 4
INSTRUCTIONS = """Each numbered line is from minutes. Below it is the transcript, with its evidence starred.
Words in square brackets are quoted context. Judge each line twice:

- Misleading: it is false, unsupported, reversed, overstated, given to the wrong speaker, or nonsense.
- Useful: an absent colleague would understand it and learn something of substance.
"""


def entry(number: int, summary: Summary, line: Sentence) -> str:
    utterances = summary.transcript.utterances
    shown = sorted(
        {
            at
            for index in line.evidence
            for at in range(max(index - AROUND, 0), min(index + AROUND + 1, len(utterances)))
        }
    )
    section = "key point" if line.section == "abstract" else line.section
    details = "".join(f" ({name}: {value})" for name, value in (("owner", line.owner), ("due", line.due)) if value)
    source = [
        f"    {'*' if at in line.evidence else ' '} {utterances[at].speaker or '?'}: {utterances[at].text}"
        for at in shown
    ]
    return "\n".join([f"## {number}. ({section}) {line.attributed}{details}", "", *source, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("summaries", nargs="+", type=Path, help="a corpus of summaries for each system")
    parser.add_argument("--lines", type=int, default=100, help="from each system")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheet", type=Path, required=True)
    parser.add_argument("--key", type=Path, required=True)
    arguments = parser.parse_args()
    chance, drawn = random.Random(arguments.seed), []
    for path in arguments.summaries:
        lines = [(path.name, summary, line) for summary in read_corpus(path) for line in summary.sentences]
        drawn += chance.sample(lines, min(arguments.lines, len(lines)))
    chance.shuffle(drawn)
    entries = [entry(number, summary, line) for number, (_, summary, line) in enumerate(drawn, 1)]
    arguments.sheet.write_text("\n".join([INSTRUCTIONS, *entries]), encoding="utf-8")
    arguments.key.write_text(json.dumps({number: system for number, (system, _, _) in enumerate(drawn, 1)}))


if __name__ == "__main__":
    main()
