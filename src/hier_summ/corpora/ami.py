"""The AMI Meeting Corpus (Carletta et al., 2005; CC BY 4.0), from its manual annotations in NXT format."""

import hashlib
import logging
import re
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from http.client import HTTPException
from itertools import accumulate, groupby
from pathlib import Path
from statistics import mode
from urllib.request import urlopen
from xml.etree.ElementTree import Element

from tqdm import tqdm

from hier_summ.corpora.nxt import Annotations
from hier_summ.errors import InputError, naming
from hier_summ.summary import SECTIONS, Sentence, Summary, Topic
from hier_summ.transcript import DIALOGUE_ACTS, Transcript, Utterance

URL = "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip"
SHA256 = "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d"
MAX_DOWNLOAD = 50_000_000  # the archive has 23 MB
INDEX = "corpusResources/meetings.xml"
# Speakers overlap where the topic changes. Fewer utterances than this are no return to a topic.
SHORTEST_RETURN = 5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Act:
    """A dialogue act, with the elements by which other annotations refer to it."""

    element: Element
    words: list[Element]
    utterance: Utterance


def read_ami(source: str | Path | None = None) -> dict[str, list[Summary]]:
    """The scenario meetings by official split, from the annotations' zip or folder, or else from the corpus's site.

    Only meetings with both an abstractive and an extractive summary are kept.
    """
    if source is None:
        with tempfile.TemporaryDirectory() as folder:
            return read_ami(download(Path(folder, "ami.zip")))
    with naming(source), _opened(Path(source)) as root:
        return _read_splits(root)


def download(target: Path) -> Path:
    """Fetch the annotations' archive, and check that it is the release that this converter was written for."""
    advice = "download it yourself and give its path"
    try:
        with urlopen(URL, timeout=60) as response:
            size = int(response.headers.get("Content-Length", 0)) or None
            with tqdm(total=size, desc="Downloading", unit="B", unit_scale=True, disable=None) as progress:
                data = bytearray()
                while len(data) < MAX_DOWNLOAD and (chunk := response.read(1 << 16)):
                    data += chunk
                    progress.update(len(chunk))
    except (OSError, HTTPException) as error:
        raise InputError(f"{URL}: {error}; {advice}") from None
    if hashlib.sha256(data).hexdigest() != SHA256:
        raise InputError(f"{URL}: the download is incomplete or has changed; {advice}")
    target.write_bytes(data)
    return target


@contextmanager
def _opened(source: Path) -> Iterator[Path | zipfile.Path]:
    if source.is_dir():
        yield _find_root(source)
        return
    try:
        archive = zipfile.ZipFile(source)
    except zipfile.BadZipFile:
        raise InputError("is neither a folder nor a complete zip file") from None
    with archive:
        yield _find_root(zipfile.Path(archive))


def _find_root(top: Path | zipfile.Path) -> Path | zipfile.Path:
    """Unpacking or repacking often adds a folder around the annotations."""
    for root in [top, *top.iterdir()]:
        if (root / INDEX).is_file():
            return root
    raise InputError(f"has no {INDEX}, so it is not AMI's manual annotations")


def _read_splits(root: Path | zipfile.Path) -> dict[str, list[Summary]]:
    index = Annotations(root)
    meetings = {
        meeting.get("observation", ""): meeting for meeting in index.read(INDEX).iterfind("*[@type='scenario']")
    }
    names = [
        name
        for name in sorted(meetings)
        if index.has(f"abstractive/{name}.abssumm.xml") and index.has(f"extractive/{name}.extsumm.xml")
    ]
    if not names:
        raise InputError("has no scenario meeting with both an abstractive and an extractive summary")
    splits = defaultdict(list)
    for name in tqdm(names, desc="Converting", unit="meeting", disable=None):
        splits[_split_of(meetings[name])].append(_read_meeting(Annotations(root), name, meetings[name]))
    return dict(splits)


def _split_of(meeting: Element) -> str:
    if meeting.get("visibility") == "unseen":
        return "test"
    return "validation" if meeting.get("seen_type") == "development" else "train"


def _read_meeting(annotations: Annotations, name: str, meeting: Element) -> Summary:
    annotations.read("ontologies/da-types.xml")
    speakers = sorted(meeting.iter("speaker"), key=lambda speaker: speaker.get("nxt_agent", ""))
    acts = [act for speaker in speakers for act in _read_acts(annotations, name, speaker)]
    acts.sort(key=lambda act: act.utterance.start or 0.0)
    extracts = annotations.read(f"extractive/{name}.extsumm.xml")
    salient = {act for extract in extracts for act in annotations.children(extract)}
    utterances = tuple(replace(act.utterance, salient=act.element in salient) for act in acts)
    sentences, topics = _read_sentences(annotations, name, acts), _read_topics(annotations, name, acts)
    if broken := annotations.broken_links:
        logger.warning("%s: left out %d links that lead nowhere, such as %s", name, len(broken), broken[0])
    return Summary(Transcript(utterances, name), sentences, topics)


