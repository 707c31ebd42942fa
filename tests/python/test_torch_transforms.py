"""Every mode of differentiation, vmap, torch.compile and torch.export, against PyTorch's own operators.

Each test runs the kernels both on a GPU and on the emulator.
"""

import gc
import os
import subprocess
import sys
import weakref
from functools import partial
from itertools import accumulate, pairwise, product
from pathlib import Path
from types import SimpleNamespace

import pytest
import sumscan
from python_program import needs_gpu_and

torch = pytest.importorskip("torch")
func, forward_ad, functional = torch.func, torch.autograd.forward_ad, torch.autograd.functional
assert_close = torch.testing.assert_close


@pytest.fixture(autouse=True, params=["cpu", pytest.param("cuda", marks=needs_gpu_and("torch"))])
def device(request, monkeypatch):
    if request.param == "cpu":
        pytest.importorskip("emulated_launcher").install(monkeypatch)
    torch.manual_seed(0)
    yield request.param
    torch.compiler.reset()


def plain_cumsum(x, axis=None, exclusive=False, reverse=False):
    x, axis = (x.reshape(-1), 0) if axis is None else (x, axis)
    sums = x.flip(axis).cumsum(axis).flip(axis) if reverse else x.cumsum(axis)
    return sums - x if exclusive else sums


def plain_segment_cumsum(x, offsets, **ways):
    bounds = offsets.tolist()
    parts = (plain_cumsum(x[start:end], 0, **ways) for start, end in pairwise(bounds))
    return torch.cat([x.new_zeros(bounds[0]), *parts, x.new_zeros(len(x) - bounds[-1])])


def plain_recurrence(a, b, axis=-1, reverse=False, initial=None):
    a, b = torch.broadcast_tensors(a, b)
    if axis is None or a.ndim == 0:
        return plain_recurrence(a.reshape(-1), b.reshape(-1), 0, reverse).reshape(-1 if axis is None else ())
    order = slice(None, None, -1 if reverse else 1)
    steps = [] if initial is None else [initial]
    for gate, term in zip(a.unbind(axis)[order], b.unbind(axis)[order], strict=True):
        steps.append(gate * steps[-1] + term if steps else term)
    return torch.stack(steps[initial is not None :][order], axis)


def plain_index_sum(x, index, size):
    return torch.stack(
        [sum((row for row, part in zip(x, index, strict=True) if part == p), 0 * x[0]) for p in range(size)]
    )


def plain_scan(combine):
    """PyTorch's own have no forward mode, or no second derivative."""

    def scan(x, axis=None):
        x, axis = (x.reshape(-1), 0) if axis is None else (x, axis)
        return torch.stack(list(accumulate(x.unbind(axis), combine)), axis)

    return scan


class Bounds(list):
    """Offsets that the plain functions can read under any transform."""

    def tolist(self):
        return self


