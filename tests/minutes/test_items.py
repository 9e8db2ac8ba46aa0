"""The rules that confirm an item, on meetings whose scores are planted."""

import numpy as np
import pytest

from hier_summ import HierSummConfig, Utterance
from hier_summ.minutes.assignments import due_date
from hier_summ.minutes.items import find_items
from hier_summ.minutes.meeting import ScoredMeeting
from hier_summ.models.configuration import MINUTES_HEADS
from hier_summ.models.encoder import TOKEN_HEADS
from hier_summ.models.inference import HeadScores

MARKS = {"D": "decision", "A": "action"}


@pytest.fixture
def items(tiny_tokenizer):
    def find(*lines, sure=0.8, salience=0.0):
        """A line that begins "D " or "A " is one to which that head says yes."""
        utterances = [Utterance(*reversed((line[2:] if line[1] == " " else line).split(": ", 1))) for line in lines]
        ends = np.cumsum([len(tiny_tokenizer.token_words(utterance)) for utterance in utterances])
        scores = {head: np.ones(ends[-1]) if head in TOKEN_HEADS else np.zeros(len(lines)) for head in MINUTES_HEADS}
        for index, line in enumerate(lines):
            if line[1] == " ":
                scores[MARKS[line[0]]][index] = sure
        scores["salience"] += salience
        config = HierSummConfig.from_preset("minutes")
        return find_items(ScoredMeeting(utterances, HeadScores(scores, ends), tiny_tokenizer, config))

    return find


def test_an_accepted_request_belongs_to_the_one_who_accepts(items):
    [item] = items("A Ann: Can you order the paint by Friday?", "Bob: Yes, I'll do that.")
    assert item.text == "[Ann: Can you order the paint by Friday?] Yes, I'll do that."
    assert (item.speaker, item.owner, item.due, item.evidence) == ("Bob", "Bob", "by Friday", (0, 1))


def test_a_bare_promise_comes_with_what_it_promises(items):
    [item] = items("Ann: Somebody has to renew the insurance policy.", "A Bob: I'll take care of that tomorrow.")
    assert "insurance policy" in item.text
    assert (item.owner, item.due) == ("Bob", "tomorrow")


def test_owner_and_date_are_never_guessed(items):
    [item] = items("A Ann: We need to repaint the hall for Friday's concert.", "Bob: Moving on.")
    assert (item.owner, item.due) == (None, None)


def test_a_named_person_owns_the_task(items):
    [item] = items("Bob Stone: Hello.", "A Ann: Bob will send the revised budget.")
    assert item.owner == "Bob Stone"


def test_two_people_with_like_tasks_have_an_action_each(items):
    found = items("A Ann: I'll review the budget draft.", "A Bob: I'll review the budget draft too.")
    assert [item.owner for item in found] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "lines",
    [
        ("A Ann: Can you order the paint?", "Bob: Sorry, I can't this week."),
        ("A Ann: Can you order the paint?", "Bob: Which colour was it?"),
        ("A Ann: Can you order the paint?", "Bob: Yeah, the shop on the corner closed last year."),
        ("D Ann: Let's paint the hall green.", "Bob: No, the landlord forbids it."),
        ("D Ann: Let's paint the hall green.", "Bob: Yeah, but the landlord forbids it."),
        ("D Ann: Maybe we could paint the hall green.", "Bob: The next item is parking."),
        ("D Ann: Should we paint the hall green?", "Bob: Okay.", "Bob: But I hate green."),
        ("D Ann: I think the hall looks better green.", "Bob: Okay."),
        ("Ann: I move to paint the hall green.", "Bob: Second.", "Cy: The motion fails."),
        ("Ann: I move to paint the hall green.", "Bob: If the motion passes, we need paint."),
    ],
)
def test_what_was_refused_or_left_open_is_no_item(items, lines):
    assert items(*lines) == []


def test_a_tentative_proposal_is_a_decision_once_agreed(items):
    [item] = items("D Ann: I think we should paint the hall green.", "Bob: Agreed.")
    assert (item.section, item.text) == ("decisions", "[Ann: I think we should paint the hall green.] Agreed.")


