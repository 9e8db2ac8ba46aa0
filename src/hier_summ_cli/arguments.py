"""The command line's grammar. Imports nothing heavy."""

import argparse
from pathlib import Path
from typing import Any, NoReturn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def existing(path: str) -> str:
    if path != "-" and not Path(path).exists():
        raise argparse.ArgumentTypeError(f"{path}: no such file or folder")
    return path


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text}: expected a whole number above zero")
    return int(text)


def pair(text: str) -> tuple[str, str]:
    old, equals, new = text.partition("=")
    if not (old.strip() and equals and new.strip()):
        raise argparse.ArgumentTypeError(f"{text}: expected OLD=NEW")
    return old.strip(), new.strip()


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--speaker", type=pair, action="append", default=[], metavar="OLD=NEW", help="rename a speaker")
    add("--replace", type=pair, action="append", default=[], metavar="OLD=NEW", help="correct a misheard word")
    add("--no-punctuate", action="store_true", help="leave missing punctuation and capitals as they are")
    add("--speech-model", default="openai/whisper-base", metavar="MODEL", help="the Whisper model for audio files")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """What `add_reading_options` parsed, as the keywords of `read_transcript`."""
    return {
        "punctuate": not arguments.no_punctuate,
        "speakers": dict(arguments.speaker),
        "replacements": dict(arguments.replace),
        "speech_model": arguments.speech_model,
    }


def build_parser() -> argparse.ArgumentParser:
    parser = Parser(prog="hier-summ", description="Offline minutes for meetings, each line tied to what was said.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    summarize = command("summarize", "write the minutes of one or more transcripts")
    add = summarize.add_argument
    add("files", nargs="+", metavar="FILE", help="a transcript, corpus, audio file or folder; - is standard input")
    add("--model", default="minutes", help="minutes (default), ami, ami-bart, a folder or a Hub id")
    add("--format", choices=["md", "json", "html", "txt"], help="default: the suffix of --output, or md")
    add("--words", type=positive, metavar="N", help="the length to aim for")
    add("--writer", metavar="MODEL", help="a chat or seq2seq model that puts each point into prose")
    add("-o", "--output", metavar="PATH", help="a file, or a folder for several inputs")
    add_reading_options(summarize)

    transcript = command("transcript", "show a transcript as it was understood")
    add = transcript.add_argument
    add("file", type=existing, metavar="FILE", help="a transcript or audio file; - is standard input")
    add("--format", choices=["txt", "json", "vtt"], default="txt")
    add("-o", "--output", metavar="PATH")
    add_reading_options(transcript)

    add = command("punctuate", "restore punctuation and capitals, line for line").add_argument
    add("file", type=existing, metavar="FILE", help="a text file; - is standard input")
    add("--model", default="punctuation", help="a folder or Hub id of a neural or statistical punctuator")
    add("--no-capitals", action="store_true", help="add marks only")
    add("-o", "--output", metavar="PATH")

    add = command("prepare", "convert a public corpus to JSON lines").add_argument
    add("corpus", choices=["ami", "cnn_dailymail"])
    add("source", nargs="?", type=existing, help="a local copy, such as AMI's NXT zip or folder; default: download")
    add("-o", "--output", required=True, metavar="FOLDER")

    add = command("train", "train or fine-tune a model from a recipe file").add_argument
    add("recipe", type=existing, help="a TOML file")
    add("--data", type=existing, default=".", metavar="FOLDER", help="the recipe's corpus paths start here")
    add("--set", type=pair, action="append", default=[], metavar="KEY=VALUE", help="override a value of the recipe")
    add("-o", "--output", required=True, metavar="FOLDER", help="an unfinished run in this folder is resumed")

    add = command("evaluate", "score a model, or stored summaries, on a labelled corpus").add_argument
    add("corpus", type=existing, help="JSON lines with reference summaries")
    add("--model", default="minutes")
    add("--predictions", type=existing, metavar="FILE", help="score these summaries instead of running a model")
    add("--sections", nargs="+", metavar="NAME", help="the reference's sections; default: those that the model writes")
    add("--train", type=existing, metavar="CORPUS", help="also score canned summaries taken from this corpus")
    add("--format", choices=["txt", "json"], default="txt")
    return parser
