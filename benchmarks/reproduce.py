"""Train and score the systems of Manakul et al., and write docs/reproduction.md. Run it again to resume.

DATA holds ami/ (from `hier-summ prepare ami`) and ami_asr/test.jsonl.gz. The figures need the `plots` extra.
"""

import argparse
import json
from pathlib import Path

from reproduction_figures import draw_figures
from reproduction_page import write_page
from reproduction_runs import SIZES, Runs

from hier_summ.storage import write_text
from hier_summ_cli.quiet import silence_libraries

CORPORA = ("ami/train", "ami/validation", "ami/test", "ami_asr/test")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("output", type=Path, metavar="OUT", help="models and results are kept here")
    parser.add_argument("--size", choices=SIZES, default="small")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--epochs", type=int, help="at most; default: 7 for small, otherwise 20")
    parser.add_argument("--betas", type=float, nargs="+", default=[0, 1, 5, 20, 40], help="the unigram biases to try")
    parser.add_argument("--flat", action="store_true", help="also train a flat pointer-generator, for table 2")
    parser.add_argument("--model", default="ami", help="a bundled model or a folder, to add to table 4")
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs", help="where the page goes")
    options = parser.parse_args(argv)
    for name in CORPORA:
        if not (path := options.data / f"{name}.jsonl.gz").is_file():
            parser.error(f"{path}: no such file")
    record, settings = options.output / "settings.json", json.dumps({"size": options.size, "epochs": options.epochs})
    if record.exists() and record.read_text("utf-8") != settings:
        parser.error(f"{options.output}: holds results of another size or number of epochs")
    write_text(record, settings)

    silence_libraries()
    seeds, betas = tuple(sorted(set(options.seeds))), tuple(sorted({0, *options.betas}))
    runs = Runs(options.data, options.output, options.size, options.epochs, seeds, betas, options.flat)
    draw_figures(runs, options.docs / "images")
    write_page(runs, options.model, options.docs / "reproduction.md")


if __name__ == "__main__":
    main()