def test_a_vote_names_its_item_and_its_last_motion(items):
    debate = ["Cy: The residents have written to us."] * 30
    [item] = items(
        "Ann: Item 4 is the lease of the boat house.", *debate, "Bob: I move to defer it.", "Ann: The motion carries."
    )
    assert item.text == "[Ann: Item 4 is the lease of the boat house. … Bob: I move to defer it.] The motion carries."
    assert item.evidence == (0, 31, 32)


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("I'll send it by next Wednesday.", "by next Wednesday"),
        ("I'll send it before the end of the month.", "before the end of the month"),
        ("I'll send it by March 3rd.", "by March 3rd"),
        ("I'll send it by the end of the day on the 9th.", "by the end of the day on the 9th"),
        ("I'll send it by end of day Friday.", "by end of day Friday"),
        ("I'll send it by noon on the 9th.", "by noon on the 9th"),
        ("I'll send it by Friday the 9th.", "by Friday the 9th"),
        ("I'll send it by Friday the 9th of May.", "by Friday the 9th of May"),
        ("Tomorrow I'll call them.", "Tomorrow"),
        ("I'll call them this afternoon.", "this afternoon"),
        ("I'll write up the notes from Monday.", None),
        ("I'll book a room for April 19.", None),
        ("They called on Monday and I'll call back.", None),
        ("Why don't you send the budget by Friday?", "by Friday"),
        ("I'll fix the tests that aren't passing by Friday.", "by Friday"),
        ("I'll get it updated, probably tomorrow.", "tomorrow"),
        ("What I'll do tomorrow is send the contract.", "tomorrow"),
        ("I'll check what they may 2 have meant.", None),
    ],
)
def test_due_dates(text, due):
    assert due_date([text]) == due


@pytest.mark.parametrize(
    "after",
    [
        ("Ann: Does anybody object?", "Bob: No."),
        ("Bob: No, that makes sense.",),
        ("Ann: Bob, are you free on Monday?", "Bob: No, I'm away."),
    ],
)
def test_a_no_that_is_not_against_leaves_the_decision(items, after):
    [item] = items("D Ann: Let's paint the hall green.", *after)
    assert item.text == "Let's paint the hall green."


def test_what_is_done_in_the_meeting_is_no_action(items):
    assert items("A Ann: I'll share my screen and show you the budget figures.") == []


def test_a_run_on_is_no_item(items):
    assert items("A Ann: I'll send " + " ".join(f"and{n} then" for n in range(20))) == []


@pytest.mark.parametrize(
    "said", ["I will tell you that the budget review took months.", "I'll call on the department heads in turn."]
)
def test_a_figure_of_speech_or_chairing_is_no_action(items, said):
    assert items(f"A Ann: {said}") == []


def test_a_promise_about_it_comes_with_what_it_is(items):
    [item] = items("Ann: The survey results arrived.", "A Bob: I'll send them to the parish council by email.")
    assert item.text.startswith("[Ann: The survey results arrived.]")


@pytest.mark.parametrize("subject", ["Item 4, approve the boat house lease.", "We are on to approval of the lease."])
def test_a_vote_names_its_subject_and_not_only_who_moved_it(items, subject):
    [item] = items(f"Ann: {subject}", "Ann: A motion by Mr. Stone, a second by Ms. Reed.", "Ann: Motion carries.")
    assert item.text == f"[Ann: {subject}] Motion carries."


def test_an_action_may_take_its_subject_from_a_decision(items):
    decision, action = items("D Ann: Let's paint the hall green.", "Ann: Good.", "A Ann: I'll do it tomorrow.")
    assert action.text == f"[Ann: {decision.text}] I'll do it tomorrow."


def test_the_this_of_a_date_points_at_nothing(items):
    [item] = items("Ann: The survey results arrived.", "A Bob: I'll call the plumber this afternoon.")
    assert (item.evidence, item.due) == ((1,), "this afternoon")


@pytest.mark.parametrize(
    "said",
    [
        "I'll speak to the landlord about the lease.",
        "I'll start the database migration on Monday.",
        "I'll stop the newspaper delivery.",
        "I'll fix the contract wording and send it over to Priya.",
        "I'll finish the audit and turn it over to legal by Friday.",
        "I'll write a brief overview of the migration.",
        "I'll call on Monday about the boiler service.",
        "I'll get the floor polished in the main hall.",
    ],
)
def test_a_task_that_shares_a_word_with_chairing_is_an_action(items, said):
    assert [item.owner for item in items(f"A Ann: {said}")] == ["Ann"]