PLAIN = SimpleNamespace(
    sum=lambda x, axis=None, exact=False, keepdims=False: x.sum(axis, keepdims),
    mean=lambda x, axis=None: x.mean(axis),
    var=lambda x, axis=None, correction=0: x.var(axis, correction=correction),
    logsumexp=lambda x, axis=None: x.exp().sum(axis).log(),
    cumprod=plain_scan(torch.mul),
    cummax=plain_scan(torch.maximum),
    logcumsumexp=lambda x, axis=None: plain_cumsum(x.exp(), axis).log(),
    index_sum=plain_index_sum,
    prepare_index=lambda index, size: index,
    dot=lambda a, b, axis=None: (a * b).sum(axis),
    min=lambda x, axis=(): x.amin(axis),
    max=lambda x, axis=(): x.amax(axis),
    cumsum=plain_cumsum,
    segment_sum=lambda x, offsets: torch.stack([x[start:end].sum(0) for start, end in pairwise(offsets.tolist())]),
    segment_cumsum=plain_segment_cumsum,
    linear_recurrence=plain_recurrence,
)
WINDOW = Bounds([1, 1, 3, 3, 5])  # of 6 elements
CALLS = {
    "sum": lambda ss, a, b, offsets: ss.sum(a),
    "sum of columns": lambda ss, a, b, offsets: ss.sum(a, -2),
    "exact sum": lambda ss, a, b, offsets: ss.sum(a, 0, exact=True),
    "scalar sum": lambda ss, a, b, offsets: ss.sum(a[0, 0], 0),
    "dot": lambda ss, a, b, offsets: ss.dot(a, b, 1),
    "dot with itself": lambda ss, a, b, offsets: ss.dot(a, a),
    "min": lambda ss, a, b, offsets: ss.min(a),
    "max of rows": lambda ss, a, b, offsets: ss.max(a, -1),
    "cumsum": lambda ss, a, b, offsets: ss.cumsum(a, 1),
    "flattened cumsum": lambda ss, a, b, offsets: ss.cumsum(a.T, None, exclusive=True),
    "reverse cumsum": lambda ss, a, b, offsets: ss.cumsum(a, 0, exclusive=True, reverse=True),
    "segment sum": lambda ss, a, b, offsets: ss.segment_sum(a.reshape(-1), offsets),
    "segment cumsum": lambda ss, a, b, offsets: ss.segment_cumsum(a.reshape(-1), offsets, exclusive=True),
    "reverse segment cumsum": lambda ss, a, b, offsets: ss.segment_cumsum(a.reshape(-1), offsets, reverse=True),
    "recurrence": lambda ss, a, b, offsets: ss.linear_recurrence(a, b),
    "reverse recurrence": lambda ss, a, b, offsets: ss.linear_recurrence(a, b, 0, reverse=True),
    "flattened recurrence": lambda ss, a, b, offsets: ss.linear_recurrence(a, b, None),
    "scalar recurrence": lambda ss, a, b, offsets: ss.linear_recurrence(a[0, 0], b[0, 0]),
    "recurrence from a state": lambda ss, a, b, offsets: ss.linear_recurrence(a[0], b, 1, True, initial=a[:, 1]),
    "sum of two axes": lambda ss, a, b, offsets: ss.sum(torch.stack([a, b]), (0, 2), keepdims=True),
    "mean": lambda ss, a, b, offsets: ss.mean(a, 1),
    "var": lambda ss, a, b, offsets: ss.var(a, -1, correction=1),
    "logsumexp": lambda ss, a, b, offsets: ss.logsumexp(a, 0),
    "cumprod": lambda ss, a, b, offsets: ss.cumprod(a, 1),
    "cummax": lambda ss, a, b, offsets: ss.cummax(a),
    "logcumsumexp": lambda ss, a, b, offsets: ss.logcumsumexp(a, -1),
    "segment sum of rows": lambda ss, a, b, offsets: ss.segment_sum(torch.stack([a, b], 2).reshape(-1, 2), offsets),
    "index sum": lambda ss, a, b, offsets: ss.index_sum(a.reshape(-1)[:5], offsets, 6),
    "index sum of rows": lambda ss, a, b, offsets: ss.index_sum(
        torch.cat([a, b, a])[:5], ss.prepare_index(offsets, 6), 6
    ),
}


def both(call, device):
    """sumscan's and the plain one, as functions of a and b stacked. Neither is linear, so no order has only zeros."""
    offsets = torch.tensor(WINDOW, device=device, dtype=torch.int32)
    return (
        lambda x: call(sumscan, x[0].sin(), x[1].exp(), offsets).sin(),
        lambda x: call(PLAIN, x[0].sin(), x[1].exp(), WINDOW).sin(),
    )


def every_call(ss, a, b, offsets):
    return torch.cat([call(ss, a, b, offsets).reshape(-1) for call in CALLS.values()])


def operands(device, *batch):
    return torch.rand(*batch, 2, 2, 3, device=device, dtype=torch.float64)


def total(f):
    return lambda x: f(x).sum()


def along(f):
    return lambda x: func.jvp(f, (x,), (x.cos(),))[1]


