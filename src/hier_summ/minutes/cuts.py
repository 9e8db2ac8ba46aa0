"""Which runs of words may be deleted from a sentence, leaving it grammatical and meaning the same."""

import re
from collections.abc import Sequence

from hier_summ.vocabulary import FUNCTION_WORDS, bare

# Deleting one of these could reverse, overstate or misattribute what is left.
PROTECTED = re.compile(
    r"not|no|never|nor|neither|none|nobody|nothing|cannot|without|hardly|.*n't|wrong|sorry|instead|rather"  # negation
    r"|if|unless|until|whether|except|although|though|assum\w+|provided|suppos\w+|depend\w*|once|only|otherwise"
    r"|maybe|perhaps|probably|possibly|likely|unlikely|might|may|could|hope\w*|hoping|ideally|potentially"
    r"|think"  # hedges
    r"|thought|guess|believe|seems?|apparently|almost|nearly|roughly|approximately|wonder\w*|imagine|expect\w*|doubt"
    r"|said|says|told|claim\w*|argu\w+|according|propos\w+|suggest\w*|option|idea|plan|goal|example|asked"  # reports
    r"|.*\d.*|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twenty\S*|thirty\S*|f(?:or|if)ty\S*|half"  # numbers
    r"|hundred|thousand|million|billion|percent"
)
_ANYWHERE = r"just|actually|basically|essentially|really|obviously|honestly|kind of|sort of|you know|i mean"
_SET_OFF = (
    r"like|all right|by the way|of course|as i said|like i said|to be honest|or whatever|yeah|yep|okay|ok|alright"
    r"|oh|well|right|anyway|anyways|again|so|look|cool|great"
)
SOFTENERS = re.compile(rf"(?:(?:{_ANYWHERE}) )+")
INTERJECTIONS = re.compile(rf"(?:(?:{_ANYWHERE}|{_SET_OFF}) )+")
OPENERS = re.compile(rf"(?:(?:{_ANYWHERE}|{_SET_OFF}|and|but|then|now|also|because) )+")
ASIDE_WORDS = frozenset(re.findall(r"[a-z]+", OPENERS.pattern))
# After these, "kind of", "just" and "you know" have their plain meanings.
BEFORE_PLAIN_USE = frozenset("the a this that what which some any same every one different do did as let than".split())
PRONOUN = re.compile(r"(?:i|we|you|he|she|it|they|there)(?:'\w+)?|that's|let's")
DETERMINERS = frozenset("the this our my".split())
CONJUNCTIONS = frozenset("and so but because".split())
SUBORDINATORS = frozenset("if when once unless whether although while since because what".split())
# A clause cannot end on one of these.
DANGLING = frozenset(
    """a an the my our your their its and or but so because if than whether which of to in on at by for from with into
    as about is are was were be been will would can could should have has had i we they he she very i'm we're it's
    that's there's they're you're i'll we'll i've we've gonna like""".split()
)
PAUSES, STOPS, BREAKS = (",", ";", ":", "…", "...", "—", "--", "-"), (".", "?", "!"), ("…", "...", "—", "-")
LONGEST_RESTART, SHORTEST_CLAUSE = 6, 6

# A cut is made when the doubt about its words exceeds its cost. An interjection between commas always goes.
ALWAYS, FREE, CHEAP, DEAR = -2.0, 0.0, 0.2, 0.6


