"""What HierSummTrainer does, as a plain Accelerate loop: all the losses, early stopping, resuming and transfer.

accelerate launch examples/accelerate_loop.py train.jsonl validation.jsonl tuned --start-from ami
"""

import argparse
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DataLoaderConfiguration, set_seed
from torch.utils.data import DataLoader

from hier_summ.corpora.jsonl import read_corpus
from hier_summ.losses import PAPER_WEIGHTS, loss_terms, total_loss
from hier_summ.models.loading import load_checkpoint
from hier_summ.training.collator import MeetingCollator


@dataclass
class Progress:
    """Saved and restored with the model and the optimizer."""

    epoch: int = 0
    best_epoch: int = 0
    best_loss: float = float("inf")

    def state_dict(self) -> dict[str, Any]:
        return asdict(self)

    def load_state_dict(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


def train_epoch(accelerator: Accelerator, model: Any, optimizer: Any, batches: DataLoader) -> None:
    model.train()
    for batch in batches:
        with accelerator.accumulate(model):
            accelerator.backward(total_loss(loss_terms(model(**batch), batch, PAPER_WEIGHTS), PAPER_WEIGHTS))
            if accelerator.sync_gradients:
                accelerator.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()


@torch.no_grad()
def validate(accelerator: Accelerator, model: Any, batches: DataLoader) -> dict[str, float]:
    """The mean of each term and of their weighted sum, over batches of one meeting."""
    model.eval()
    rows = []
    for batch in batches:
        terms = loss_terms(model(**batch), batch, PAPER_WEIGHTS)
        terms["loss"] = total_loss(terms, PAPER_WEIGHTS)
        rows.append(accelerator.gather_for_metrics(torch.stack(list(terms.values()))[None]))
    return dict(zip(terms, torch.cat(rows).mean(0).tolist(), strict=True))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "validation", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--start-from", default="ami", help="a bundled name, a folder or a Hub id")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--patience", type=int, default=3)
    parser.add_argument("--accumulate", type=int, default=2, help="meetings for each update, in each process")
    parser.add_argument("--learning-rate", type=float, default=1e-3)
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    accelerator = Accelerator(
        cpu=not torch.accelerator.is_available(),
        gradient_accumulation_steps=options.accumulate,
        dataloader_config=DataLoaderConfiguration(use_seedable_sampler=True),  # an epoch's order survives resuming
    )
    set_seed(0)
    model, tokenizer = load_checkpoint(options.start_from)
    model.config.domain = model.config.domain_words = None  # it will know other meetings now
    collate = MeetingCollator(tokenizer, model.config)
    train = DataLoader(read_corpus(options.train), shuffle=True, collate_fn=collate)
    validation = DataLoader(read_corpus(options.validation), collate_fn=collate)
    optimizer = torch.optim.AdamW(model.parameters(), lr=options.learning_rate)
    model, optimizer, train, validation = accelerator.prepare(model, optimizer, train, validation)

    progress, state, draft = Progress(), options.output / "state", options.output / "state-draft"
    accelerator.register_for_checkpointing(progress)
    if state.exists():
        accelerator.load_state(str(state))
    while progress.epoch < min(options.epochs, progress.best_epoch + options.patience):
        train.set_epoch(progress.epoch)
        train_epoch(accelerator, model, optimizer, train)
        losses = validate(accelerator, model, validation)
        progress.epoch += 1
        accelerator.print(f"epoch {progress.epoch}:", *(f"{name} {value:.3f}" for name, value in losses.items()))
        if losses["loss"] < progress.best_loss:
            progress.best_epoch, progress.best_loss = progress.epoch, losses["loss"]
            if accelerator.is_main_process:
                accelerator.unwrap_model(model).save_pretrained(options.output)
                tokenizer.save_pretrained(options.output)
        accelerator.save_state(str(draft))
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:  # only a whole state takes the name that is resumed from
            shutil.rmtree(state, ignore_errors=True)
            draft.rename(state)
    accelerator.end_training()


if __name__ == "__main__":
    main()
