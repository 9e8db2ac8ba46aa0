"""Times as transcripts write them."""

import re
from collections.abc import Sequence

from hier_summ.readers.fragments import Fragment

DAY = 86_400
LATEST_START = 4 * 3600  # a first time beyond this is a time of day
MISSING = frozenset(("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"))

DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4},?[ T]"
CLOCK = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9}|[:;]\d\d(?!\d))?"
UNITS = r"(?:\d{1,3} hours? )?\d{1,3} (?:minutes?(?: \d{1,2} seconds?)?|seconds?)"
# A pattern without groups, for building others.
TIME = rf"(?:(?:{DATE})?{CLOCK}(?: ?[AaPp]\.?[Mm]\b\.?|Z)?|{UNITS}(?:{CLOCK})?|\d{{1,5}}\.\d{{1,3}}s\b)"
WHEN = rf"(?P<start>{TIME})(?: ?(?:-{{1,2}}>?|–) ?(?P<end>{TIME}))?"

CLOCK_PARTS = re.compile(
    rf"({DATE})?(?:(\d{{1,3}}):)?(\d{{1,3}}):(\d{{1,2}})(?:[.,](\d{{1,9}})|[:;]\d\d)?"
    r"(?: ?([ap])\.?m\.?|z|[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
AMOUNT = r"(\d{1,9}(?:\.\d{1,12})?)"
DURATION = re.compile(
    rf"(?:pt)?(?:{AMOUNT} ?h(?:ours?)? ?)?(?:{AMOUNT} ?m(?:in(?:utes?)?)? ?)?(?:{AMOUNT} ?s(?:ec(?:onds?)?)?)?"
    rf"(?:(?<=[a-z]){CLOCK})?",  # copied from Teams, a time comes twice: "0 minutes 3 seconds0:03"
    re.IGNORECASE,
)


def seconds(text: str) -> float | None:
    """Read `1:02:03.5`, `2:03`, `10:15 AM`, `2 minutes 3 seconds` or `PT2M3S`. Anything else is None."""
    if clock := CLOCK_PARTS.fullmatch(text):
        date, hours, minutes, whole, fraction, half = clock.groups()
        if hours is None and (half or date):
            hours, minutes, whole = minutes, whole, "0"
        hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours or 0)
        return float(f"{hour * 3600 + int(minutes) * 60 + int(whole)}.{fraction or 0}")
    if (duration := DURATION.fullmatch(text)) and any(duration.groups()):
        return sum(float(amount or 0) * unit for amount, unit in zip(duration.groups(), (3600, 60, 1), strict=True))
    return None


def match_times(match: re.Match[str]) -> tuple[float | None, float | None]:
    """The start and end that WHEN has matched."""
    return seconds(match["start"]), seconds(match["end"] or "")


def shift(fragment: Fragment, origin: float = 0.0, unit: float = 1.0) -> None:
    if fragment.start is not None:
        fragment.start = (fragment.start - origin) * unit
    if fragment.end is not None:
        fragment.end = (fragment.end - origin) * unit


def count_from_first(fragments: Sequence[Fragment]) -> None:
    """If the times are times of day, make them seconds since the earliest."""
    timed = [(fragment.start, fragment) for fragment in fragments if fragment.start is not None]
    if not timed or timed[0][0] < LATEST_START:
        return
    first = timed[0][0]
    origin = min(start for start, _ in timed if start > first - 3600)
    for start, fragment in timed:
        # An earlier time has passed midnight, or noon on a 12-hour clock.
        turned = 0 if start >= origin else DAY // 2 if start + DAY // 2 >= origin else DAY
        shift(fragment, origin - turned)


def scale_milliseconds(fragments: Sequence[Fragment]) -> None:
    """Make bare numbers seconds if they are milliseconds, which shows in the pace: nobody takes 50 s a word."""
    paces = []
    for fragment, following in zip(fragments, [*fragments[1:], None], strict=False):
        end = following.start if fragment.end is None and following else fragment.end
        if fragment.start is not None and end is not None and end > fragment.start:
            paces.append((end - fragment.start) / (fragment.text.count(" ") + 1))
    if 2 * sum(pace > 50 for pace in paces) > len(paces):
        for fragment in fragments:
            shift(fragment, unit=0.001)
