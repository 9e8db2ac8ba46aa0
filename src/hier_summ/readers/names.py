"""Telling a speaker's name from a header field and from words that stand before a colon."""

import re
from enum import IntEnum

from hier_summ.readers.fragments import SOUND_NAMES
from hier_summ.readers.sentences import TITLE

MAX_NAME_WORDS = 8

# Headings of the parts of a document that nobody said.
SECTION = (
    r"agenda|attendees|attendance|participants|speakers|present|absent|apologies|invited|guests|summary|overview"
    r"|keywords|notes|minutes|action items|actions|next steps|decisions|topics|chapters|highlights|outline|details"
    r"|attachments|disclaimer|transcript|transcription"
)
FIELD = re.compile(
    rf"(?:(?:meeting|call|audio|summary|start|end|key|full|suggested) )?(?:{SECTION}|meeting|title|date|time|duration"
    r"|length|location|venue|place|topic|subject|re|from|to|cc|file(?: ?name)?|source|language|link|url|id|version"
    r"|organi[sz]er|recording|recorded|created|exported|generated|description|purpose|status|note|action(?: item)?"
    r"|decision|todo|nb|ps|date (?:and|&) time|project|company|department|category|episode|\w{3,12} by"
    r"|(?:agenda item|item|step|option|part|page|paragraph|section|topic|phase|slide) \w{1,5})",
    re.IGNORECASE,
)
# A label made of these alone is speech: "One problem:", "FIRST THING:", "Okay".
EVERYDAY = re.compile(
    r"(?:an?|the|my|our|your|this|that|these|those|another|other|one|two|three|four|five|first(?:ly)?|second(?:ly)?"
    r"|third(?:ly)?|next|last(?:ly)?|final(?:ly)?|more|also|and|but|so|or|for|in|of|on|by|now|then|again|anyway|well"
    r"|ok|okay|yes|yeah|yep|no|right|sure|agreed|thanks?|hello|hi|bye|um|uh|mm|hmm|please|sorry|look|listen|remember"
    r"|i|we|it|they|is|are|was|have|here|(?:here|it|that|what|there)['’]s|there|what|why|said|says"
    r"|quick|big|small|good|great|bad|main|short"
    r"|important|basically|honestly|actually|however|example|problem|question|point|thing|issue|idea|reason|news|fact"
    r"|reminder|update|warning|result|goal|plan|number|way|bottom|line|pro|con|fyi|today|tomorrow|yesterday|deadline"
    r"|quote|error|caveat|conclusion|(?:mon|tues|wednes|thurs|fri|satur|sun)day)s?",
    re.IGNORECASE,
)
PARTICLE = re.compile(r"v[ao]n|de[nrl]?|d[aiou]s?|l[ae]|te[nr]|bin|ibn|al|el|y|of|the|and|i[A-Z]\w+|(?:al|el|d)['’-].+")
# What follows a name: "(she/her)", "| Acme", "- Sales".
AFFILIATION = re.compile(r" ?[(\[|].*| [-–—/@] .*")
NEVER_IN_NAME = re.compile("[，。、？！={}]")
NOISE = re.compile(rf"{SOUND_NAMES}|inaudible|indistinct|unintelligible|unclear", re.IGNORECASE)


class Likeness(IntEnum):
    """How much a label looks like a name."""

    NONE = 0  # a whole clause, or no word at all
    FIELD = 1  # "Date", "Action item"
    SPEECH = 2  # "One problem", "Jon said"
    ODD = 3  # "Tom's phone", "+44 7700 900123"
    LOWER = 4  # "maren", "jdoe42"
    NAME = 5  # "Maren Okafor", "SPEAKER_02", "田中"


def likeness(label: str) -> Likeness:
    core = AFFILIATION.sub("", label) or label
    words = core.replace(",", " ").split()
    if not 0 < len(words) <= MAX_NAME_WORDS or label[-1] in ",;?!" or label[0] in "\"“'‘" or NEVER_IN_NAME.search(core):
        return Likeness.NONE
    if not any(map(str.isalnum, core)) or any(is_last_word(word) for word in words[:-1]):
        return Likeness.NONE
    if NOISE.fullmatch(core):
        return Likeness.NONE
    if FIELD.fullmatch(core):
        return Likeness.FIELD
    everyday = sum(len(word) > 1 and bool(EVERYDAY.fullmatch(word)) for word in words)
    if everyday >= min(2, len(words)):
        return Likeness.SPEECH
    capitalised = not words[0][0].islower() and all(not word[0].islower() or PARTICLE.fullmatch(word) for word in words)
    if capitalised and len(words) <= 6 and any(map(str.isalpha, core)):
        return Likeness.NAME
    if everyday:
        return Likeness.SPEECH
    return (
        Likeness.LOWER
        if core[0].isalpha() and ((core.islower() and len(words) <= 3) or len(words) == 1)
        else Likeness.ODD
    )


def is_last_word(word: str) -> bool:
    """Whether a word ends a sentence, which titles and initials do not."""
    return word[-1] in "?!" or (
        word[-1] == "." and len(word) > 4 and word.count(".") == 1 and not TITLE.fullmatch(word[:-1])
    )