@pytest.mark.parametrize(
    "text",
    [
        "I'll write to them, maybe not today.",
        "I'll try, but it won't happen by tomorrow afternoon.",
        "I'll follow up, but next week should be good for the release.",
        "I won't send the software by Friday.",
    ],
)
def test_a_date_that_is_denied_or_only_discussed_is_not_due(text):
    assert due_date([text]) is None


def test_a_denied_date_gives_way_to_the_promised_one():
    assert due_date(["I can't do it by Friday, but I'll send it by Monday."]) == "by Monday"
    assert due_date(["Don't forget to send it by Friday."]) == "by Friday"


@pytest.mark.parametrize(
    "said",
    [
        "A Ann: For the budget report, I'll turn it over to Director Brooks.",
        "A Ann: I'll go ahead and call the meeting to order and ask the clerk for the roll.",
        "A Ann: If you have any questions on the budget report, please let us know.",
        "D Ann: We're going to move on to the parking budget.",
    ],
)
def test_running_the_meeting_is_no_item(items, said):
    assert items(said) == []


def test_passing_a_thing_on_is_an_action(items):
    [item] = items("A Ann: I'll send the budget over to Bob, and I'll send it back to the bank by Friday.")
    assert item.due == "by Friday"


@pytest.mark.parametrize(
    ("said", "count"),
    [
        ("I think we're generally in agreement that the hall stays green.", 1),
        ("I don't think we're agreed that the hall stays green.", 0),
        ("If there are no objections, we're agreed on the blue logo.", 1),
        ("We've decided on the blue logo, so let's move on.", 1),
        ("We don't have consensus on the blue logo.", 0),
        ("Before we agree on the blue logo, the printer must see it.", 0),
        ("We decided that maybe the blue logo could suit the van.", 0),
        ("If we agree that the hall stays green, the paint is cheaper.", 0),
    ],
)
def test_a_statement_of_agreement_is_a_decision_unless_doubted(items, said, count):
    assert len(items(f"D Ann: {said}")) == count


def test_a_plain_promise_needs_less_of_the_head_than_a_remark(items):
    promise, remark = "I'll probably write up the survey results tomorrow.", "I'll admire the survey results."
    assert [item.text for item in items(f"A Ann: {promise}", sure=0.05)] == [promise]
    assert items(f"A Ann: {remark}", sure=0.05) == []


def test_a_routine_motion_does_not_take_the_item_before_it_for_its_subject(items):
    before, carried = "Ann: Our next item is public forum.", "Ann: That motion carries."
    [item] = items(before, "Ann: Motion to approve the minutes of our last meeting.", carried)
    assert item.evidence == (1, 2)
    assert items(before, "Bob: Motion to adjourn.", carried) == []


def test_another_bodys_approval_is_not_the_outcome(items):
    assert items("Ann: I move to rezone the mill site.", "Bob: Last spring they approved a smaller plan.") == []


@pytest.mark.parametrize(("salience", "evidence"), [(0.6, (0, 1)), (0.05, (1,))])
def test_a_task_that_names_nothing_comes_with_a_salient_remark_before_it(items, salience, evidence):
    said = "Ann: The invitation should go out to the whole parish.", "A Bob: I can send an email later."
    assert [item.evidence for item in items(*said, salience=salience)] == [evidence]


@pytest.mark.parametrize("motion", ["I move to buy a new fire truck.", "I move to buy a fire truck and then adjourn."])
def test_a_vote_is_on_the_last_motion(items, motion):
    [item] = items("Ann: I move to approve the minutes of our last meeting.", f"Bob: {motion}", "Ann: Motion carries.")
    assert item.evidence == (1, 2)


@pytest.mark.parametrize(
    "said", ["We'll wrap up the audit report by Friday.", "We'll get started on the roof on Monday."]
)
def test_a_task_that_sounds_like_the_agenda_is_an_action(items, said):
    assert len(items(f"A Ann: {said}")) == 1


def test_a_supposition_is_no_decision(items):
    assert items("D Ann: Let's say we paint the hall green, and the landlord hates it.") == []
    assert len(items("D Ann: Let's say Tuesday morning for the hall inspection.")) == 1
