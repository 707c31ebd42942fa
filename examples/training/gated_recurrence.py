"""Trains a small gated recurrent model under torch.compile, with sumscan's functions and with PyTorch's own.

python gated_recurrence.py
"""

from types import SimpleNamespace
from typing import Any

import sumscan
import torch
from torch import Tensor
from training_loop import train

TOKENS = 16


def recurrence_by_doubling(a: Tensor, b: Tensor, axis: int) -> Tensor:
    """PyTorch has no such scan, and a loop over the steps would be far slower than this."""
    reach = 1
    while reach < b.shape[axis]:
        rest = b.shape[axis] - reach
        (first_a, later_a), (first_b, later_b) = (x.split([reach, rest], axis) for x in (a, b))
        b = torch.cat([first_b, later_a * b.narrow(axis, 0, rest) + later_b], axis)
        a = torch.cat([first_a, later_a * a.narrow(axis, 0, rest)], axis)
        reach *= 2
    return b


PLAIN = SimpleNamespace(
    linear_recurrence=recurrence_by_doubling,
    mean=torch.mean,
    var=lambda x, dim, keepdim: torch.var(x, dim, correction=0, keepdim=keepdim),
    logsumexp=torch.logsumexp,
)


class Model(torch.nn.Module):
    def __init__(self, functions: Any, width: int) -> None:  # noqa: ANN401
        super().__init__()
        self.functions = functions
        self.embed = torch.nn.Linear(TOKENS, 2 * width)
        self.predict = torch.nn.Linear(width, TOKENS)

    def forward(self, tokens: Tensor, wanted: Tensor) -> Tensor:
        """Both are one-hot, of shape batch × steps × TOKENS. Returns the loss."""
        use = self.functions
        gates, news = self.embed(tokens).chunk(2, -1)
        states = use.linear_recurrence(gates.sigmoid(), (-gates).sigmoid() * news, 1)
        centred = states - use.mean(states, dim=-1, keepdim=True)
        logits = self.predict(centred * (use.var(states, dim=-1, keepdim=True) + 1e-5).rsqrt())
        return use.mean(use.logsumexp(logits, -1) - (logits * wanted).sum(-1))


def main(device: str, batch: int, length: int, width: int, steps: int, backend: str = "inductor") -> list[list[float]]:
    """The task is to name the token before the present one. Returns each model's losses."""
    drawn = torch.randint(TOKENS, (batch, length), generator=torch.Generator().manual_seed(0))
    tokens = torch.nn.functional.one_hot(drawn).float().to(device)
    wanted, curves = tokens.roll(1, 1), []
    for name, functions in {"sumscan": sumscan, "PyTorch": PLAIN}.items():
        torch.manual_seed(0)
        model = torch.compile(Model(functions, width).to(device), fullgraph=True, backend=backend)
        losses, milliseconds = train(lambda model=model: model(tokens, wanted), model.parameters(), steps)
        print(f"{name}: loss {losses[0]:.4f} to {losses[-1]:.4f}, {milliseconds:.2f} ms a step")
        curves.append(losses)
    print(f"The losses differ by at most {max(abs(a - b) for a, b in zip(*curves, strict=True)):.1e}.")
    return curves


if __name__ == "__main__":
    main("cuda", batch=16, length=4096, width=256, steps=100)
