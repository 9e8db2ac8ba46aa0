"""How long the readers take, and whether that grows linearly. Prints a Markdown table.

python benchmarks/reading.py [--words 1000000]
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Sequence

from hier_summ.errors import InputError
from hier_summ.readers import read_transcript
from hier_summ.reports.transcripts import timestamp

VOCABULARY = "we the roof should patch open day hall think maybe next week budget and so it's plan"
NAMES = ("Ann Lee", "Bob Ray", "Cy Fox")


def turns(words: Sequence[str]) -> list[tuple[str, int, str]]:
    """A speaker, a time and a sentence for every ten words."""
    return [
        (NAMES[at % 3], at // 10, " ".join(words[at : at + 10]).capitalize() + ".") for at in range(0, len(words), 10)
    ]


LAYOUTS: dict[str, Callable[[Sequence[str]], str]] = {
    "`Name: text`": lambda words: "".join(f"{name}: {text}\n" for name, _, text in turns(words)),
    "Name and time above the text": lambda words: "".join(
        f"{name}  {timestamp(at)}\n{text}\n\n" for name, at, text in turns(words)
    ),
    "WebVTT": lambda words: "".join(
        f"{timestamp(at)} --> {timestamp(at + 1)}\n{name}: {text}\n\n" for name, at, text in turns(words)
    ),
    "CSV": lambda words: "speaker,start,text\n" + "".join(f"{name},{at},{text}\n" for name, at, text in turns(words)),
    "JSON segments": lambda words: json.dumps(
        [{"start": at, "end": at + 1, "text": text} for _, at, text in turns(words)]
    ),
    "JSON words": lambda words: json.dumps(
        [{"start": at / 4, "end": (at + 1) / 4, "word": word} for at, word in enumerate(words)]
    ),
    "CTM": lambda words: "".join(f"call A {at / 4} 0.25 {word}\n" for at, word in enumerate(words)),
    "One unpunctuated line": " ".join,
    "A run of digits, five a word": lambda words: "Ann: It is " + "12345" * len(words),
    "A run of brackets, five a word": lambda words: "Ann: It is " + "[(<[(" * len(words),
}


def cpu_seconds(text: str) -> float:
    data, started = text.encode(), time.process_time()
    try:
        read_transcript(data)
    except InputError as error:
        assert "does not look like a transcript" in str(error)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000)
    words = random.Random(0).choices(VOCABULARY.split(), k=parser.parse_args().words)
    print("| Layout | CPU seconds | Ratio to a tenth of the words |\n| --- | ---: | ---: |")
    for name, write in LAYOUTS.items():
        tenth, whole = cpu_seconds(write(words[: len(words) // 10])), cpu_seconds(write(words))
        print(f"| {name} | {whole:.1f} | {whole / tenth:.1f} |", flush=True)


if __name__ == "__main__":
    main()