def with_duals(f, x):
    with forward_ad.dual_level():
        return tuple(forward_ad.unpack_dual(f(forward_ad.make_dual(x, x.cos()))))


def backward(f, x, create_graph=False):
    x = x if x.requires_grad else x.clone().requires_grad_()
    return torch.autograd.grad(f(x).sum(), x, create_graph=create_graph)[0]


def unseen(f):
    return lambda x: torch.no_grad()(f)(x) * x.sum()


MODES = {
    "backward": backward,
    "jvp": lambda f, x: along(f)(x),
    "duals": with_duals,
    "grad": lambda f, x: func.grad(total(f))(x),
    "vjp": lambda f, x: func.vjp(f, x)[1](f(x)),
    "jacfwd": lambda f, x: func.jacfwd(f)(x),
    "jacrev": lambda f, x: func.jacrev(f)(x),
    "hessian": lambda f, x: func.hessian(total(f))(x),
    "jacfwd twice": lambda f, x: func.jacfwd(func.jacfwd(f))(x),
    "jacrev twice": lambda f, x: func.jacrev(func.jacrev(f))(x),
    "jacrev of jacfwd": lambda f, x: func.jacrev(func.jacfwd(f))(x),
    "jvp thrice": lambda f, x: along(along(along(f)))(x),
    "jvp of grad of jvp": lambda f, x: along(func.grad(total(along(f))))(x),
    "backward of jvp": lambda f, x: backward(along(f), x),
    "backward of grad": lambda f, x: backward(func.grad(total(f)), x),
    "backward of duals": lambda f, x: backward(lambda x: with_duals(f, x)[1], x),
    "duals of backward": lambda f, x: with_duals(partial(backward, f), x.clone().requires_grad_()),
    "grad under no_grad": lambda f, x: torch.no_grad()(func.grad(total(f)))(x),
    "no_grad under grad": lambda f, x: func.grad(total(func.grad(total(unseen(f)))))(x),
    "no_grad under jvp": lambda f, x: along(unseen(f))(x),
    "vmap of grad": lambda f, x: func.vmap(func.grad(total(f)), 2)(torch.stack([x, x * 2], 2)),
    "grad of vmap": lambda f, x: func.grad(total(func.vmap(f)))(torch.stack([x, x * 2])),
    "jvp of vmap": lambda f, x: along(func.vmap(f))(torch.stack([x, x * 2])),
    "linearize": lambda f, x: func.linearize(f, x)[1](x.cos()),
    "functionalize": lambda f, x: func.functionalize(f)(x),
    "grad of functionalize": lambda f, x: func.grad(total(func.functionalize(f)))(x),
    "functionalize of jvp": lambda f, x: func.functionalize(along(f))(x),
    "checkpoint": lambda f, x: backward(partial(torch.utils.checkpoint.checkpoint, f, use_reentrant=False), x),
    "functional.jvp": lambda f, x: functional.jvp(f, x, x.cos()),
    "functional.hvp": lambda f, x: functional.hvp(total(f), x, x.cos()),
    "functional.jacobian": lambda f, x: functional.jacobian(f, x, vectorize=True),
    "functional.jacobian forwards": lambda f, x: functional.jacobian(f, x, vectorize=True, strategy="forward-mode"),
    "functional.hessian": lambda f, x: functional.hessian(
        total(f), x, vectorize=True, outer_jacobian_strategy="forward-mode"
    ),
}


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_of_differentiation(device, mode):
    x = operands(device)
    for name, call in CALLS.items():
        got, expected = (MODES[mode](f, x) for f in both(call, device))
        assert_close(got, expected, msg=lambda text, name=name: f"{name}: {text}")


def test_the_tangent_of_a_running_sum(device):
    x = torch.tensor([1.0, 2, 3], device=device)
    assert func.jvp(sumscan.cumsum, (x,), (torch.ones_like(x),))[1].tolist() == [1, 2, 3]


