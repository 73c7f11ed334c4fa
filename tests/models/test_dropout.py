import pytest
import torch

from finnum.models.dropout import Dropout, replace_dropout


@pytest.mark.parametrize("rate", [0.0, 0.1, 0.5, 0.9])
def test_drops_its_share_everywhere_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    ones = torch.ones(40_001, 3, requires_grad=True)
    output = Dropout(rate)(ones)
    for index in range(4):  # Each quarter of a random number.
        dropped = (output.flatten()[index::4] == 0).float().mean()
        assert dropped.item() == pytest.approx(rate, abs=0.01)
    assert output.mean().item() == pytest.approx(1, abs=0.03)
    output.sum().backward()
    assert torch.equal(ones.grad, output)


def test_replaced_layers_stay_off_outside_training():
    network = torch.nn.Sequential(torch.nn.Dropout(0.1)).eval()
    (layer,) = replace_dropout(network)
    layer.p = 0.5
    assert network(torch.ones(100)).all()
    assert set(network.train()(torch.ones(100)).tolist()) == {0, 2}
