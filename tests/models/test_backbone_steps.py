import pytest
import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import nn

from hier_summ.models.backbone_steps import for_steps


@pytest.mark.parametrize("rows", [1, 3, 4, 30, 70])
def test_the_copy_computes_the_same_and_leaves_the_original(rows):
    torch.manual_seed(0)
    decoder = nn.Sequential(nn.Linear(8, 12), nn.LayerNorm(12), nn.Linear(12, 8, bias=False))
    inject_adapter_in_model(LoraConfig(r=2, target_modules=["0"], init_lora_weights=False), decoder)
    decoder.config, states = None, torch.randn(rows, 1, 8)
    expected = decoder(states)
    torch.testing.assert_close(for_steps(decoder)(states), expected)
    assert torch.equal(decoder(states), expected)