@pytest.mark.parametrize("name", CALLS)
def test_against_finite_differences(device, name):
    inputs = [x.clone().requires_grad_() for x in operands(device)]
    f = partial(CALLS[name], sumscan, offsets=torch.tensor(WINDOW, device=device))
    checks = {"fast_mode": True, "check_batched_grad": True, "nondet_tol": 1e-12}
    assert torch.autograd.gradcheck(f, inputs, check_forward_ad=True, check_batched_forward_grad=True, **checks)
    assert torch.autograd.gradgradcheck(f, inputs, check_fwd_over_rev=True, **checks)


@pytest.mark.parametrize("name", ["dot", "linear_recurrence"])
def test_an_operator_called_directly_with_one_tangent(device, name):
    a, b = operands(device)
    operator, plain = getattr(torch.ops.sumscan, name), getattr(PLAIN, name)
    for mode in (MODES["duals"], MODES["hessian"]):
        assert_close(mode(lambda x: operator(x, b, 1), a), mode(lambda x: plain(x, b, 1), a))
        assert_close(mode(lambda x: operator(a, x, 1), b), mode(lambda x: plain(a, x, 1), b))


def test_a_tangent_of_the_second_operand_alone_is_seen(device):
    a, b = operands(device)
    assert_close(with_duals(partial(sumscan.dot, a), b), with_duals(partial(PLAIN.dot, a), b))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_has_the_derivatives_of_float32(device, dtype):
    x, offsets = operands(device).to(dtype), torch.tensor(WINDOW, device=device)
    for call, jacobian in product(CALLS.values(), (func.jacfwd, func.jacrev)):
        got = jacobian(lambda x, call=call: call(sumscan, *x, offsets))(x)
        assert got.dtype == (dtype if jacobian is func.jacrev else call(sumscan, *x, offsets).dtype)
        expected = jacobian(lambda x, call=call: call(PLAIN, *x, WINDOW))(x.float())
        assert_close(got, expected.to(got.dtype))


def test_tied_extremes_share_the_derivative_and_a_nan_takes_it(device):
    x = torch.tensor([[3, 1, 3, 1], [0, torch.nan, 5, -torch.inf]], device=device)
    for f, first in ((sumscan.max, [0.5, 0, 0.5, 0]), (sumscan.min, [0, 0.5, 0, 0.5])):
        for jacobian in (func.jacfwd, func.jacrev):
            assert jacobian(partial(f, axis=1))(x).sum(0).tolist() == [first, [0, 1, 0, 0]]
    many = torch.ones(2**17, device=device, dtype=torch.float16)
    assert func.grad(sumscan.max)(many).unique().tolist() == [2**-17]


