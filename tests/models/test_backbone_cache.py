import torch
from transformers.cache_utils import DynamicLayer

from hier_summ.models.backbone_cache import SPARE_STEPS, RoomyLayer


@torch.no_grad()
def test_it_holds_what_the_stock_layer_does_through_growth_and_reordering():
    torch.manual_seed(0)
    ours, stock = RoomyLayer(), DynamicLayer()
    for step in range(2 * SPARE_STEPS + 9):
        keys, values = torch.randn(2, 3, 2, 1 + step % 2, 4)
        assert all(map(torch.equal, ours.update(keys, values), stock.update(keys, values)))
        if step % 7 == 0:
            order = torch.randint(3, (3,))
            ours.reorder_cache(order)
            stock.reorder_cache(order)
