"""An operator's kernel for autograd, which serves reverse mode, forward mode and torch.func.

torch.library.register_autograd has no forward mode, and drops tangents without a word. This kernel does as PyTorch's
own operators do: it records one level of differentiation, and passes the call on, so that outer levels record theirs.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.forward_ad import _set_fwd_grad_enabled

from .forms import Form, Options
from .torch_derivatives import DERIVATIVES, Saved

# It takes x, the other array, the options, and a function that computes the result.
Recorder = Callable[[Tensor, Tensor | None, tuple[Any, ...], Callable[[], Tensor]], Tensor]


def recorder(name: str, form: Form) -> Recorder | None:
    """None if the form has no derivative."""
    if form.function not in DERIVATIVES:
        return None
    derivative, operator = DERIVATIVES[form.function], getattr(torch.ops.sumscan, name).default

    def forward(
        ctx: Any, x: Tensor, other: Tensor | None, options: tuple[Any, ...], compute: Callable[[], Tensor]
    ) -> Any:
        out = compute()
        ctx.call = options, x.shape, x.dtype, out.dtype
        kept = derivative.keep(x, other, out)
        ctx.save_for_backward(*kept)
        ctx.save_for_forward(*kept)
        ctx.set_materialize_grads(False)  # zeros times an infinite operand would give NaN
        return out

    def saved_in(ctx: Any, tensors: tuple[Tensor, ...]) -> Saved:
        return Saved(form, operator, Options(*ctx.call[0]), ctx.call[1], tensors)

    def backward(ctx: Any, grad: Tensor | None) -> tuple[Tensor | None, ...]:
        gradients = (None, None) if grad is None else derivative.gradients(saved_in(ctx, ctx.saved_tensors), grad)
        return *gradients, None, None

    def jvp(ctx: Any, of_x: Tensor | None, of_other: Tensor | None, *_: None) -> Tensor:
        # Outer levels must see this too. This level must not, so the operands lose their tangents.
        with _set_fwd_grad_enabled(True):
            primals = tuple(torch._unpack_dual(kept, 0).primal for kept in ctx.saved_tensors)
            tangents = (None if tangent is None else tangent.to(ctx.call[2]) for tangent in (of_x, of_other))
            return derivative.tangent(saved_in(ctx, primals), *tangents).to(ctx.call[3])

    methods: dict[str, Any] = {"forward": forward, "backward": backward, "jvp": jvp}
    methods["_compiled_autograd_key"] = torch.autograd.Function._compiled_autograd_key
    # A torch.autograd.Function would go through torch.func's levels itself, which the dispatcher is doing already.
    function: Any = type(
        f"sumscan_{name}",
        (torch.autograd.function._SingleLevelFunction,),
        {key: staticmethod(method) for key, method in methods.items()},
    )
    record: Recorder = function.apply
    return record


def autograd_kernel(operator: Any, record: Recorder | None) -> Callable[..., Any]:
    def pass_on(keys: Any, *arguments: Any) -> Any:
        with torch._C._AutoDispatchBelowAutograd():
            return operator.redispatch(keys & torch._C._after_autograd_keyset, *arguments)

    def kernel(keys: Any, x: Tensor, other: Tensor | None, *rest: Any) -> Any:
        if record is None or not x.is_floating_point():
            return pass_on(keys, x, other, *rest)
        modes = torch.is_grad_enabled(), torch._C._is_fwd_grad_enabled()

        def compute() -> Any:
            # PyTorch switches both modes off in here, which would hide the call from the outer levels.
            with torch.set_grad_enabled(modes[0]), _set_fwd_grad_enabled(modes[1]):
                return pass_on(keys, x, other, *rest)

        with enable_single_level_autograd_function():
            return record(x, other, rest[:3], compute)

    return kernel