def test_a_zero_a_mask_and_a_tie_have_the_derivatives_that_pytorch_gives(device):
    cases = {
        "cumprod": ([2, 0, 3, 0, 5], lambda x: x.cumprod(0)),
        "cummax": ([1, 3, 3, 2, 4], lambda x: x.cummax(0).values),
        "logsumexp": ([-torch.inf, 1000, 999, -torch.inf], lambda x: x.logsumexp(0)),
        "logcumsumexp": ([-900, -torch.inf, 1000, 999], lambda x: x.logcumsumexp(0)),
        "var": ([1e4, 1e4 + 1, 1e4 + 3], lambda x: x.var(correction=0)),
    }
    for (name, (values, plain)), jacobian in product(cases.items(), (func.jacfwd, func.jacrev)):
        x = torch.tensor(values, dtype=torch.float32, device=device)
        tolerance = 1e-4 if name.startswith("log") else 1e-6  # an output near 1000 is rounded by that much
        got, expected = jacobian(partial(getattr(sumscan, name), axis=0))(x), func.jacrev(plain)(x.double())
        assert_close(got, expected.float(), rtol=tolerance, atol=0)
    masked = torch.full((3,), -torch.inf, device=device)
    for f in (sumscan.logsumexp, sumscan.logcumsumexp):
        assert backward(f, masked).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("dtype", "result"), [(torch.float32, None), (torch.bfloat16, None), (torch.float16, torch.float16)]
)
@pytest.mark.parametrize(("shape", "axis"), [((3, 9000), 1), ((2, 70, 5), 1), ((4, 3), None), ((0, 3), 1)])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_recurrences_backward_pass_is_one_kernel(device, dtype, result, shape, axis, reverse):
    a, b = (torch.rand(shape, device=device).to(dtype).requires_grad_() for _ in range(2))
    out = sumscan.linear_recurrence(a, b, axis, reverse, dtype=result)
    assert {saved.data_ptr() for saved in out.grad_fn.saved_tensors} == {a.data_ptr(), out.data_ptr()}
    grad = torch.rand_like(out)
    in_steps = torch.autograd.grad(out, (a, b), grad, create_graph=True)

    class Calls(torch.utils._python_dispatch.TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            calls.extend([] if operator.is_view else [operator.namespace])
            return operator(*args, **(kwargs or {}))

    calls = []
    with Calls():
        at_once = torch.autograd.grad(out, (a, b), grad)
    assert calls == ["sumscan"]
    assert_close(at_once, in_steps)


def test_an_index_is_a_constant(device):
    x = torch.tensor([1.0, 5, 2], device=device)
    for jacobian in (func.jacfwd, func.jacrev):
        assert jacobian(lambda x: x[0] * sumscan.argmax(x))(x).tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("offsets", "gradient"), [([0, 2, 4], [1, 1, 1, 1, 0]), ([1, 3, 5], [0, 1, 1, 1, 1]), ([2], [0] * 5)]
)
def test_elements_outside_the_offsets_have_no_gradient(device, offsets, gradient):
    x = torch.tensor([1.0, 2, 4, 8, 16], device=device)
    f = partial(sumscan.segment_sum, offsets=torch.tensor(offsets, device=device))
    assert backward(f, x).tolist() == gradient


@pytest.mark.parametrize("reverse", [False, True])
def test_a_recurrences_derivatives_are_finite_where_a_loops_are(device, reverse):
    a = torch.tensor([torch.inf] + [1.0] * 99 + [0] + [2] * 1999, device=device)
    b = (torch.arange(len(a), device=device) == 0).float()

    def f(a, b):
        return sumscan.linear_recurrence(a.flip(0), b.flip(0), 0, True).flip(0) if reverse else recurrence(a, b)

    recurrence = sumscan.linear_recurrence
    assert func.jvp(f, (a, b), (b, b))[1].tolist() == [1] * 100 + [0] * 2000
    of_a, of_b = func.grad(lambda a, b: f(a, b)[99], (0, 1))(a, b)
    assert (of_a.tolist(), of_b.tolist()) == ([0] + [1] * 99 + [0] * 2000, [1] * 100 + [0] * 2000)


def test_a_result_is_freed_without_the_garbage_collector(device):
    a, b = operands(device).requires_grad_()
    sumscan.linear_recurrence(a, b)  # the first call imports modules
    gc.disable()
    try:
        result = weakref.ref(sumscan.linear_recurrence(a, b))()
    finally:
        gc.enable()
    assert result is None


@pytest.mark.parametrize("dims", [(0, 0), (2, None), (None, 1), (1, 2)])
def test_vmap_over_any_operand_and_dimension(device, dims):
    batch, offsets = operands(device, 4).unbind(1), torch.tensor(WINDOW, device=device)

    def f(a, b):
        return every_call(sumscan, a, b, offsets), sumscan.argmax(a), sumscan.argmin(b, 0), sumscan.sum(a > 0.5, 1)

    inputs = [x[0] if dim is None else x.movedim(0, dim) for x, dim in zip(batch, dims, strict=True)]
    each = [f(*(x[0 if dim is None else i] for x, dim in zip(batch, dims, strict=True))) for i in range(4)]
    assert_close(func.vmap(f, dims)(*inputs), tuple(map(torch.stack, zip(*each, strict=True))))