class Clauses:
    """The words of a sentence, for asking what each cut would cost."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.said = [bare(word) for word in words]
        self.protected = [bool(PROTECTED.fullmatch(word)) for word in self.said]

    def starts_of_cuts(self, end: int) -> set[int]:
        """Where a cut that ends here could start. Trying every pair of places would be most of a summary's time."""
        starts = {0} if self._starts_clause(end) else set()
        at = end - 1
        while at >= 0 and self.said[at] in ASIDE_WORDS:
            starts.add(at)
            at -= 1
        if end == len(self.said):
            return starts | {at for at in range(1, end) if self._paused(at) or self.said[at] in CONJUNCTIONS}
        starts |= {at for at in range(max(end - LONGEST_RESTART, 0), end) if self.said[at] == self.said[end]}
        return starts | (
            {at for at in range(1, end) if self.said[at] in ("which", "as")} if self._paused(end) else set()
        )

    def cost(self, start: int, end: int) -> float | None:
        """Of deleting words[start:end]; None if that is not allowed."""
        if start and self.protected[start - 1] and not self._paused(start):
            return None  # "not really", "not just", "if so"
        if any("?" in word for word in self.words[start : end - 1]):
            return None
        if (cost := self._aside(start, end)) is not None:
            return cost
        retried = self.said[end : 2 * end - start + 3]
        if any(self.protected[at] and self.said[at] not in retried for at in range(start, end)):
            return None
        if self._is_false_start(start, end):
            return CHEAP
        if end == len(self.words):
            return self._ending(start)
        return DEAR if (self._is_lead_in(end) if start == 0 else self._is_side_clause(start, end)) else None

    def _paused(self, at: int) -> bool:
        """Whether a mark, or an end of the sentence, lies before words[at]."""
        return at in (0, len(self.words)) or self.words[at - 1].endswith(PAUSES + STOPS)

    def _starts_clause(self, at: int) -> bool:
        return at < len(self.said) and bool(PRONOUN.fullmatch(self.said[at]) or self.said[at] in DETERMINERS)

    def _aside(self, start: int, end: int) -> float | None:
        phrase = " ".join(self.said[start:end]) + " "
        if self.words[end - 1].endswith("?"):
            return None  # "..., right?" makes a question of what went before
        if start == 0 and OPENERS.fullmatch(phrase) and (self._paused(end) or self._starts_clause(end)):
            return FREE if {"because", "now"} & set(phrase.split()) else ALWAYS
        if (
            start == 0
            and phrase in ("and ", "but ", "so ")
            and self.said[end : end + 1] not in (["far"], ["that"], ["many"])
        ):
            return ALWAYS
        before = self.said[start - 1] if start else ""
        joins = "so" in self.said[start:end] and end < len(self.words) and before not in CONJUNCTIONS
        if INTERJECTIONS.fullmatch(phrase) and self._paused(start) and self._paused(end) and not joins:
            return FREE if {"right", "again"} & set(phrase.split()) else ALWAYS
        return FREE if SOFTENERS.fullmatch(phrase) and before not in BEFORE_PLAIN_USE else None

    def _is_false_start(self, start: int, end: int) -> bool:
        """A few words that break off, after which the speaker starts again from the same word."""
        if end == len(self.words) or end - start > LONGEST_RESTART or self.said[start] != self.said[end]:
            return False
        last = self.said[end - 1]
        unfinished = last in DANGLING and last not in (
            "and",
            "or",
            "but",
            "so",
            "because",
            "of",
            "to",
            "in",
            "for",
            "is",
        )
        retried = self.said[end : end + LONGEST_RESTART]
        empty = all(word in DANGLING or word in ASIDE_WORDS or word in retried for word in self.said[start:end])
        return self.words[end - 1].endswith(BREAKS) or (empty and (unfinished or self._paused(end)))

    def _is_lead_in(self, end: int) -> bool:
        """Whole clauses or a preamble, before a clause that can stand alone."""
        if not self._starts_clause(end) or len(self.words) - end < SHORTEST_CLAUSE:
            return False
        last = self.said[end - 1]
        if self.words[end - 1].endswith(STOPS + BREAKS) or self.said[max(end - 2, 0) : end] == ["is", "that"]:
            return True
        if SUBORDINATORS & set(self.said[:end]):
            return False
        pronoun = bool(PRONOUN.fullmatch(self.said[end]))
        if last in ("and", "so", "but"):
            return pronoun or (last != "and" and self._paused(end - 1))
        return self._paused(end) and all(word in FUNCTION_WORDS or PRONOUN.fullmatch(word) for word in self.said[:end])

    def _is_whole_before(self, start: int) -> bool:
        """Whether the sentence could end here: it is long enough, and no "if" still awaits its main clause."""
        opened = [at for at in range(start) if self.said[at] in SUBORDINATORS]
        awaiting = opened and not any(
            self._paused(at) and self._starts_clause(at) for at in range(opened[-1] + 3, start)
        )
        return start >= SHORTEST_CLAUSE and self.said[start - 1] not in DANGLING and not awaiting

    def _ending(self, start: int) -> float | None:
        """A last clause, or words that trail off. A contrast stays, since it qualifies what went before."""
        tail = self.said[start:]
        if start and all(word in CONJUNCTIONS or INTERJECTIONS.fullmatch(word + " ") for word in tail):
            return ALWAYS if tail[0] in CONJUNCTIONS and (tail[0] != "so" or self._paused(start)) else None
        if not self._is_whole_before(start) or self.words[-1].endswith("?") or "but" in tail[:-2]:
            return None
        new_clause = tail[0] in CONJUNCTIONS and (self._paused(start) or any(map(PRONOUN.fullmatch, tail[1:2])))
        if not (new_clause or (tail[0] == "which" and self._paused(start)) or self.words[start - 1].endswith(STOPS)):
            return None
        return ALWAYS if tail[-1] in DANGLING and len(tail) <= 2 * SHORTEST_CLAUSE else DEAR

    def _is_side_clause(self, start: int, end: int) -> bool:
        opens = self.said[start] == "which" or self.said[start : start + 2] in (
            ["as", "you"],
            ["as", "i"],
            ["as", "we"],
        )
        unbroken = not any(self._paused(at) for at in range(start + 1, end))
        return opens and unbroken and self._paused(start) and self._paused(end) and self.said[end - 1] not in DANGLING
