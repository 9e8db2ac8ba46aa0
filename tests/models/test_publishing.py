import json
import shutil
import subprocess
import sys

import pytest
from hub_mock import running_hub

from hier_summ import InputError

FILES = {"README.md", "config.json", "generation_config.json", "model.safetensors"}
FILES |= {"tokenizer.json", "tokenizer_config.json"}
TEXT = "Ann: The pump in the old hall is broken again.\nBob: Yes."
SESSION = """
import json, sys
import hier_summ
from transformers import AutoModelForSeq2SeqLM, pipeline

folder, text = sys.argv[1:]
local = pipeline("meeting-summarization", model=folder)
local.model.push_to_hub("team/model")
local.push_to_hub("open", private=False)
local.model.save_pretrained(folder, push_to_hub=True, repo_id="team/saved")
fetched = AutoModelForSeq2SeqLM.from_pretrained("team/model")
texts = [each(text)[0]["summary_text"] for each in (local, pipeline("meeting-summarization", model="team/model"))]
texts.append(hier_summ.summarize(text, model="user/open").text)
local.model.decoder.output.bias.data += 1
local.model.push_to_hub("team/tuned")
print(json.dumps({"texts": texts, "unigram_bias": fetched.generation_config.unigram_bias}))
"""


@pytest.fixture(scope="module")
def published(tiny_checkpoint, tmp_path_factory):
    """The mock Hub after the session above, and what that printed."""
    home = tmp_path_factory.mktemp("publishing")
    folder = shutil.copytree(tiny_checkpoint, home / "tiny")
    (folder / "board-meeting.txt").write_text(TEXT)
    with (folder / "README.md").open("a") as card:
        card.write("\nTrained on pumps.\n")
    with running_hub() as hub:
        command = [sys.executable, "-c", SESSION, str(folder), TEXT]
        run = subprocess.run(command, env=hub.environment(home / "cache"), capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return hub, json.loads(run.stdout)


def test_a_pushed_model_comes_back_with_its_tokenizer_and_settings(published):
    result = published[1]
    assert len(set(result["texts"])) == 1 and "is broken." in result["texts"][0]
    assert result["unigram_bias"] == 0.5


@pytest.mark.parametrize("repo", ["team/model", "user/open", "team/saved"])
def test_one_commit_holds_the_checkpoint_and_nothing_else_from_its_folder(repo, published):
    hub = published[0]
    assert set(hub.files[repo]) == FILES and hub.commits[repo] == 1


def test_a_new_repository_is_private_unless_told_otherwise(published):
    assert published[0].private == {"team/model": True, "user/open": False, "team/saved": True, "team/tuned": True}


def test_a_card_follows_only_the_weights_that_it_describes(published):
    same, tuned = (published[0].files[repo]["README.md"].decode() for repo in ("team/model", "team/tuned"))
    assert "Trained on pumps." in same and 'model="team/model"' in same
    assert "Trained on pumps." not in tuned and 'model="team/tuned"' in tuned


def test_a_new_model_is_not_pushed_without_a_tokenizer(tiny_model):
    with pytest.raises(InputError, match="tokenizer="):
        tiny_model().push_to_hub("team/model")
