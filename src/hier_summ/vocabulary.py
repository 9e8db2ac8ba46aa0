"""English words by their part in what a sentence means."""

import re
from functools import lru_cache

FILLERS = frozenset("um uh uhm umm uhh er erm ah eh hm hmm mm mhm mm-hmm uh-huh".split())

# Words that say nothing of a meeting's subject.
FUNCTION_WORDS = FILLERS | frozenset(
    """a an the this that these those some any each every all both either neither other others another such same
    own i me my mine myself we us our ours you your yours he him his she her it its itself they them their
    there here who whom whose which what when where why how whether whatever someone somebody anyone anybody
    everyone everybody something anything everything nothing thing things stuff one ones bit lot lots kind
    sort way people folks guys am is are was were be been being do does did done doing have has had having get
    gets got getting go goes going gonna wanna gotta went will would shall should can could may might must
    need needs want wants wanted let make and or but nor so yet if then than because as while although though
    unless until since also too not no never of to in on at by for from with without about into onto over
    under up down out off through between around per after before again still just only even ever already now
    very really quite pretty more most much many less few yes yeah yep okay ok oh well right alright sure fine
    good great like actually basically obviously maybe perhaps probably think thought know mean guess say said
    says see look thanks thank please sorry hi hello little can't cannot won't don't doesn't didn't isn't
    aren't wasn't weren't haven't hasn't wouldn't couldn't shouldn't""".split()
)

FORMAL_VOTE = re.compile(
    r"\b(?:motion|ayes?|seconded|so moved|move to approve|unanimously|all (?:of )?(?:those )?in favou?r|roll call"
    r"|call the roll|(?:resolution|ordinance|amendment|item)\b.{0,20} (?:passes|carries))\b",
    re.IGNORECASE,
)

_EDGES = re.compile(r"[^\W_](?:.*[^\W_])?")
_CLITIC = re.compile(r"'(?:s|ll|re|ve|d|m)$")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


@lru_cache(maxsize=1 << 16)
def bare(word: str) -> str:
    """In lower case, without the marks around it."""
    found = _EDGES.search(word.lower().replace("’", "'"))
    return found[0] if found else ""


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A form that a word shares with its inflections; empty for a function word."""
    plain = _CLITIC.sub("", bare(word))
    return "" if plain in FUNCTION_WORDS else _ENDING.sub("", plain)


def content(text: str) -> set[str]:
    """The stems of the words that carry a text's subject."""
    return set(map(stem, text.split())) - {""}


def overlap(first: set[str], second: set[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(first & second) / max(min(len(first), len(second)), 1)
