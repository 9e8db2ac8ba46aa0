"""A Seq2SeqTrainer that optimises equation 12 and logs each of its terms."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from transformers import EarlyStoppingCallback, Seq2SeqTrainer, Seq2SeqTrainingArguments

from hier_summ.errors import InputError
from hier_summ.losses import PAPER_WEIGHTS, loss_terms, total_loss
from hier_summ.training.collator import MeetingCollator

MODEL_INPUTS = (
    "input_ids",
    "attention_mask",
    "utterance_ids",
    "speaker_ids",
    "labels",
    "salience_labels",
    "decoder_input_ids",
)


@dataclass
class HierSummTrainingArguments(Seq2SeqTrainingArguments):
    loss_weights: dict[str, float] = field(
        default_factory=dict, metadata={"help": "Weights by term or head, overriding the paper's."}
    )
    patience: int | None = field(
        default=None, metadata={"help": "Stop after this many evaluations without a gain, and keep the best model."}
    )
    restore_callback_states_from_checkpoint: bool = True  # or resuming would renew the patience
    remove_unused_columns: bool = False  # the collator needs whole meetings
    dataloader_pin_memory: bool = field(default_factory=torch.cuda.is_available)

    def __post_init__(self) -> None:
        if self.label_smoothing_factor:
            raise InputError("set label_smoothing in the model's config; label_smoothing_factor drops the other terms")
        self.loss_weights = PAPER_WEIGHTS | self.loss_weights
        self.label_names = ["labels"]
        # Without this, processes launched on a machine with no GPU would each train a model of their own.
        self.use_cpu |= not torch.accelerator.is_available()
        if self.patience:
            if self.eval_strategy == "no":
                raise InputError("patience needs validation meetings and an eval_strategy")
            self.load_best_model_at_end = True
        super().__post_init__()


class HierSummTrainer(Seq2SeqTrainer):
    """Trains either model on labelled meetings: Summary objects, or rows such as `load_corpus` gives."""

    def __init__(self, model: Any, args: HierSummTrainingArguments, *, processing_class: Any, **options: Any) -> None:
        if not isinstance(args, HierSummTrainingArguments):
            raise InputError("pass HierSummTrainingArguments, which add the loss weights to Seq2SeqTrainingArguments")
        if unknown := args.loss_weights.keys() - {*PAPER_WEIGHTS, "evidence", *model.config.heads}:
            raise InputError(f"loss_weights: the model has no term '{min(unknown)}'")
        options.setdefault("data_collator", MeetingCollator(processing_class, model.config))
        super().__init__(model=model, args=args, processing_class=processing_class, **options)
        if args.patience:
            self.add_callback(EarlyStoppingCallback(args.patience))
        self._terms: dict[str, list[Tensor]] = defaultdict(list)

    def compute_loss(self, model: nn.Module, inputs: Any, return_outputs: bool = False, **unused: Any) -> Any:
        outputs = model(**_model_inputs(inputs))
        terms = loss_terms(outputs, inputs, self.args.loss_weights)
        loss = total_loss(terms, self.args.loss_weights)
        named = {f"{name}_loss": term for name, term in terms.items()}
        if not model.training:  # the stock eval_loss counts a short last batch as a full one
            named = {f"eval_{name}": term for name, term in ({"loss": loss} | named).items()}
        for name, term in named.items():
            each = term.detach().repeat(len(inputs["input_ids"]))
            self._terms[name].append(each if model.training else self.accelerator.gather_for_metrics(each))
        return (loss, outputs) if return_outputs else loss

    def prediction_step(
        self, model: nn.Module, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None, **generation: Any
    ) -> tuple[Tensor, Tensor | None, Tensor | None]:
        """The whole loss and, with `predict_with_generate`, generated ids and labels."""
        inputs = self._prepare_inputs(inputs)
        with torch.no_grad(), self.compute_loss_context_manager():
            loss = self.compute_loss(model, inputs)
        if prediction_loss_only or not self.args.predict_with_generate:
            return loss, None, None
        settings = self.model.generation_config
        self.model.generation_config = deepcopy(settings)  # the original writes all the library's defaults into it
        try:
            return loss, *super().prediction_step(model, _model_inputs(inputs), False, ignore_keys, **generation)[1:]
        finally:
            self.model.generation_config = settings

    def evaluation_loop(self, *args: Any, metric_key_prefix: str = "eval", **options: Any) -> Any:
        output = super().evaluation_loop(*args, metric_key_prefix=metric_key_prefix, **options)
        means = self._take_means([name for name in self._terms if name.startswith("eval_")])
        output.metrics.update({metric_key_prefix + name.removeprefix("eval"): mean for name, mean in means.items()})
        return output

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        super().log(logs | (self._take_means(list(self._terms)) if "loss" in logs else {}), start_time)

    def _issue_warnings_after_load(self, load_result: Any) -> None:
        # A checkpoint holds tied weights once and may omit frozen ones. The original calls those missing.
        own = {name for name, parameter in self.model.named_parameters() if parameter.requires_grad}
        if lost := own.intersection(load_result.missing_keys):
            raise InputError(f"the training checkpoint lacks weights, such as {min(lost)}")

    def _take_means(self, names: list[str]) -> dict[str, float]:
        return {name: self.accelerator.reduce(torch.cat(self._terms.pop(name)).mean(), "mean").item() for name in names}


def _model_inputs(batch: Any) -> dict[str, Tensor]:
    return {name: batch[name] for name in MODEL_INPUTS if name in batch}
