"""Trains a small graph network twice with sumscan, and twice in each of PyTorch's modes, and compares the bits.

python graph_network.py
"""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import sumscan
import torch
from torch import Tensor
from training_loop import train

os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")  # PyTorch's deterministic mode asks for this.

Aggregate = Callable[[Tensor], Tensor]  # gives each node the sum of its neighbours' rows


class Graph(NamedTuple):
    features: Tensor
    labels: Tensor
    sources: Tensor
    targets: Tensor


def make_graph(nodes: int, edges: int, width: int, device: str) -> Graph:
    """Edges join nodes of one class, and a few nodes have very many."""
    random = torch.Generator().manual_seed(0)
    labels = torch.arange(nodes) % 4
    targets = (torch.rand(edges, generator=random) ** 3 * nodes).long()
    sources = torch.randint(nodes // 4, (edges,), generator=random) * 4 + labels[targets]
    features = torch.randn(4, width, generator=random)[labels] + 8 * torch.randn(nodes, width, generator=random)
    return Graph(*(part.to(device) for part in (features, labels, sources, targets)))


def with_sumscan(graph: Graph) -> Aggregate:
    nodes = len(graph.features)
    by_target, by_source = (sumscan.prepare_index(ends, nodes) for ends in (graph.targets, graph.sources))

    # The gradient of PyTorch's own gather is a sum by index too, which it makes with atomics.
    class Gather(torch.autograd.Function):
        @staticmethod
        def forward(_ctx: Any, rows: Tensor) -> Tensor:  # noqa: ANN401
            return rows.index_select(0, graph.sources)

        @staticmethod
        def backward(_ctx: Any, grad: Tensor) -> Tensor:  # noqa: ANN401
            return sumscan.index_sum(grad, by_source, nodes)

    return lambda rows: sumscan.index_sum(Gather.apply(rows), by_target, nodes)


def with_pytorch(graph: Graph) -> Aggregate:
    return lambda rows: torch.zeros_like(rows).index_add_(0, graph.targets, rows.index_select(0, graph.sources))


def train_network(graph: Graph, aggregate: Aggregate, steps: int) -> tuple[Tensor, list[float], float]:
    """Returns the last weights, the losses, and the milliseconds of a step."""
    torch.manual_seed(0)
    width, device = graph.features.shape[1], graph.features.device
    layers = torch.nn.ModuleList(torch.nn.Linear(width, size, device=device) for size in (width, width, 4))
    degrees = 1 + torch.bincount(graph.targets, minlength=len(graph.features))[:, None]
    wanted = torch.nn.functional.one_hot(graph.labels).float()

    def loss_of() -> Tensor:
        rows = graph.features
        for layer in layers[:-1]:
            rows = layer((rows + aggregate(rows)) / degrees).relu()
        return -(layers[-1](rows).log_softmax(1) * wanted).sum(1).mean()

    losses, milliseconds = train(loss_of, layers.parameters(), steps)
    return torch.nn.utils.parameters_to_vector(layers.parameters()), losses, milliseconds


def main(graph: Graph, steps: int) -> None:
    ways = {
        "sumscan": (with_sumscan, False),
        "PyTorch": (with_pytorch, False),
        "PyTorch, deterministic": (with_pytorch, True),
    }
    for name, (make, deterministic) in ways.items():
        torch.use_deterministic_algorithms(deterministic)
        (first, _, _), (second, losses, milliseconds) = (train_network(graph, make(graph), steps) for _ in range(2))
        bits = "the same bits" if torch.equal(first, second) else "other bits"
        print(f"{name}: loss {losses[0]:.4f} to {losses[-1]:.4f}, {milliseconds:.2f} ms a step, {bits} the second time")
    torch.use_deterministic_algorithms(False)


if __name__ == "__main__":
    main(make_graph(100_000, 2_000_000, 64, "cuda"), 50)
