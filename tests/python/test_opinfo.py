"""Each function on the samples that the installed PyTorch tests its own operators with."""

import pytest
import sumscan
from python_program import needs_gpu_and

torch = pytest.importorskip("torch")
pytest.importorskip("expecttest", reason="PyTorch's samples need expecttest")
op_db = pytest.importorskip("torch.testing._internal.common_methods_invocations").op_db


def reduction(function):
    return lambda x, dim=None, keepdim=False, dtype=None: function(x, dim=dim, keepdim=keepdim, dtype=dtype)


def scan(function):
    return lambda x, dim, dtype=None: function(x, dim=dim, dtype=dtype)


def var(x, dim=None, unbiased=True, keepdim=False, correction=None):
    if isinstance(dim, bool):
        dim, unbiased = None, dim
    return sumscan.var(x, dim=dim, keepdim=keepdim, correction=unbiased if correction is None else correction)


def logsumexp(x, dim, keepdim=False):
    return sumscan.logsumexp(x, dim=dim, keepdim=keepdim, dtype=None if x.is_floating_point() else torch.float32)


# PyTorch's operator, and sumscan's function with its parameters.
CALLS = {
    "sum": reduction(sumscan.sum),
    "mean": reduction(sumscan.mean),
    "amin": reduction(sumscan.min),
    "amax": reduction(sumscan.max),
    "argmin": reduction(sumscan.argmin),
    "argmax": reduction(sumscan.argmax),
    "var": var,
    "logsumexp": logsumexp,
    "dot": sumscan.dot,
    "linalg.vecdot": lambda a, b, dim=-1: sumscan.dot(a, b, dim),
    "cumsum": scan(sumscan.cumsum),
    "cumprod": scan(sumscan.cumprod),
    "cummax": scan(sumscan.cummax),
    "logcumsumexp": scan(sumscan.logcumsumexp),
}
FLOATS = [torch.float64, torch.float32, torch.bfloat16, torch.float16]
INTEGERS = [torch.int64, torch.int32, torch.int16, torch.int8, torch.uint8, torch.bool]


def outputs_of(call, x, sample):
    """The result, and the gradient of its sum with some weights."""
    leaf = x.detach().requires_grad_(x.dtype == torch.float64)
    result = call(leaf, *sample.args, **sample.kwargs)
    result = result if torch.is_tensor(result) else result[0]
    if not result.requires_grad:
        return [result]
    weights = torch.arange(1, result.numel() + 1, device=x.device).reshape(result.shape).cos()
    return [result, *torch.autograd.grad((result * weights).sum(), leaf)]


def check(ours, theirs, sample):
    """PyTorch rounds half precision on the way, so for that it is asked in float64."""
    exact = sample.transform(lambda x: x.double() if torch.is_tensor(x) and x.dtype in FLOATS[2:] else x)
    results, expected = outputs_of(ours, sample.input, sample), outputs_of(theirs, exact.input, exact)
    for result, given in zip(results, expected[: len(results)], strict=True):
        # Its dot of integers wraps in their own dtype.
        got, wanted = (
            (result, given.to(result.dtype)) if result.is_floating_point() else (result.to(given.dtype), given)
        )
        tolerance = (
            {"rtol": 1e-5, "atol": 1e-4} if got.dtype == torch.float32 else {}
        )  # The orders of additions differ.
        torch.testing.assert_close(got, wanted, equal_nan=True, msg=lambda text: f"{sample}: {text}", **tolerance)
    assert len(results) == len(expected) or sample.input.dtype in FLOATS[2:]


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu_and("torch"))])
@pytest.mark.parametrize("name", CALLS)
def test_pytorchs_samples(name, device, monkeypatch, record_property):
    if device == "cpu":
        pytest.importorskip("emulated_launcher").install(monkeypatch)
    torch.manual_seed(0)
    count = 0
    for info in (info for info in op_db if info.name == name):
        for dtype in (dtype for dtype in FLOATS + INTEGERS if info.supports_dtype(dtype, device)):
            for sample in info.sample_inputs(device, dtype):
                check(CALLS[name], info.op, sample)
                count += 1
    record_property("samples", count)
    assert count > 0
