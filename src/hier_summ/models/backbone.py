"""Borrowing a pretrained encoder-decoder. A checkpoint holds what was trained, and names the rest."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from hier_summ.errors import InputError
from hier_summ.models.configuration import HierSummConfig

FILES = ["*.json", "merges.txt", "spiece.model", "model*.safetensors"]
PATIENCE = 5  # seconds for the Hub to answer


@dataclass(frozen=True)
class Family:
    """What differs between the architectures."""

    cross_attention: str  # the attribute's name in each decoder layer
    projections: tuple[str, str, str, str]  # of queries, keys, values and output
    attention_results: int  # the length of the tuple that its attention returns
    opens_with_bos: bool
    overrides: dict[str, Any] = field(default_factory=dict)


FAMILIES = {
    # Dropout inside attention and the feed-forward layers is slow on a CPU. That between layers remains.
    "bart": Family(
        "encoder_attn",
        ("q_proj", "k_proj", "v_proj", "out_proj"),
        2,
        True,
        {"attention_dropout": 0.0, "activation_dropout": 0.0},
    ),
    "t5": Family("EncDecAttention", ("q", "k", "v", "o"), 3, False),
}


def backbone_folder(name: str) -> str:
    """A folder, or a Hub model's place in the cache. The network is used only if the weights are not there yet."""
    if Path(name).is_dir():
        return name
    try:
        needed = [try_to_load_from_cache(name, file) for file in ("config.json", "tokenizer.json", "model.safetensors")]
        if all(isinstance(path, str) for path in needed):
            return str(Path(str(needed[0])).parent)
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=PATIENCE)  # a download would retry for long
        return str(snapshot_download(name, allow_patterns=FILES))
    except Exception as error:  # the Hub's client and its HTTP library share no base class
        raise InputError(
            f"the backbone {name} is not on this machine and cannot be downloaded ({type(error).__name__}); "
            "check its name, and connect to the network once"
        ) from error


def load_backbone(name: str, dtype: torch.dtype) -> Any:
    folder = backbone_folder(name)
    kind = AutoConfig.from_pretrained(folder, trust_remote_code=False).model_type
    if kind not in FAMILIES:
        raise InputError(f"the backbone {name} is a {kind} model; it must be {' or '.join(FAMILIES)}")
    backbone, report = AutoModelForSeq2SeqLM.from_pretrained(
        folder, dtype=dtype, use_safetensors=True, output_loading_info=True, **FAMILIES[kind].overrides
    )
    if report["missing_keys"]:
        raise InputError(f"the backbone {name} lacks weights, such as {min(report['missing_keys'])}")
    return backbone


def make_trainable(backbone: Any, config: HierSummConfig) -> None:
    """Add LoRA or unfreeze the layers. The vocabulary's embeddings are never trained."""
    backbone.requires_grad_(False)
    stacks = [backbone.get_decoder(), *([backbone.get_encoder()] if config.tune_encoder else [])]
    tuned = {module for stack in stacks for module in stack.modules()}
    if config.lora_rank:
        from peft import LoraConfig, inject_adapter_in_model  # slow to import, and only these models need it

        names = [name for name, module in backbone.named_modules() if module in tuned and isinstance(module, nn.Linear)]
        inject_adapter_in_model(
            LoraConfig(r=config.lora_rank, lora_alpha=config.lora_rank, target_modules=names), backbone
        )
    else:
        for stack in stacks:
            stack.requires_grad_(True)
            stack.embed_tokens.requires_grad_(False)


def leave_out_of_checkpoints(module: nn.Module) -> None:
    """Keep the module's buffers, and the parameters that are frozen now, out of its state dict."""
    trained = {name for name, parameter in module.named_parameters() if parameter.requires_grad}
    borrowed = _Borrowed(module.state_dict().keys() - trained)
    module.register_state_dict_post_hook(borrowed)
    module.register_load_state_dict_pre_hook(borrowed.restore)


@dataclass(eq=False)
class _Borrowed:
    names: set[str]

    def __call__(self, module: nn.Module, weights: dict[str, Tensor], prefix: str, *unused: Any) -> None:
        for name in self.names:
            del weights[prefix + name]

    def restore(self, module: nn.Module, weights: dict[str, Tensor], prefix: str, *unused: Any) -> None:
        """Offer the module its own tensors, so that loading does not report them missing."""
        own = dict(module.named_parameters(remove_duplicate=False)) | dict(module.named_buffers())
        weights.update({prefix + name: own[name] for name in self.names})


def is_separator(ids: Tensor, config: HierSummConfig) -> Tensor:
    return ids.eq(config.sep_token_id or 0)


def known_ids(ids: Tensor, config: HierSummConfig) -> Tensor:
    """The separator is a token of ours. To the backbone it is the end token."""
    return ids.masked_fill(is_separator(ids, config), config.eos_token_id or 0)


class BorrowedEmbeddings(nn.Module):
    """The backbone's embeddings, narrowed for the word-level GRU."""

    def __init__(self, config: HierSummConfig, backbone: Any) -> None:
        super().__init__()
        self.config = config
        self.table = nn.Embedding(1, 1)
        self.table.weight = backbone.get_input_embeddings().weight.requires_grad_(False)
        self.narrow = nn.Linear(backbone.config.d_model, config.embedding_size)
        leave_out_of_checkpoints(self)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = known_ids(ids, self.config).unique(return_inverse=True)
        return self.narrow(standardized(self.table(distinct))).index_select(0, places)


def standardized(states: Tensor) -> Tensor:
    """Backbones differ in scale by orders of magnitude."""
    return nn.functional.layer_norm(states, states.shape[-1:])
