"""The examples, and two processes under `accelerate launch`."""

import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path

from safetensors.torch import load_file
from torch.testing import assert_close

from hier_summ import Summarizer
from hier_summ.training.resuming import CHECKPOINTS
from hier_summ_cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
PLAIN = ["model.dropout=0", "training.optim=sgd", "training.learning_rate=0.1", "training.patience=2"]
# One launch runs both, because starting the processes takes longer than training.
BOTH = """
import runpy, sys
from hier_summ_cli.main import main

loop, start, *train = sys.argv[1:]
assert main(train) == 0
sys.argv = [loop, "meetings.jsonl", "meetings.jsonl", "loop-two", "--start-from", start, "--epochs=1", "--accumulate=2"]
runpy.run_path(loop, run_name="__main__")
"""


def weights(folder):
    return load_file(Path(folder, "model.safetensors"))


def run_example(monkeypatch, name, output, start, *options):
    arguments = ["meetings.jsonl", "meetings.jsonl", output, "--start-from", str(start), *options]
    monkeypatch.setattr(sys, "argv", [name, *arguments])
    return runpy.run_path(str(EXAMPLES / name), run_name="__main__")


def train_arguments(output, batch):
    settings = [*PLAIN, f"training.per_device_train_batch_size={batch}"]
    return ["train", "recipe.toml", "-o", output, *(f"--set={setting}" for setting in settings)]


def test_two_processes_equal_one_with_twice_the_batch(workplace, tiny_checkpoint, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    Path("both.py").write_text(BOTH)
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={port}", "both.py"]
    arguments = [str(EXAMPLES / "accelerate_loop.py"), str(tiny_checkpoint), *train_arguments("two", 2)]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}
    run = subprocess.run([*launch, *arguments], env=environment, capture_output=True, text=True, timeout=600)
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("epoch 1:") == 1 and "Traceback" not in run.stderr

    assert main(train_arguments("one", 4)) == 0
    assert_close(weights("two"), weights("one"), atol=1e-4, rtol=1e-3)
    assert not Path("two", CHECKPOINTS).exists()
    run_example(monkeypatch, "accelerate_loop.py", "loop-one", tiny_checkpoint, "--epochs=1", "--accumulate=4")
    assert_close(weights("loop-two"), weights("loop-one"), atol=2e-4, rtol=0)


def test_the_plain_loop_resumes_to_the_same_weights(workplace, tiny_checkpoint, monkeypatch, capsys):
    for output, epochs in (("resumed", 1), ("resumed", 2), ("unbroken", 2)):
        run_example(monkeypatch, "accelerate_loop.py", output, tiny_checkpoint, f"--epochs={epochs}")
    logs = capsys.readouterr().out.splitlines()
    assert len(logs) == 4 and logs[:2] == logs[2:] and "diversity" in logs[0]
    assert_close(weights("resumed"), weights("unbroken"))


def test_the_plain_loop_stops_early(workplace, tiny_checkpoint, monkeypatch, capsys):
    run_example(monkeypatch, "accelerate_loop.py", "model", tiny_checkpoint, "--learning-rate=0", "--patience=1")
    assert len(capsys.readouterr().out.splitlines()) == 2


def test_the_trainer_example_scores_rouge_and_saves_a_model(workplace, tiny_checkpoint, tiny_meetings, monkeypatch):
    trainer = run_example(monkeypatch, "fine_tune.py", "model", tiny_checkpoint, "--epochs=1")["trainer"]
    assert trainer.state.best_metric > 70
    assert "pump" in Summarizer.load("model").summarize([tiny_meetings[0].transcript])[0].text
