"""The training loop that the examples share."""

import time
from collections.abc import Callable, Iterable

import torch


def train(
    loss_of: Callable[[], torch.Tensor], weights: Iterable[torch.Tensor], steps: int
) -> tuple[list[float], float]:
    """Returns each step's loss, and the milliseconds that a step takes once the first, which may compile, is over."""
    optimiser = torch.optim.Adam(weights, lr=0.01)
    losses, start = [], 0.0
    for step in range(steps):
        optimiser.zero_grad()
        loss = loss_of()
        loss.backward()
        optimiser.step()
        losses.append(loss.detach())
        if step == 0:
            loss.item()  # waits for the GPU
            start = time.perf_counter()
    return torch.stack(losses).tolist(), (time.perf_counter() - start) / (steps - 1) * 1000
