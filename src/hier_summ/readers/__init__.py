"""Reading transcripts as tools export them and people type them. docs/formats.md describes the formats."""

from hier_summ.readers.corrections import correct_transcript
from hier_summ.readers.files import decode
from hier_summ.readers.formats import parse_transcript, read_transcript, transcript_from_data
from hier_summ.readers.sentences import split_sentences

__all__ = [
    "correct_transcript",
    "decode",
    "parse_transcript",
    "read_transcript",
    "split_sentences",
    "transcript_from_data",
]
