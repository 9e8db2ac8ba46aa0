import pytest

from hier_summ.fidelity import find_fault

EVIDENCE = "Ines: So, um, a new roof from Hale costs 1,640 pounds, and takes three days.\nMaren: Okay."
COST = "A new roof from Hale costs 1,640 pounds, and takes three days."


@pytest.mark.parametrize(
    ("quote", "rewrite", "fault"),
    [
        (COST, "Ines said a new roof from Hale costs £1640 and takes 3 days.", None),
        (COST, "", "malformed"),
        (COST, "A new roof from Hale costs", "malformed"),
        (COST, "Here is the sentence:\nA new roof costs 1,640 pounds.", "malformed"),
        (COST, "A new roof costs **1,640** pounds.", "malformed"),
        (COST, "A new roof costs a lot. " * 9 + "Yes.", "malformed"),
        (COST, "A new roof from Hale costs 640 pounds.", "number"),
        (COST, "A new roof from Hale takes four days.", "number"),
        (COST, "A new roof from Hale costs $1,640.", "number"),
        (COST, "A new roof from Smith costs 1,640 pounds.", "name"),
        (COST, "Bob said a new roof from Hale costs 1,640 pounds.", "name"),
        (COST, "A new roof from Hale takes three days from Monday.", "name"),
        (COST, "A new roof from Hale doesn't take three days.", "negation"),
        (COST, "A new roof from Hale may take three days.", "hedge"),
        (COST, "A new roof from Hale takes three days if okay.", "condition"),
        (COST, "The team discussed the budget.", "subject"),
        ("We won’t patch the roof.", "They will patch the roof.", "negation"),
        ("We won’t patch the roof.", "They will not patch the roof.", None),
        ("No, we patch the roof.", "They patch the roof.", None),
        ("Maybe we patch the roof.", "They will patch the roof.", "hedge"),
        ("Maybe we patch the roof.", "They might patch the roof.", None),
        ("The roof costs about 600.", "The roof costs 600.", "approximation"),
        ("If it rains we patch the roof.", "They will patch the roof.", "condition"),
        ("Do we patch the roof?", "They patch the roof.", "question"),
        ("[Maren: Could you book the roofer?] Yes, I'll book it.", "Ines will book the roofer.", None),
    ],
)
def test_faults(quote, rewrite, fault):
    assert find_fault(rewrite, quote, EVIDENCE) == fault
