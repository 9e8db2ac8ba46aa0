import os
import stat

import pytest

from hier_summ.hub import store_in_half_precision
from hier_summ.storage import staged, write_text

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs permission bits")


@pytest.fixture(params=[0o022, 0o002, 0o077], ids=oct)
def usual_mode(request):
    previous = os.umask(request.param)
    yield 0o666 & ~request.param
    os.umask(previous)


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}


def test_weights_follow_the_umask_like_their_neighbours(usual_mode, tiny_model, tmp_path):
    for folder in (tmp_path, tmp_path / "new"):
        tiny_model().save_pretrained(folder)
        assert set(modes(folder).values()) == {usual_mode}
        store_in_half_precision(folder)
        assert modes(folder)["model.safetensors"] == usual_mode


def test_a_private_file_stays_private(usual_mode, tmp_path):
    for name in ("alone", "merged"):
        (tmp_path / name).touch(0o600)
    write_text(tmp_path / "alone", "new")
    with staged(tmp_path) as draft:
        for name in ("merged", "added"):
            write_text(draft / name, "new")
    assert modes(tmp_path) == {"alone": 0o600, "merged": 0o600, "added": usual_mode}
    assert {path.read_text() for path in tmp_path.iterdir()} == {"new"}
