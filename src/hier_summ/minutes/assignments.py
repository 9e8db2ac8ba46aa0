"""Who is to do an action, and by when, where that was said."""

import re
from collections.abc import Iterable

from hier_summ.vocabulary import bare, stem

COMMITS = re.compile(
    r"\bI(?:'ll| will| shall| can(?!')|'m (?:going to|gonna|happy to)| am going to| plan to| (?:need"
    r"|have) to)(?! not| need you| ask you)\b"
    r"|\b(?:let me(?! know)|leave (?:it|that) with me|(?:that's|it's) on me)\b",
    re.I,
)
REQUESTS = re.compile(
    r"\b(?:(?:can|could|would|will) (?:you|someone|somebody|anyone)|(?:if|maybe) you (?:can|could)"
    r"|do you (?:want|mind)|please"
    r"|(?:need|like|want|ask) you to|you(?:'ll| will| should| need to|'re going to)|who (?:can|wants|will|is going))\b",
    re.I,
)
ASSIGNS = re.compile(
    r"\b([^\W\d][\w'-]*(?: [A-Z][\w'-]*)?)(?:'ll| will| is going to|'s going to| has agreed to| is to"
    r"|,? you(?:'ll| will))\b(?! not)"
)
ADDRESSES = re.compile(r"(?:^|, )([^\W\d][\w'-]*)(?=[,?.])")

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:january|february|march|april|(?-i:May)|june|july|august|september|october|november|december)"
_ORDINAL = (
    r"(?:\d{1,2}(?:st|nd|rd|th)|(?:twenty[- ]|thirty[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin"
    r"|ten|eleven|twelf|\w+teen|twentie|thirtie)th))"
)
_DATE = (
    rf"(?:{_MONTH} (?:the )?(?:{_ORDINAL}|\d{{1,2}})|(?:the )?(?:{_ORDINAL}|\d{{1,2}}) (?:of )?{_MONTH}"
    rf"|\d{{4}}-\d\d-\d\d)"
)
_PERIOD = rf"(?:week(?:end)?|month|quarter|year|sprint|term|morning|afternoon|evening|meeting|call|{_DAY})"
_COUNT = r"(?:\d+|an?|one|two|three|four|five|six|ten|(?:a )?couple(?: of)?|(?:a )?few)"
_CLOCK = r"(?:noon|midday|lunch(?:time)?|\d{1,2}(?::\d\d)? ?(?:[ap]m|[ap]\.m\.|o'clock)|\d{1,2}:\d\d)"
_END = rf"(?:the )?end of (?:the |this |next )?(?:day|today|tomorrow|{_PERIOD}|{_MONTH})"
_MOMENT = (
    rf"(?:(?:{_DAY},? )?{_DATE}|(?:(?:this|next) )?(?:{_DAY}|tomorrow)(?: (?:morning|afternoon|evening|night"
    rf"|next week))?|today|tonight|{_END}|(?:this|next) (?:week(?:end)?|month|quarter|sprint|morning|afternoon"
    rf"|evening))"
)
# A deadline is marked by its preposition. A plain date is one only if the task is not merely about that date.
DEADLINE = re.compile(
    rf"\b(?:(?:by|before|no later than) (?:(?:{_CLOCK}|{_END}|close of business) (?:on )?(?:{_MOMENT}|the {_ORDINAL})"
    rf"|{_DAY},? the {_ORDINAL}(?! of)|(?:early )?{_MOMENT}|{_CLOCK}|{_MONTH}"
    rf"|(?:the |our )?next {_PERIOD}|the weekend"
    rf"|the {_ORDINAL}(?=\W*$|,| and| so)|EO[DW]|close of (?:business|play))|(?:within"
    rf"|in the next) {_COUNT} (?:hour|day|week|month)s?"
    r"|(?:right |straight )?after (?:this|the) (?:meeting|call))(?![\w'])",
    re.I,
)
WHEN = re.compile(rf"(?:\b(\w+) )??\b((?:on |early |later |first thing )?{_MOMENT})(?![\w'])", re.I)
ABOUT_A_DATE = frozenset("for from about of to until since last the every our".split())
# A date that another clause talks about: "I'll ask, but next week is tight".
DISCUSSED = re.compile(r"\b(?:but|because|think|perhaps),? $", re.I)
AS_SUBJECT = re.compile(r"'s| (?:is|was|should|would|might|seems|looks)\b", re.I)
BEFORE_DATE = 120  # characters in which to look for what governs it
DENIED = re.compile(
    r"(?:\b(?:not|cannot)|(?:\bwo|\bca|(?:\bI|\bwe) do)n't)\b(?! (?:you|forget|fail|mind))"
    r"(?: (?!(?:but|so|and|I|we|please)\b)[\w']+){0,6} $",
    re.I,
)
PAST = re.compile(r"\b(?:was|were|did|had|said|sent|came|went|got|\w{3,}ed)\b(?: \S+){0,4} $", re.I)


def due_date(texts: Iterable[str]) -> str | None:
    """The deadline in the first of these texts that gives one, in its own words."""
    for text in texts:
        for deadline in DEADLINE.finditer(text):
            if not DENIED.search(_before(text, deadline.start())):
                return deadline[0]
        promise = COMMITS.search(text) or REQUESTS.search(text) or re.search(r"'ll\b|\bwill\b", text)
        for found in WHEN.finditer(text):
            before = _before(text, found.start(2))
            leads = promise and found.start(2) <= len("And so, ") and 0 <= promise.start() - found.end() <= len(", we ")
            follows = found.start() >= (promise.start() if promise else 0) and not PAST.search(before)
            discussed = DISCUSSED.search(before) and AS_SUBJECT.match(text, found.end())
            if (leads or follows) and not (
                (found[1] or "").lower() in ABOUT_A_DATE or discussed or DENIED.search(before)
            ):
                return found[2]
    return None


def _before(text: str, place: int) -> str:
    return text[max(place - BEFORE_DATE, 0) : place]


def named_owner(text: str, speakers: Iterable[str], request: bool) -> str | None:
    """The person whom the text addresses with a request, or says will do it, by their speaker label."""
    labels = set(speakers)
    for found in (ADDRESSES if request else ASSIGNS).finditer(text):
        name = found[1]
        matching = [
            label
            for label in labels
            if {bare(name.split()[-1])} & set(map(bare, label.split())) and stem(name.split()[-1])
        ]
        if len(matching) == 1:
            return matching[0]
    return None