@pytest.mark.parametrize("name", ["segment_sum", "segment_cumsum"])
def test_vmap_over_offsets(device, name):
    ours, plain = getattr(sumscan, name), getattr(PLAIN, name)
    xs = torch.rand(2, 5, device=device)
    offsets = torch.tensor([[0, 2, 5], [1, 1, 3], [5, 5, 5], [0, 0, 0]], device=device, dtype=torch.int32)
    expected = torch.stack([torch.stack([plain(x, some) for some in offsets]) for x in xs])
    assert_close(func.vmap(func.vmap(ours, (None, 1)), (0, None))(xs, offsets.T), expected)
    assert_close(func.vmap(ours)(xs, offsets[:2]), expected[[0, 1], [0, 1]])
    assert func.vmap(ours)(xs[:0], offsets[:0]).shape == (0, expected.shape[-1])
    gradients = func.vmap(func.grad(lambda x, some: ours(x, some).square().sum()), (None, 0))(xs[0], offsets)
    assert_close(gradients, torch.stack([backward(lambda x, s=s: plain(x, s).square(), xs[0]) for s in offsets]))


@pytest.mark.parametrize(("bad", "place"), [([0, 2, 6], 2), ([-1, 2, 4], 0), ([0, 3, 2], 2)])
def test_vmap_does_not_hide_invalid_offsets(device, bad, place):
    xs, offsets = torch.rand(3, 5, device=device), torch.tensor([[1, 2, 3], bad, [2, 3, 4]], device=device)
    with pytest.raises(ValueError, match=rf"offsets\[{3 + place}\]"):
        sumscan.sum(func.vmap(sumscan.segment_sum)(xs, offsets).cpu().to(device))


def test_vmap_over_an_index_and_over_states(device):
    x, index = torch.rand(4, 2, device=device), torch.tensor([[0, 2, 2, 1], [1, 1, 1, 1]], device=device)
    expected = torch.stack([plain_index_sum(x, one.tolist(), 3) for one in index])
    assert_close(func.vmap(lambda one: sumscan.index_sum(x, one, 3))(index), expected)
    assert_close(func.vmap(lambda one: sumscan.index_sum(x, sumscan.prepare_index(one, 3), 3))(index), expected)
    assert_close(func.vmap(lambda row: sumscan.exact_result(sumscan.exact_state(row), x.dtype))(x), x.sum(1))
    with pytest.raises(IndexError, match=r"index\[1\]"):
        sumscan.sum(func.vmap(lambda one: sumscan.index_sum(x, one, 2))(index).cpu().to(device))


def test_vmap_names_a_bad_axis_as_the_caller_sees_it(device):
    with pytest.raises(IndexError, match=r"axis -2 is out of range for the shape \(3,\)"):
        func.vmap(partial(sumscan.sum, axis=-2))(torch.ones(2, 3, device=device))


def test_the_operators_keep_pytorchs_rules(device):
    a, b = operands(device)
    offsets = torch.tensor([1, 1, 2], device=device)
    cases = {"cumsum": (a.T, None, 0), "linear_recurrence": (a, b, -1), "segment_sum": (a[0], offsets, None)}
    cases |= {"var": (a, None, 1, None, 1.0), "index_sum": (a.T, offsets, None, None, 4), "cumprod": (a, None, 0)}
    for name, arguments in (cases | {"max": (a, None, 1)}).items():
        leaves = [x.detach().requires_grad_(x.is_floating_point()) if torch.is_tensor(x) else x for x in arguments]
        assert set(torch.library.opcheck(getattr(torch.ops.sumscan, name), leaves).values()) == {"SUCCESS"}


def test_one_compiled_graph_serves_every_width_with_gradients(device):
    compiled = torch.compile(partial(every_call, sumscan), fullgraph=True, dynamic=True, backend="aot_eager")
    for width in (7, 30):
        a, b = (torch.rand(3, width, device=device, dtype=torch.float64, requires_grad=True) for _ in range(2))
        with torch._dynamo.config.patch(error_on_recompile=True):
            got, expected = compiled(a, b, torch.tensor(WINDOW, device=device)), every_call(PLAIN, a, b, WINDOW)
        assert_close(got, expected)
        assert_close(*(torch.autograd.grad(out.square().sum(), (a, b)) for out in (got, expected)))


