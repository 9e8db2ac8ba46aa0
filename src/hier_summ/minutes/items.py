"""Decisions, actions and open problems. The heads find them; how they were put and received confirms them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from hier_summ.minutes.assignments import COMMITS, DEADLINE, REQUESTS, due_date, named_owner
from hier_summ.minutes.cues import AGREES, IN_THE_MEETING, NEXT_ITEM, PLANS, TASK, cued_scores
from hier_summ.minutes.lines import REPEAT, in_context, longest_run, standalone
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.replies import only_acknowledges, reply_to
from hier_summ.minutes.votes import MOTION, find_votes
from hier_summ.summary import Sentence
from hier_summ.vocabulary import content, overlap

TENTATIVE = re.compile(
    r"\?|\b(?:maybe|perhaps|probably|possibly|might|could|should|propos\w+|suggest\w*|recommend\w*|i think"
    r"|i guess|i'd|i would"
    r"|how about|what about|what if|why don't|wonder)\b",
    re.I,
)
DOUBTS = re.compile(
    r"(?:\b(?:if(?! (?:there(?: are|'s) )?no)|whether|once(?! again)|until|before|maybe|perhaps|hope\w*"
    r"|not|doubt|should)|n't)\b",
    re.I,
)
HEDGED = re.compile(r"\?|\b(?:maybe|perhaps|might)\b", re.I)
SUPPOSES = re.compile(r"\b(?:let's (?:suppose|assume|imagine|say(?=,? (?:that|we|you|I|there)\b))|suppose we)\b", re.I)
SETTLES = re.compile(
    r"\b(?:let's|we(?:'ll|'re| will| won't| are|'ve)|will|going to|gonna|decid\w+|decision|agree\w*|consensus|settled"
    r"|approved?|from now on|starting|goes|stays?|it is)\b",
    re.I,
)
# "I'll send it", where nothing before says what "it" is.
BARE_OBJECT = re.compile(rf"(?:{COMMITS.pattern})(?: \S+){{1,3}}? (?:it|that|this|them|those)\b(?!')", re.I)
LONGEST_RUN = 30  # words
LIKELY = 0.25  # and the least at which an agreed proposal, weaker evidence than a plain statement, is a decision
SURE = 0.7  # a probability at which a head needs none of these cues
POINTS_BACK = re.compile(r"\b(?:it|that|this|them|their|those|one)\b", re.I)
# Words of promising and agreeing, which say nothing of what is promised or agreed.
EMPTY = content(
    "take handle sort care agreed agree decided decide settled happy try ahead today tomorrow week next problem"
)
# Words that almost any task could have. "I'll ping him afterwards" needs what came before it.
VAGUE = EMPTY | content(
    "send email ping message discuss chat talk check double double-check look follow reach review share link update "
    "forward run find work think help give put bring later afterwards async offline soon time call meeting team "
    "definitely hopefully believe couple day sometime back"
)
LOOK_BACK, NEARBY, FEWEST_CONTENT_WORDS, MOST_EVIDENCE = 5, 2, 2, 6


def find_items(meeting: ScoredMeeting) -> list[Sentence]:
    meeting = meeting.with_scores({head: cued_scores(meeting, head) for head in ("decision", "action")})
    votes = list(find_votes(meeting))
    voted_on = {index for vote in votes for index in vote.span}
    taken: set[int] = set()
    decisions = [vote.decision for vote in votes if vote.decision]
    # An utterance that could be either is what the surer head says.
    is_action = meeting.scores["action"] > meeting.scores["decision"]
    proposed = (index for index in meeting.peaks("decision") if index not in voted_on and not is_action[index])
    decisions += _distinct(meeting, proposed, _decision, taken)
    actions = _distinct(meeting, meeting.peaks("action"), _action, taken)
    problems = _distinct(meeting, meeting.peaks("problem"), _problem, taken)
    return [item for own in (decisions, actions, problems) for item in sorted(own, key=lambda item: item.evidence)]


def _distinct(
    meeting: ScoredMeeting,
    indices: Iterable[int],
    build: Callable[[ScoredMeeting, int], Sentence | None],
    taken: set[int],
) -> list[Sentence]:
    """The confirmed items, without those that restate a surer one. Adds their evidence to `taken`."""
    items: list[Sentence] = []
    having: dict[str, list[Sentence]] = {}
    starting: dict[int, Sentence] = {}
    for index in indices:
        item = None if index in taken else build(meeting, index)
        if item is None or longest_run(item.text) > LONGEST_RUN or item.evidence[-1] in taken:
            continue
        subject = _subject(item.text)
        reach = NEARBY + MOST_EVIDENCE
        beside = [starting[at] for at in range(index - reach, index + reach + 1) if at in starting]
        alike = [one for word in subject for one in having.get(word, [])[-20:]]
        if not any(_restates(item, other) for other in beside + alike):
            items.append(item)
            starting[item.evidence[0]] = item
            taken.update(item.evidence)
            for word in subject:
                having.setdefault(word, []).append(item)
    return items


def _restates(item: Sentence, other: Sentence) -> bool:
    if item.owner and other.owner and item.owner != other.owner:
        return False
    adjacent = min(abs(one - two) for one in item.evidence for two in other.evidence) <= NEARBY
    shared = overlap(_subject(item.text), _subject(other.text))
    return shared >= REPEAT or (adjacent and (shared > 0 or not (item.due or item.owner)))


def _subject(text: str) -> set[str]:
    return content(text) - EMPTY


def _with_subject(meeting: ScoredMeeting, index: int, section: str, head: str) -> Sentence | None:
    """The line, behind what its "that" refers to if it needs it. None if that cannot be found."""
    line = standalone(meeting, index, section)
    undated = line.text.replace(due_date([line.text]) or "\0", "")
    size, bare_object = len(_subject(undated)), BARE_OBJECT.search(undated)
    unexplained = bare_object and size <= 3 * FEWEST_CONTENT_WORDS and not _subject(undated[: bare_object.start()])
    enough = size > FEWEST_CONTENT_WORDS or (size == FEWEST_CONTENT_WORDS and not POINTS_BACK.search(undated))
    vague = section == "actions" and not content(undated) - VAGUE - meeting.names
    if enough and not unexplained and not vague:
        return line
    earlier = range(max(line.evidence[0] - LOOK_BACK, 0), line.evidence[0])
    clear = [
        at
        for at in earlier
        if len(_subject(meeting.text(at))) >= FEWEST_CONTENT_WORDS and longest_run(meeting.text(at)) <= LONGEST_RUN
    ]
    scores = meeting.scores
    subject = max(
        clear, key=lambda at: (0.02 + scores[head][at] + scores["usefulness"][at]) * 0.75 ** (index - at), default=None
    )
    if subject is None or (enough and not unexplained and meeting.scores["salience"][subject] < LIKELY):
        return line if size >= FEWEST_CONTENT_WORDS else None
    return in_context(meeting, subject, index, section)


def _decision(meeting: ScoredMeeting, index: int) -> Sentence | None:
    line = _with_subject(meeting, index, "decisions", "decision")
    reply = line and reply_to(meeting, line.evidence[-1])
    if line is None or (reply and not reply.accepts) or MOTION.match(meeting.text(index)):
        return None
    said, moves_on = NEXT_ITEM.subn("", meeting.quote(index))
    if only_acknowledges(meeting.text(index)) or SUPPOSES.search(said) or (moves_on and not SETTLES.search(said)):
        return None
    if agreement := AGREES.search(said):
        if not (DOUBTS.search(said[: agreement.start()]) or HEDGED.search(said)):
            return line
    elif not TENTATIVE.search(said) and (SETTLES.search(said) or meeting.scores["decision"][index] >= SURE):
        return line
    likely = meeting.scores["decision"][index] >= LIKELY
    if reply and likely and not line.text.startswith("[") and not only_acknowledges(meeting.text(reply.index)):
        return in_context(meeting, index, reply.index, "decisions")
    return None


def _is_action(meeting: ScoredMeeting, index: int, has_owner: bool) -> bool:
    said = NEXT_ITEM.sub("", meeting.text(index))
    if IN_THE_MEETING.search(said) and not DEADLINE.search(said):
        return False
    if has_owner or any(cue.search(said) for cue in (COMMITS, REQUESTS, PLANS)):
        return True
    sure = meeting.scores["action"][index] >= SURE
    return bool(sure and (TASK.search(said) or due_date([said])) and not said.startswith("I "))


def _action(meeting: ScoredMeeting, index: int) -> Sentence | None:
    said = meeting.text(index)
    commits = COMMITS.search(said)
    requests = not commits and bool(REQUESTS.search(said) or (said.endswith("?") and TASK.search(said)))
    owner = meeting.speaker(index) if commits else named_owner(said, meeting.speakers, requests)
    line = _with_subject(meeting, index, "actions", "action") if _is_action(meeting, index, bool(owner)) else None
    reply = line and reply_to(meeting, line.evidence[-1])
    if line is None or (reply and not reply.accepts):
        return None
    if requests and reply:
        line, owner = _accepted(meeting, index, reply.index), meeting.speaker(reply.index) or owner
    elif said.endswith("?"):  # a question that nobody took up
        return None
    spoken = [meeting.text(at) for at in reversed(line.evidence) if at >= index or REQUESTS.search(meeting.text(at))]
    return replace(line, owner=owner, due=due_date(spoken))


def _accepted(meeting: ScoredMeeting, request: int, reply: int) -> Sentence:
    """A request and its acceptance. The acceptance alone will do if it spells the task out."""
    following = reply + 1
    if (
        following < len(meeting)
        and meeting.speaker(following) == meeting.speaker(reply)
        and not COMMITS.search(meeting.text(reply))
    ):
        reply = following if COMMITS.search(meeting.text(following)) else reply
    asked, promised = _subject(meeting.text(request)), _subject(meeting.text(reply))
    if COMMITS.search(meeting.text(reply)) and len(asked & promised) >= max(FEWEST_CONTENT_WORDS, REPEAT * len(asked)):
        line = standalone(meeting, reply, "actions")
        return replace(line, evidence=tuple(sorted({request, *line.evidence})))
    return in_context(meeting, request, reply, "actions")


def _problem(meeting: ScoredMeeting, index: int) -> Sentence | None:
    line = standalone(meeting, index, "problems")
    clear = len(_subject(line.text)) > FEWEST_CONTENT_WORDS and meeting.scores["usefulness"][index] >= 0.3
    return line if clear else None
