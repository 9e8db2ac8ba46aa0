"""hier-summ punctuate"""

from argparse import Namespace

from hier_summ.errors import InputError
from hier_summ.punctuation import load_punctuator
from hier_summ.readers.captions import is_captions
from hier_summ.readers.files import file_text, read_bytes
from hier_summ.readers.formats import JSON_OPENING, TOO_LONG
from hier_summ.transcript import MAX_WORDS
from hier_summ_cli.output import emit, refuse_to_overwrite


def run(arguments: Namespace) -> None:
    refuse_to_overwrite(arguments.output, [arguments.file])
    name = "standard input" if arguments.file == "-" else arguments.file
    text = file_text(read_bytes(arguments.file), name)
    if len(text.split(maxsplit=MAX_WORDS)) > MAX_WORDS:
        raise InputError(f"{name}: {TOO_LONG}")
    if JSON_OPENING.match(text) or is_captions(text.splitlines()):
        raise InputError(f"{name}: is captions or JSON, not plain text; `hier-summ transcript` punctuates those")
    emit(load_punctuator(arguments.model).punctuate(text, capitals=not arguments.no_capitals), arguments.output)