@pytest.mark.parametrize(
    ("mode", "backend"),
    [("duals", "eager"), *product(["duals", "grad", "jacfwd", "jvp of grad of jvp"], ["aot_eager"])],
)
def test_differentiation_inside_a_compiled_function(device, mode, backend):
    def one_of_each(ss, a, b, offsets):
        x = ss.linear_recurrence(a, ss.cumsum(b, 0)).reshape(-1)
        return ss.segment_sum(ss.segment_cumsum(x, offsets), offsets) * ss.max(a) + ss.dot(a, b)

    ours, plain = both(one_of_each, device)
    x = operands(device)
    assert_close(torch.compile(partial(MODES[mode], ours), fullgraph=True, backend=backend)(x), MODES[mode](plain, x))


def test_compiled_autograd(device):
    ours, plain = both(lambda ss, a, b, offsets: ss.segment_sum(ss.linear_recurrence(a, b, None), offsets), device)
    x = operands(device).requires_grad_()
    with torch._dynamo.compiled_autograd._enable(torch.compile(backend="aot_eager")):
        ours(x).sum().backward()
    assert_close(x.grad, backward(plain, x))


@pytest.mark.parametrize("scan", [sumscan.cumsum, lambda x, axis: torch.ops.sumscan.cumsum(x, None, axis)])
def test_a_compiled_function_refuses_tangents_that_it_cannot_see(device, scan):
    x = operands(device)
    compiled = torch.compile(lambda x: scan(x * x, 0) * 2, backend="aot_eager")
    assert_close(compiled(x), (x * x).cumsum(0) * 2)
    with pytest.raises(RuntimeError, match="made outside the compiled function"):
        with_duals(compiled, x)
    assert_close(along(compiled)(x), (x * x.cos()).cumsum(0) * 4)


class Model(torch.nn.Module):
    def forward(self, a, b, offsets):
        return every_call(sumscan, a, b, offsets)


@pytest.mark.parametrize("strict", [False, True])
def test_a_saved_program_has_every_derivative(device, strict, tmp_path):
    x, offsets = operands(device), torch.tensor(WINDOW, device=device)
    program = torch.export.export(Model(), (x[0].clone(), x[1].clone(), offsets), strict=strict)
    torch.export.save(program, tmp_path / "model.pt2")
    loaded = torch.export.load(tmp_path / "model.pt2").module()
    ours, plain = both(lambda ss, *inputs: loaded(*inputs) if ss is sumscan else every_call(ss, *inputs), device)
    for mode in ("backward", "duals", "hessian", "jvp of vmap"):
        assert_close(MODES[mode](ours, x), MODES[mode](plain, x))


@pytest.mark.parametrize("imports", ["sumscan, torch", "torch, sumscan"])
def test_importing_the_package_is_enough_to_load_a_program(device, imports, tmp_path):
    class Scan(torch.nn.Module):
        def forward(self, x):
            return sumscan.cumsum(x, 0)

    x, length = torch.ones(5, device=device), {0: torch.export.Dim.DYNAMIC}
    torch.export.save(torch.export.export(Scan(), (x,), dynamic_shapes=[length]), tmp_path / "scan.pt2")
    script = f"""if True:
        import importlib.util
        import {imports.replace(",", "; importlib.util.find_spec('torch'); import")}
        program = torch.export.load("scan.pt2").module()
        if "{device}" == "cpu":
            import emulated_launcher, pytest
            emulated_launcher.install(pytest.MonkeyPatch())
        print(program(torch.ones(3, device="{device}")).tolist())"""
    path = os.pathsep.join([*map(str, Path(__file__).parents[:2]), os.environ.get("PYTHONPATH", "")])
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}
    )
    assert printed == b"[1.0, 2.0, 3.0]\n"
