"""Saving and publishing a checkpoint in one piece: weights, settings, tokenizer and model card."""

import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, ModelCard, ModelCardData
from safetensors.torch import load_file
from transformers import AutoTokenizer

from hier_summ.errors import InputError
from hier_summ.storage import staged, write_text

CARD = Path(__file__).with_name("model_card.jinja")
WEIGHTS = "model.safetensors"
HUB_OPTIONS = ("private", "token", "commit_message", "revision", "create_pr")


def model_card(model: Any, name: str, **training: Any) -> str:
    """A card from the model itself. `training` may give `corpora`, `recipe` and `metrics`."""
    data = ModelCardData(language="en", library_name="transformers", pipeline_tag="summarization", tags=["hier-summ"])
    generation = model.generation_config.to_diff_dict() if model.can_generate() else {}
    settings = {
        key: value for key, value in generation.items() if not key.endswith(("_token_id", "_version", "_config"))
    }
    details = {"name": name, "config": model.config, "parameters": model.num_parameters(), "settings": settings}
    return str(ModelCard.from_template(data, template_path=str(CARD), **details, **training))


class PublishingMixin:
    def save_pretrained(self: Any, save_directory: str | Path, push_to_hub: bool = False, **options: Any) -> None:
        """As in transformers, but each file is written whole or not at all, and a folder with no card gets one."""
        folder = Path(save_directory)
        if not options.pop("is_main_process", True):
            return
        with staged(folder) as draft:
            super().save_pretrained(draft, **options)  # type: ignore[misc]
        if not (folder / "README.md").exists():
            write_text(folder / "README.md", model_card(self, folder.resolve().name))
        if push_to_hub:
            # Not the folder itself, which may hold anything, the user's transcripts included.
            tokenizer = AutoTokenizer.from_pretrained(folder) if (folder / "tokenizer.json").exists() else None
            settings = {name: options[name] for name in HUB_OPTIONS if name in options}
            self.push_to_hub(options.get("repo_id", folder.resolve().name), tokenizer=tokenizer, **settings)

    def push_to_hub(
        self: Any, repo_id: str, *, tokenizer: Any = None, private: bool | None = None, **options: Any
    ) -> Any:
        """Publish in one commit. The tokenizer defaults to the one beside the checkpoint that the model came from.

        Other options, such as `token` and `commit_message`, go to `HfApi.upload_folder`.
        """
        if tokenizer is None and not self.name_or_path:
            raise InputError("this model was not loaded from a checkpoint: pass push_to_hub its tokenizer=")
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder)
            card = _inherited_card(Path(self.name_or_path), Path(folder), repo_id) if self.name_or_path else None
            write_text(Path(folder, "README.md"), card or model_card(self, repo_id))
            (tokenizer or AutoTokenizer.from_pretrained(self.name_or_path)).save_pretrained(folder)
            return upload(Path(folder), repo_id, private, **options)


def _inherited_card(source: Path, saved: Path, repo_id: str) -> str | None:
    """The source checkpoint's card, which says how it was trained; unless the weights have changed since."""
    if not all(path.is_file() for path in (source / "README.md", source / WEIGHTS, saved / WEIGHTS)):
        return None
    before, after = load_file(source / WEIGHTS), load_file(saved / WEIGHTS)
    if not all(name in before and before[name].to(each.dtype).equal(each) for name, each in after.items()):
        return None
    return (source / "README.md").read_text("utf-8").replace(f'model="{source.name}"', f'model="{repo_id}"')


def upload(folder: Path, repo_id: str, private: bool | None, token: str | None = None, **options: Any) -> Any:
    """A new repository is private unless told otherwise, because weights can leak the meetings that trained them."""
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, private=private is not False, exist_ok=True).repo_id
    return api.upload_folder(repo_id=repo_id, folder_path=folder, **options)
