"""Where sentences end, and where a run-on is best cut."""

import re
from collections.abc import Iterator
from itertools import accumulate

Span = tuple[int, int]

MAX_SENTENCE_WORDS = 80
MAX_UNPUNCTUATED_WORDS = 40
SHORTEST_CLAUSE = 12

CLOSERS = "\"'”’»)]」"
STOP = re.compile(rf"[.?!…؟।][{re.escape(CLOSERS)}]{{0,3}}(?= )|[。？！][{re.escape(CLOSERS)}]{{0,3}}(?=[^。？！])")
# These never end a sentence.
TITLE = re.compile(r"(?i:mrs?|ms|mx|dr|prof|messrs|hon|rev|sen|gov|cllr|sgt|capt|lt|mt|vs|cf|e\.g|i\.e)|St|Rep|Gen|v")
# These end one only before a word that often opens one. "I" is a word, not an initial.
SHORT_FORM = re.compile(r"(?i:(?:[a-z]\.)+[a-z]|ph\.d|etc|inc|ltd|co|corp|jr|sr|st|ave|dept|approx)|[A-HJ-Z]")
BEFORE_NUMBER = re.compile(r"(?i:nos?|fig|vol|pp?|sec|art|jan|feb|mar|apr|aug|sept?|oct|nov|dec)")
OPENER = re.compile(
    r"(?i:i|we|you|he|she|it|they|the|th(?:is|at|ese|ose|ere|en)|and|but|so|if|ok|okay|yes|yeah|no|well|now|let|please"
    r"|thanks?|wh(?:at|o|en|ere|y)|how|is|are|do|does|did|can|could|any|our|my|before|after|next)\b"
)
OPEN_ENDING = re.compile(r"(?:[,:]|\b(?:the|an?|to|of|in|on|at|by|with|for|from|and|or|is|called|Dr|Mrs?|Ms)\.?)$")
CONJUNCTIONS = frozenset(("and", "but", "so", "because", "then", "or", "which", "although", "however", "while"))


def is_finished(text: str) -> bool:
    """Whether the text closes with a mark that can end a sentence."""
    return text.rstrip(CLOSERS).endswith((*".?!…؟।。？！",))


def is_open(text: str) -> bool:
    """Whether the text stops where no sentence could."""
    return bool(OPEN_ENDING.search(text[-9:]))


def is_unpunctuated(text: str) -> bool:
    """Whether a stretch between two sentence ends came without marks, so that only pauses and length can cut it."""
    words = text.count(" ") + 1
    if words > MAX_SENTENCE_WORDS:
        return text.count(", ") * MAX_SENTENCE_WORDS < words
    return ", " not in text and not is_finished(text)


def ends_sentence(text: str, stop: re.Match[str], has_capitals: bool) -> bool:
    following = text[stop.end() : stop.end() + 12].lstrip()
    word = text[max(0, stop.start() - 12) : stop.start()].rpartition(" ")[2].lstrip("\"'“‘([")
    if stop[0][0] == "…" or word.endswith(".."):
        return following[:1].isupper() and not following.startswith(("I ", "I'", "I’"))
    if stop[0] != ".":
        return len(stop[0]) == 1 or not following[:1].islower()  # "Why?" she asked.
    if TITLE.fullmatch(word) or (following[:1].isdigit() and BEFORE_NUMBER.fullmatch(word)):
        return False
    if SHORT_FORM.fullmatch(word):
        return bool(OPENER.match(following)) and not (has_capitals and following[:1].islower())
    return True


def sentence_spans(text: str) -> Iterator[Span]:
    """The sentences of a text whose words are one space apart."""
    start, has_capitals = 0, not text.islower()
    for stop in STOP.finditer(text):
        if ends_sentence(text, stop, has_capitals):
            yield start, stop.end()
            start = stop.end() + (text[stop.end()] == " ")
    if start < len(text):
        yield start, len(text)


def cut_by_length(text: str, span: Span, limit: int, preferred: frozenset[int] = frozenset()) -> Iterator[Span]:
    """Pieces of at most `limit` words, cut at `preferred` offsets, or else at commas and conjunctions."""
    if text.count(" ", *span) < limit:
        yield span
        return
    words = text[span[0] : span[1]].split(" ")
    starts = list(accumulate([len(word) + 1 for word in words], initial=span[0]))
    merits = [
        4 * (start in preferred) + 2 * (before[-1] in ",;:—") + (word.lower() in CONJUNCTIONS)
        for start, before, word in zip(starts, [" ", *words], words, strict=False)
    ]
    first = 0
    while len(words) - first > limit:
        earliest, latest = first + SHORTEST_CLAUSE, min(first + limit, len(words) - SHORTEST_CLAUSE)
        backwards = merits[latest : earliest - 1 : -1]
        cut = latest - backwards.index(max(backwards))
        yield starts[first], starts[cut] - 1
        first = cut
    yield starts[first], span[1]


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, with white space collapsed. Run-ons are cut, at a comma or conjunction if possible."""
    text = " ".join(text.split())
    sentences = []
    for start, end in sentence_spans(text):
        limit = MAX_UNPUNCTUATED_WORDS if is_unpunctuated(text[start:end]) else MAX_SENTENCE_WORDS
        sentences += [text[first:last] for first, last in cut_by_length(text, (start, end), limit)]
    return sentences
