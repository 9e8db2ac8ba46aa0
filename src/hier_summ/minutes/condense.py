"""Shortening a quote by deletion. The `keep` head proposes; rules of grammar and meaning decide what may go."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from hier_summ.vocabulary import FILLERS, bare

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
# Can go from anywhere, leaving the grammar whole.
ASIDES = re.compile(
    r"(?:(?:you know|i mean|kind of|sort of|all right|by the way|of course|as i said|to be honest|or whatever|so|and"
    r"|yeah|yes|yep|okay|ok|alright|oh|well|right|like|just|actually|basically|essentially|really|obviously|honestly"
    r"|anyway|again|now|then|also|but|look|cool|great) )+"
)
JOINERS = frozenset({"and", "but", "then", "so"})
OPENS_CLAUSE = frozenset({"and", "so", "but", "because", "which"})
SUBJECTS = re.compile(r"(?:i|we|you|he|she|it|they|there|this|that|the|our|my)(?:'\w+)?")
PAUSES, STOPS = (",", ";", ":", "…", "...", "—", "--", "-"), (".", "?", "!")

LONGEST_CUT, LONGEST_RESTART, LONGEST_QUOTE, AIM, FEWEST_WORDS = 30, 6, 70, 30, 4
DOUBT, DOUBT_WHEN_LONG = 0.5, 0.62  # a word is worth deleting when its `keep` probability is lower
CUT_COST = 0.5  # a cut that is more than an aside must be worth a few doubtful words


def condense(words: Sequence[str], keep: Sequence[float]) -> str:
    """The words that stay, in order, as a sentence."""
    start, end = _excerpt(words, keep)
    kept = _without_restarts(words, [index for index in range(start, end) if not _is_filler(words, index)])
    cut = _best_cuts([words[index] for index in kept], [keep[index] for index in kept])
    if len(kept) - len(cut) >= FEWEST_WORDS:
        kept = _without_restarts(words, [index for place, index in enumerate(kept) if place not in cut])
    if not kept:
        return ""
    text = _joined(words, kept, end)
    opens_midway = start and not words[start - 1].endswith(STOPS)
    return "… " * bool(opens_midway) + text


def _excerpt(words: Sequence[str], keep: Sequence[float]) -> tuple[int, int]:
    """All of a sentence of normal length. Of a whole turn, the best run of sentences, or failing that of words."""
    if len(words) <= LONGEST_QUOTE:
        return 0, len(words)
    totals = [0.0, *accumulate(keep)]
    stops = [0, *(index + 1 for index, word in enumerate(words[:-1]) if word.endswith(STOPS)), len(words)]
    runs = [(a, b) for at, a in enumerate(stops) for b in stops[at + 1 : at + 3] if b - a <= 2 * LONGEST_QUOTE]
    runs = runs or [(a, a + LONGEST_QUOTE) for a in range(len(words) - LONGEST_QUOTE + 1)]
    return max(runs, key=lambda run: (totals[run[1]] - totals[run[0]]) / max(run[1] - run[0], AIM))


def _is_filler(words: Sequence[str], index: int) -> bool:
    word = words[index]
    if bare(word) == "mm":  # also a unit
        return word.startswith("Mm")
    return bare(word) in FILLERS and not (word.isupper() and len(bare(word)) > 1)  # "ER" is a place


def _without_restarts(words: Sequence[str], indices: list[int]) -> list[int]:
    """Of words that are said twice running, keep the second attempt."""
    kept: list[int] = []
    said = [bare(words[index]) for index in indices]
    place = 0
    while place < len(indices):
        for size in range(LONGEST_RESTART, 0, -1):
            attempt = said[place : place + size]
            if attempt == said[place + size : place + 2 * size] and _may_restart(
                words[indices[place + size - 1]], attempt
            ):
                place += size
                break
        else:
            kept.append(indices[place])
            place += 1
    return kept


def _may_restart(last_word: str, attempt: list[str]) -> bool:
    """Not across sentences, and not where repeats mean something: "twenty twenty", "can't not not", "had had"."""
    if last_word.endswith(STOPS) and not last_word.endswith("..."):
        return False
    meaningful = [word for word in attempt if PROTECTED.fullmatch(word) or word in ("had", "one", "zero", "")]
    return len(meaningful) < len(attempt) or attempt in (["if"], ["maybe"])


def _best_cuts(words: list[str], keep: list[float]) -> set[int]:
    """The allowed cuts that together delete the most doubtful words, by dynamic programming over their ends."""
    doubt = DOUBT_WHEN_LONG if sum(score >= DOUBT for score in keep) > AIM else DOUBT
    gains = [0.0, *accumulate(doubt - score for score in keep)]
    said = [bare(word) for word in words]
    best: list[tuple[float, frozenset[int]]] = [(0.0, frozenset())]
    for end in range(1, len(words) + 1):
        options = [best[-1]]
        for start in range(max(end - LONGEST_CUT, 0), end):
            gain = gains[end] - gains[start]
            if gain > 0 and (cost := min(_costs(words, said, start, end), default=None)) is not None:
                options.append((best[start][0] + gain - cost, best[start][1].union(range(start, end))))
        best.append(max(options, key=lambda option: option[0]))
    return set(best[-1][1])


def _costs(words: list[str], said: list[str], start: int, end: int) -> Iterator[float]:
    """A cost for each reason why words[start:end] may go; none if they may not."""
    cut, rest = said[start:end], said[end:]
    if start and PROTECTED.fullmatch(said[start - 1]) and not words[start - 1].endswith(PAUSES + STOPS):
        return  # "not really", "not just", "if so"
    paused_before = start == 0 or words[start - 1].endswith(PAUSES + STOPS)
    paused_after = not rest or words[end - 1].endswith(PAUSES + STOPS)
    if ASIDES.fullmatch(" ".join(cut) + " "):
        if start == 0 or not rest or not JOINERS.intersection(cut) or said[start - 1] in JOINERS or rest[0] in JOINERS:
            yield 0.0
        return
    retried = rest[: len(cut) + 3]
    if any(PROTECTED.fullmatch(word) and word not in retried for word in cut) or any(
        "?" in word for word in words[start : end - 1]
    ):
        return
    if start and "but" in cut[:-1] and "but" not in retried:
        return  # a contrast qualifies what went before
    if rest and len(cut) <= LONGEST_RESTART and (rest[0] == cut[0] or words[end - 1].endswith(("…", "...", "-"))):
        yield CUT_COST / 2  # a false start
    if start == 0 and rest and (paused_after or SUBJECTS.fullmatch(rest[0])):
        yield CUT_COST  # a lead-in
    if start and (paused_before or cut[0] in OPENS_CLAUSE) and (paused_after or rest[0] in OPENS_CLAUSE):
        yield CUT_COST * (1 + bool(rest))  # a trailing or side clause


def _joined(words: Sequence[str], kept: list[int], end: int) -> str:
    """Join the kept words, moving to them the marks that deleted words carried."""
    parts = []
    for index, following in zip(kept, [*kept[1:], end], strict=True):
        word, deleted = words[index], words[index + 1 : following]
        stops = [gone[-1] for gone in deleted if gone.endswith(STOPS) and not gone.endswith("...")]
        if stops and not word.endswith(STOPS):
            word = word.rstrip(",;:…—") + stops[-1]
        elif deleted and following < end and deleted[-1].endswith(",") and bare(words[following]) not in OPENS_CLAUSE:
            word = word.removesuffix(",")  # it only set off what went
        opens = not parts or (parts[-1].endswith(STOPS) and index - 1 not in kept)
        parts.append(word[0].upper() + word[1:] if opens and word.islower() and "." not in word[:-1] else word)
    text = " ".join(parts)
    if text.rstrip("\"')”’").endswith((*STOPS, "…")):
        return text
    return text.rstrip(",;:") + (" …" if end < len(words) else ".")
