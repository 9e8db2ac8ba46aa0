"""A summary and its JSON shape, which serves as output, input and training data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from hier_summ.errors import InputError
from hier_summ.transcript import Transcript, typed_field

# "abstract" holds the key points. Corpora may have further sections, such as ICSI's "progress".
SECTIONS = ("abstract", "decisions", "actions", "problems")


@dataclass(frozen=True)
class Sentence:
    """A line of a summary."""

    text: str  # does not repeat the speaker
    section: str = "abstract"
    evidence: tuple[int, ...] = ()  # indices of utterances, ascending
    speaker: str | None = None
    owner: str | None = None  # of an action, where it was said
    due: str | None = None  # of an action, in the words that were said
    overview: bool = False  # one of the few most important key points
    quote: str | None = None  # the speaker's own words, if a writer model has rewritten `text`
    # The mean attention over all utterances (equation 6), from abstractive models. Not stored in JSON.
    attention: tuple[float, ...] | None = field(default=None, repr=False, compare=False)

    @property
    def attributed(self) -> str:
        """The line as `speaker: text`."""
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Sentence":
        return cls(
            text=typed_field(row, "text", str, required=True),
            section=(typed_field(row, "section", str) or "abstract").strip().lower(),
            evidence=tuple(typed_field(row, "evidence", list) or ()),
            overview=bool(typed_field(row, "overview", bool)),
            **{name: typed_field(row, name, str) for name in ("speaker", "owner", "due", "quote")},
        )

    def to_dict(self) -> dict[str, Any]:
        row = {"text": self.text, "section": self.section, "evidence": list(self.evidence)}
        optional = {name: getattr(self, name) for name in ("speaker", "owner", "due", "overview", "quote")}
        return row | {name: value for name, value in optional.items() if value}


@dataclass(frozen=True)
class Topic:
    """A stretch of the meeting. The range includes both ends."""

    label: str
    start_index: int
    end_index: int

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Topic":
        start, end = (typed_field(row, name, int, required=True) for name in ("start_index", "end_index"))
        return cls(typed_field(row, "label", str) or "", start, end)


@dataclass(frozen=True)
class Summary:
    """A transcript with its summary, whether a model wrote it or a corpus gave it."""

    transcript: Transcript
    sentences: tuple[Sentence, ...] = ()
    topics: tuple[Topic, ...] = ()
    notices: tuple[str, ...] = ()  # what a reader must know before trusting the summary

    @property
    def text(self) -> str:
        """A sentence a line, each behind its speaker if it has one."""
        return "\n".join(sentence.attributed for sentence in self.sentences)

    def section(self, name: str) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.section == name]

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "Summary":
        transcript = Transcript.from_dict(row)
        sentences = tuple(map(Sentence.from_dict, typed_field(row, "summary", list) or ()))
        topics = tuple(map(Topic.from_dict, typed_field(row, "topics", list) or ()))
        indices = [index for sentence in sentences for index in sentence.evidence]
        indices += [index for topic in topics for index in (topic.start_index, topic.end_index)]
        count = len(transcript.utterances)
        for index in indices:
            if type(index) is not int or not 0 <= index < count:
                raise InputError(f"evidence or a topic refers to utterance {index!r:.20}, but there are {count}")
        return cls(transcript, sentences, topics, tuple(map(str, typed_field(row, "notices", list) or ())))

    def to_dict(self) -> dict[str, Any]:
        row = self.transcript.to_dict()
        row["topics"] = [asdict(topic) for topic in self.topics]
        row["summary"] = [sentence.to_dict() for sentence in self.sentences]
        return row | ({"notices": list(self.notices)} if self.notices else {})
