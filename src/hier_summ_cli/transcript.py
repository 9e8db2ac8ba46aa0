"""hier-summ transcript: show a transcript as it was understood."""

from argparse import Namespace

from hier_summ.reading import read_transcript
from hier_summ.reports.transcripts import render_transcript
from hier_summ_cli.arguments import reading_options
from hier_summ_cli.output import emit, refuse_to_overwrite


def run(arguments: Namespace) -> None:
    refuse_to_overwrite(arguments.output, [arguments.file])
    transcript = read_transcript(arguments.file, **reading_options(arguments))
    emit(render_transcript(transcript, arguments.format), arguments.output)
