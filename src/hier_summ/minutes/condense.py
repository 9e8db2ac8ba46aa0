"""Shortening a quote by deletion. The `keep` head proposes, and the rules in `cuts` decide what may go."""

from collections.abc import Sequence
from itertools import accumulate

from hier_summ.minutes.cuts import CONJUNCTIONS, DANGLING, LONGEST_RESTART, PRONOUN, PROTECTED, STOPS, Clauses
from hier_summ.vocabulary import FILLERS, bare

NO_COMMA_AFTER = DANGLING - {"is", "so", "like", "a"} | {"let's"}
LONGEST_QUOTE, AIM, FEWEST_WORDS = 70, 30, 2
DOUBT, DOUBT_WHEN_LONG = 0.6, 0.7  # a word is worth deleting when its `keep` probability is lower


def condense(words: Sequence[str], keep: Sequence[float]) -> str:
    """The words that stay, in order, as a sentence."""
    start, end = _excerpt(words, keep)
    kept = _without_restarts(words, [index for index in range(start, end) if not _is_filler(words, index)])
    cut = _best_cuts([words[index] for index in kept], [keep[index] for index in kept])
    if len(kept) - len(cut) >= FEWEST_WORDS:
        kept = _without_restarts(words, [index for place, index in enumerate(kept) if place not in cut])
    while len(kept) > FEWEST_WORDS and bare(words[kept[-1]]) in ("and", "but"):
        kept.pop()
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
        repeated = said[place] in said[place + 1 : place + 1 + LONGEST_RESTART]
        for size in range(LONGEST_RESTART if repeated else 0, 0, -1):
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
    clauses = Clauses(words)
    best: list[tuple[float, frozenset[int]]] = [(0.0, frozenset())]
    for end in range(1, len(words) + 1):
        options = [best[-1]]
        for start in clauses.starts_of_cuts(end):
            if (cost := clauses.cost(start, end)) is not None:
                gain = gains[end] - gains[start]
                options.append((best[start][0] + gain - cost, best[start][1].union(range(start, end))))
        best.append(max(options, key=lambda option: option[0]))
    return set(best[-1][1])


def _joined(words: Sequence[str], kept: list[int], end: int) -> str:
    """Join the kept words, moving to them the marks that deleted words carried."""
    parts: list[str] = []
    for index, following in zip(kept, [*kept[1:], end], strict=True):
        word, deleted = words[index], words[index + 1 : following]
        stops = [gone[-1] for gone in deleted if gone.endswith(STOPS) and not gone.endswith("...")]
        if stops and not word.endswith(STOPS):
            word = word.rstrip(",;:…—") + stops[-1]
        elif following < end and bare(word) in NO_COMMA_AFTER:
            word = word.removesuffix(",")  # recognisers put a comma wherever a speaker hesitates
        elif deleted and following < end and deleted[-1].endswith(",") and not _opens_clause(words[following]):
            word = word.removesuffix(",")  # it only set off what went
        opens = not parts or (parts[-1].endswith(STOPS) and index - 1 not in kept)
        parts.append(word[0].upper() + word[1:] if opens and word.islower() and "." not in word[:-1] else word)
    text = " ".join(parts)
    if text.rstrip("\"')”’").endswith((*STOPS, "…")):
        return text
    return text.rstrip(",;:") + (" …" if end < len(words) or bare(parts[-1]) in DANGLING else ".")


def _opens_clause(word: str) -> bool:
    return bare(word) in CONJUNCTIONS or PRONOUN.fullmatch(bare(word)) is not None
