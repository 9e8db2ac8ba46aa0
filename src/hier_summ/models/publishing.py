"""Saving and publishing a checkpoint in one piece: weights, settings, tokenizer and model card."""

import tempfile
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, ModelCard, ModelCardData
from transformers import AutoTokenizer

from hier_summ.errors import InputError
from hier_summ.storage import staged, write_text

CARD = Path(__file__).with_name("model_card.jinja")


def model_card(model: Any, name: str, **training: Any) -> str:
    """A card from the model itself. `training` may give `corpora`, `recipe` and `metrics`."""
    data = ModelCardData(language="en", library_name="transformers", pipeline_tag="summarization", tags=["hier-summ"])
    generation = model.generation_config.to_diff_dict() if model.can_generate() else {}
    settings = {key: value for key, value in generation.items() if not key.endswith(("_token_id", "_version"))}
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
            write_text(folder / "README.md", model_card(self, folder.name))
        if push_to_hub:
            upload(folder, options.get("repo_id", folder.name), options.get("private"), options.get("token"))

    def push_to_hub(
        self: Any, repo_id: str, *, tokenizer: Any = None, private: bool | None = None, **options: Any
    ) -> Any:
        """Publish in one commit. The tokenizer defaults to the one beside the checkpoint that the model came from.

        Other options, such as `token` and `commit_message`, go to `HfApi.upload_folder`.
        """
        if tokenizer is None and not self.name_or_path:
            raise InputError("this model was not loaded from a checkpoint: pass push_to_hub its tokenizer=")
        card = Path(self.name_or_path, "README.md")
        with tempfile.TemporaryDirectory() as folder:
            trained = self.name_or_path and card.is_file()  # the card of a training run says more than a fresh one
            write_text(Path(folder, card.name), card.read_text("utf-8") if trained else model_card(self, repo_id))
            self.save_pretrained(folder)
            (tokenizer or AutoTokenizer.from_pretrained(self.name_or_path)).save_pretrained(folder)
            return upload(Path(folder), repo_id, private, **options)


def upload(folder: Path, repo_id: str, private: bool | None, token: str | None = None, **options: Any) -> Any:
    """A new repository is private unless told otherwise, because weights can leak the meetings that trained them."""
    api = HfApi(token=token)
    repo_id = api.create_repo(repo_id, private=private is not False, exist_ok=True).repo_id
    return api.upload_folder(repo_id=repo_id, folder_path=folder, **options)