def _read_acts(annotations: Annotations, name: str, speaker: Element) -> Iterator[Act]:
    agent = speaker.get("nxt_agent")
    annotations.read(f"words/{name}.{agent}.words.xml")
    spans = [
        (element, [token for token in annotations.children(element) if token.tag == "w" and token.text])
        for element in annotations.read(f"dialogueActs/{name}.{agent}.dialog-act.xml").iter("dact")
    ]
    spans = [(element, tokens) for element, tokens in spans if not all(token.get("punc") for token in tokens)]
    spans.sort(key=lambda span: annotations.position(span[1][0]))
    for index, (_, tokens) in enumerate(spans):
        while tokens[0].get("punc"):  # it closes the speaker's previous act
            mark = tokens.pop(0)
            if index:
                spans[index - 1][1].append(mark)
    clock = 0.0
    for element, tokens in spans:
        words = [token for token in tokens if not token.get("punc")]
        start = clock = next(iter(_times(words, "starttime")), clock)  # a few words were never aligned
        end = max(_times(words, "endtime"), default=start)
        kind = annotations.pointer(element, "da-aspect")
        label = kind.get("name") if kind is not None and kind.get("name") in DIALOGUE_ACTS else None
        yield Act(
            element, words, Utterance(_text(tokens), agent, start, end, role=speaker.get("role"), dialogue_act=label)
        )


def _times(words: list[Element], name: str) -> list[float]:
    try:
        return [float(time) for word in words if (time := word.get(name))]
    except ValueError as error:
        raise InputError(f"a word's {name} is not a number: {error}") from None


def _text(tokens: list[Element]) -> str:
    text = ""
    for token in tokens:
        if not token.get("punc"):
            text += f" {token.text}".replace("_", "")  # letters that were spelt out are written as L_C_D_
        elif not text.endswith((",", ".", "?")):  # a second mark belonged to a sound that is left out
            text += token.text or ""
    return " ".join(text.split())


def _read_sentences(annotations: Annotations, name: str, acts: list[Act]) -> tuple[Sentence, ...]:
    document = annotations.read(f"abstractive/{name}.abssumm.xml")
    positions = {act.element: index for index, act in enumerate(acts)}
    evidence = defaultdict(set)
    links = f"extractive/{name}.summlink.xml"
    for link in annotations.read(links) if annotations.has(links) else ():
        if (act := annotations.pointer(link, "extractive")) in positions:
            evidence[annotations.pointer(link, "abstractive")].add(positions[act])
    sentences = (
        Sentence(" ".join("".join(element.itertext()).split()), section, tuple(sorted(evidence[element])))
        for section in SECTIONS
        for element in document.iterfind(f"{section}/sentence")
    )
    # An empty section holds a placeholder such as "NA." or "*NA*".
    return tuple(sentence for sentence in sentences if re.sub(r"\W", "", sentence.text).lower() not in ("", "na"))


def _read_topics(annotations: Annotations, name: str, acts: list[Act]) -> tuple[Topic, ...]:
    """Nested topics as consecutive segments. An utterance belongs to the innermost topic of most of its words."""
    if not annotations.has(f"topics/{name}.topic.xml"):
        return ()
    annotations.read("ontologies/default-topics.xml")
    elements = annotations.read(f"topics/{name}.topic.xml").iter("topic")
    topic_of = {word: topic for topic in elements for word in annotations.children(topic)}
    owners = (mode(topic_of.get(word) for word in act.words) for act in acts)
    runs = [(topic, len(list(run))) for topic, run in groupby(owners)]
    longest = dict(sorted(runs, key=lambda run: run[1]))
    starts: list[tuple[Element, int]] = []
    for (topic, length), start in zip(runs, accumulate((length for _, length in runs), initial=0), strict=False):
        is_new = not starts or starts[-1][0] is not topic
        if topic is not None and is_new and length >= min(SHORTEST_RETURN, longest[topic]):
            starts.append((topic, start if starts else 0))
    ends = [start - 1 for _, start in starts[1:]] + [len(acts) - 1]
    return tuple(
        Topic(_label(annotations, topic), start, end) for (topic, start), end in zip(starts, ends, strict=False)
    )


def _label(annotations: Annotations, topic: Element) -> str:
    kind = annotations.pointer(topic, "scenario_topic_type")
    return topic.get("other_description", "").strip() or ("" if kind is None else kind.get("name", ""))
