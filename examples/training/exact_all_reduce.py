"""A sum whose bits do not depend on how many GPUs share the data.

    torchrun --standalone --nproc-per-node=gpu exact_all_reduce.py

It has run over Gloo, with the kernels on the emulator. NCCL on several GPUs has not been run.
"""

import os

import sumscan
import torch
import torch.distributed as dist


def exact_all_reduce(shard: torch.Tensor) -> torch.Tensor:
    state = sumscan.exact_state(shard)
    dist.all_reduce(state)  # Integers add up in any order.
    return sumscan.exact_result(state, torch.float32)


def main(backend: str, device: str, n: int) -> None:
    dist.init_process_group(backend)
    random = torch.Generator().manual_seed(0)
    whole = torch.randn(n, generator=random) * 2.0 ** torch.randint(-20, 20, (n,), generator=random)
    shard = whole.tensor_split(dist.get_world_size())[dist.get_rank()].to(device)

    exact, usual = exact_all_reduce(shard), shard.sum()
    dist.all_reduce(usual)
    if dist.get_rank() == 0:
        print(f"{dist.get_world_size()} processes: exact {exact.item().hex()}, usual {usual.item().hex()}")
    dist.destroy_process_group()


if __name__ == "__main__":
    torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    main("nccl", "cuda", 2**24)
