import gc

import pytest

from hier_summ import InputError
from hier_summ.readers import parse_transcript


@pytest.mark.parametrize("on", [True, False])
def test_reading_leaves_the_garbage_collector_as_it_was(on):
    (gc.enable if on else gc.disable)()
    try:
        parse_transcript("Ann: Hello.")
        with pytest.raises(InputError):
            parse_transcript('{"cut": ')
        assert gc.isenabled() == on
    finally:
        gc.enable()
