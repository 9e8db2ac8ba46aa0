import random

import pytest

from hier_summ.punctuation import StatisticalPunctuator, load_punctuator
from hier_summ.training.punctuation import train_punctuator

SENTENCES = (
    "We met Maria in Paris.",
    "Well, I think it works.",
    "Did you ask NASA?",
    "The code is on GitHub, and it runs.",
    "Thanks for coming.",
)


@pytest.fixture(scope="session")
def lessons(tmp_path_factory):
    """A folder with text.txt, whose few sentences a punctuator can learn by heart."""
    generator, folder = random.Random(0), tmp_path_factory.mktemp("lessons")
    lines = (" ".join(generator.choices(SENTENCES, k=generator.randint(1, 6))) for _ in range(300))
    (folder / "text.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="session")
def tiny_recipe():
    return {
        "task": "punctuation",
        "kind": "recurrent",
        "window": 16,
        "train": [{"path": "text.txt"}],
        "model": {"vocab_size": 400, "embedding_size": 16, "hidden_size": 16, "dropout": 0.0},
        "training": {"max_steps": 60, "per_device_train_batch_size": 16, "learning_rate": 0.03, "disable_tqdm": True},
    }


@pytest.fixture(scope="session")
def neural_folder(lessons, tiny_recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("neural")
    train_punctuator(tiny_recipe, lessons, folder)
    return folder


@pytest.fixture(scope="session")
def neural(neural_folder):
    return load_punctuator(neural_folder)


@pytest.fixture(scope="session")
def statistical(lessons):
    return StatisticalPunctuator.train((lessons / "text.txt").read_text())


@pytest.fixture(scope="session", params=["statistical", "neural"])
def punctuator(request):
    return request.getfixturevalue(request.param)
