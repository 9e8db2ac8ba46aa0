import pytest

from hier_summ.minutes.clarity import chance_useful

CLEAR = "The roof costs 640 pounds."


@pytest.mark.parametrize(
    "line", ["It costs 640 pounds.", "Does the roof cost 640 pounds?", "Or the roof costs 640.", "The roof costs the …"]
)
def test_a_line_that_leans_on_another_is_worth_less(line):
    assert chance_useful(line, 0.6) < chance_useful(CLEAR, 0.6)


def test_a_password_is_never_a_key_point():
    assert chance_useful("The webinar password is 107321.", 0.99) == 0
    assert chance_useful("The password reset page went down on Monday.", 0.99) > 0.9
