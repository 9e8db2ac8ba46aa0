"""Runs the commands of docs/fine-tuning.md, with a tiny random BART in place of ami-bart."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from hub_mock import running_hub
from safetensors.torch import load, load_file
from tiny_backbones import save_backbone

from hier_summ_cli.main import main

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "docs" / "fine-tuning.md").read_text("utf-8")
SMALL = ["model.embedding_size=16", "model.encoder_size=8", "model.read_tokens=40", "generation.max_length=60"]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def write_meetings(lines):
    cues = [f"00:0{second}.000 --> 00:0{second}.900\n{line}\n" for second, line in enumerate(lines)]
    contents = {".md": blocks("markdown")[0], ".txt": "\n".join(lines), ".vtt": "\n".join(["WEBVTT\n", *cues])}
    for path in map(Path, blocks("text")[0].split()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(contents[path.suffix])


def train_a_start(lines, recipe):
    """The tutorial's other route, from a bare backbone. Its result stands in for ami-bart."""
    backbone = save_backbone("bart", [*lines, *blocks("markdown"), "Decisions: Actions:"], Path("bart").resolve())
    Path("start.toml").write_text(recipe.replace('start_from = "ami-bart"', 'preset = "backbone"') + blocks("toml")[0])
    settings = [*SMALL, f"model.backbone={backbone}", "training.learning_rate=0.02"]
    options = [f"--set={setting}" for setting in (*settings, "training.max_steps=60", "training.patience=0")]
    options += ["--set=training.eval_strategy=no", "--set=training.save_strategy=no"]
    assert main(["train", "start.toml", "--data", "meetings", "-o", "start", *options]) == 0


def test_the_tutorial_ends_with_a_model_on_the_hub(tiny_meetings, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = [f"{said.speaker}: {said.text}" for said in tiny_meetings[2].transcript.utterances]
    recipe = (ROOT / "recipes" / "fine-tune.toml").read_text("utf-8")
    write_meetings(lines)
    train_a_start(lines, recipe)
    Path("fine-tune.toml").write_text(recipe.replace('"ami-bart"', '"start"').replace("= 400", "= 60"))

    *local, push, use = (shlex.split(line)[1:] for block in blocks("sh") for line in block.splitlines())
    assert [main(command) for command in local] == [0, 0, 0]
    assert "canned" in capsys.readouterr().out.lower()
    assert "We will buy a new pump." in Path("april-07.html").read_text("utf-8")

    with running_hub() as hub:  # one process for both commands, as each would spend seconds on imports
        script = f"{push[1]}\nfrom hier_summ_cli.main import main\nraise SystemExit(main({use}))"
        run = subprocess.run([sys.executable, "-c", script], env=hub.environment(tmp_path), capture_output=True)
    assert run.returncode == 0, run.stderr
    assert hub.private == {"our-team/our-minutes": True}
    assert re.search(r"Decisions.*We will buy a new pump.*Ann will ask", Path("april-07.md").read_text("utf-8"), re.S)
    before, after = load_file("start/model.safetensors"), load(hub.files["our-team/our-minutes"]["model.safetensors"])
    assert any(not before[name].equal(weights) for name, weights in after.items() if "lora_" in name)
