"""Turns of phrase that make an action or a decision more or less likely than its head thinks.

The heads saw only some hundreds of real items, so they miss plain ones on unfamiliar subjects. Each weight is added to
the head's logit. They follow a logistic regression on held-out meetings.
"""

import re

import numpy as np

from hier_summ.minutes.assignments import COMMITS
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.minutes.replies import reply_to
from hier_summ.vocabulary import FILLERS

# What people do after a meeting.
_TASK = (
    r"send|e-?mail|post|write|draft|create|file|review|look into|(?:have|take) a look|follow up|reach out|talk to"
    r"|contact|ping|ask around|circulate|prepare|schedule|book|order|submit|merge|fix|get back|set up|find out"
)
# What they may do after it, if the verb follows a promise or a request.
_VERB = (
    rf"{_TASK}|writing|look(?:ing)? at|reach|talk with|ask|get (?:with|in touch|you|that|it)|check|double.check|updat"
    r"|add|open an?\b|put|shar|provid|investigat|test|publish|work(?:ing)? (?:on|with)|bring|invit|let \w+ know"
    r"|implement|(?:re)?run|connect|do (?:that|it|this|a)\b|comment|read|call|forward|report|come back|sync|coordinat"
    r"|discuss|revisit|push|rais|take (?:care|that|it|this)|document"
)
_DO = (
    r"(?: (?:also|just|please|probably|definitely|certainly|actually|then|still|maybe|hopefully|try (?:to|and)"
    rf"|go ahead and|make sure to|have to|need to|be (?:happy|glad) to|be)){{0,4}} (?:{_VERB})"
)
_WILL = r"(?:'ll| will|(?:'m|'re| am| are) (?:going to|gonna))"
TASK = re.compile(rf"\b(?:{_TASK})\b", re.I)
PLANS = re.compile(
    r"\b(?:(?:we|they|he|she|team|staff)(?:'ll| will|(?:'re|'s| are| is) (?:going to|gonna)| (?:need|have|plan) to"
    r"| should| can)|let's|(?:my|our|the) plan is|next steps?|action item|feel free|encourage|invite|I need some\w+"
    r"|intend to|be (?:\w+ )?(?:good|great|helpful) if)\b",
    re.I,
)
AGREES = re.compile(
    r"\b(?:we(?:'re|'ve| are| have| can| all| just| generally)* (?:agree|agreed|decided|in agreement|settled)"
    r"|(?:have|there's|there is) (?:rough |general |broad )?(?:consensus|agreement)"
    r"|(?:the|our) (?:\w+ )?(?:decision|consensus) is (?:to|that))\b",
    re.I,
)
# Running the meeting, and figures of speech. Neither is a task.
IN_THE_MEETING = re.compile(
    r"\b(?:demonstrat\w+|in a (?:moment|minute|second)|(?:show|walk|take) you|(?:my|your|the) screen"
    r"|(?:quick|brief) (?:update|intro\w*)|(?:start|later (?:on )?in|end(?: of)?|close) the (?:meeting|call)"
    r"|(?:start|stop|end) (?:the )?recording|meeting to order|get back in the queue|hand (?:it )?over"
    r"|(?:turn|hand|throw|kick) (?:it|things) (?:over|back) to|(?:send|pass) it (?:over|back) to you"
    r"|taking (?:the |meeting )?notes|make a motion|have the next (?:call|meeting)|see you|talk to you all|chime in on"
    r"|call on (?:you|people|the (?!\d))|(?:open|have|leave|yield|you) the floor"
    r"|(?:I'll|I will|I can|let me) (?:just |also )?(?:(?:tell you|note|mention) that|say(?!\W+I)|point out|admit"
    r"|ask a question|talk a (?:little )?bit about|leave it up to|(?:start|begin) (?:with|by|off)"
    r"|stop (?:here|there|sharing)))\b",
    re.I,
)
NEXT_ITEM = re.compile(
    r"\b(?:let's|we'll|we will|we can|we're (?:going to|gonna)) (?:\w+ )?(?:(?:(?:move|go) on (?:then )?to"
    r"|touch on)\b.*|(?:move on|get started|wrap (?:it |things )?up)\b(?=\W*$|,))",
    re.I,
)
_CUES = {
    "action": (
        (rf"\bI{_WILL}{_DO}", 1.8),
        (rf"\b(?!I\b|it\b|th(?:is|at)\b)\w+{_WILL}{_DO}", 1.0),
        (rf"\b(?:(?:I|we) (?:can|could)|let me|I'd){_DO}", 0.6),
        (rf"\b(?:I|we) (?:\w+ )?(?:should|needs? to|have to|want to|would like to){_DO}", 1.5),
        (r"\b(?:I|we)(?:'m|'re| am| are)? (?:also )?(?:plan(?:ning)? (?:to|on)|intend to|hoping to)\b", 1.5),
        (
            r"\b(?:(?:can|could|would|will) (?:you|someone|somebody|anyone)|please|everyone (?:can|should)"
            rf"|(?:if|maybe) (?:\w+ )(?:can|could)|(?:need|like|want|ask|asked|encourage|invite) \w+ to){_DO}",
            1.6,
        ),
        (r"\bbe (?:\w+ )?(?:good|great|helpful|nice|useful) (?:\w+ ){0,2}if\b", 1.5),
        (COMMITS.pattern, 1.2),
        (PLANS.pattern, 0.7),
        (TASK.pattern, 0.9),
        (
            r"\b(?:tomorrow|next (?:week|call|meeting|time|month|few|couple)|coming (?:days|weeks)|afterwards?|offline"
            r"|async\w*|after (?:this|the (?:call|meeting))|(?:by|on) \w+day|this week|as soon as|later today)\b",
            1.2,
        ),
        (r"\b(?:action items?|to-?dos?|next steps?|follow.up)\b", 0.8),
        (r"\b(?:(?:in|into|to) (?:the|our) chat|at this point|right now|slides?\W*$|we'll see|leave it up to)", -1.5),
        (r"\b(?:don't know|not sure|I would(?! like))\b", -0.7),
        (
            r"\b(?:feel free|if (?:you|anyone|anybody|there)(?:'s|'d|'re| have| has| are| need)\b.{0,200}\bplease)\b",
            -1.5,
        ),
    ),
    "decision": (
        (
            r"\blet's (?:just |then )?(?:go (?:with|for|ahead)|do|keep|stick|leave|use|make|put|skip|drop|cancel"
            r"|postpone|move (?:it|this|that)|plan|say|aim|include|merge|close|wait|not)\b",
            1.8,
        ),
        (
            r"\bwe(?:'ll| will| can| should|'re going to|'re gonna)?(?: just| probably| then)* (?:go (?:with|ahead"
            r"|forward)|keep|stick|leave|skip|drop|cancel|postpone|delay|defer|include|close|revisit|proceed"
            r"|move (?:forward|it|this|that)|put|table|merge)\b",
            1.4,
        ),
        (AGREES.pattern, 2.0),
        (r"\b(?:(?:no|any) (?:\w+ )?(?:objections?|opposition)|(?:hearing|seeing) none)\b", 1.0),
        (r"\b(?:(?:sounds|seems|looks) like (?:we|everyone|people)|to summari[sz]e)\b", 0.5),
        (r"\b(?:on hold|postpon\w+|defer\w*|cancel\w*|skip\w*|next (?:time|call|meeting|week))\b", 0.9),
        (r"\b(?:for now|from now on|going forward|as (?:it )?is|as they are|stick (?:to|with))\b", 2.0),
    ),
}
CUES = {head: [(re.compile(cue, re.I), weight) for cue, weight in cues] for head, cues in _CUES.items()}
HESITATION = re.compile(rf"\b(?:(?<!would )(?<!'d )like,|you know,|{'|'.join(FILLERS)})(?![\w-]),? |[,…]", re.I)
NO_CUE = {"action": -1.5, "decision": -1.0}  # so that a head's threshold means the same for an ordinary phrasing
ACCEPTED = 0.8
HOPELESS = 0.002  # no cues lift a lower probability far enough


def cued_scores(meeting: ScoredMeeting, head: str) -> np.ndarray:
    """The head's probability for each utterance, corrected for how it was put and received."""
    scores = meeting.scores[head].astype(float)
    for index in np.flatnonzero(scores > HOPELESS).tolist():
        said, reply = HESITATION.sub("", meeting.text(index)), reply_to(meeting, index)
        shift = NO_CUE[head] + sum(weight for cue, weight in CUES[head] if cue.search(said))
        raised = scores[index] * np.exp(shift + ACCEPTED * bool(reply and reply.accepts))
        scores[index] = raised / (raised + 1 - scores[index])
    return scores
