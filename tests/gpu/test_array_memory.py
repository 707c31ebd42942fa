"""Who owns the package's workspaces and hidden copies, among streams, threads and graphs.

The calls are exact sums, whose blocks never wait for each other. So a shared workspace gives a wrong sum, and no hang.
"""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.util import find_spec

import pytest
import sumscan

pytestmark = pytest.mark.usefixtures("gpu")

N = 2**20
MEBIBYTE = 2**20
NAP = 'extern "C" __global__ void nap() { for (int i = 0; i < 400; ++i) __nanosleep(1000000); }'


def total(x):
    return sumscan.sum(x, exact=True)


@pytest.fixture
def cupy():
    module = pytest.importorskip("cupy")
    total(module.ones(2 * N, "f4")[::2]).get()  # CUDA may wait while it loads a kernel
    return module


def in_a_new_stream(cupy, work):
    with cupy.cuda.Stream(non_blocking=True):
        return work()


def in_a_new_thread(cupy, work):
    def run():
        with cupy.cuda.Stream.ptds:
            results.append(work())

    results = []
    thread = threading.Thread(target=run)
    thread.start()
    thread.join()
    return results[0]


def run_script(script, folder, *frameworks):
    for name in frameworks:
        if find_spec(name) is None:
            pytest.skip(f"needs {name}")
    return subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True, timeout=60).split()


@pytest.mark.parametrize("briefly", [in_a_new_stream, in_a_new_thread])
@pytest.mark.parametrize("view", [slice(N), slice(None, None, 2)], ids=["in place", "copied"])
def test_streams_that_end_while_they_run_share_nothing(cupy, briefly, view):
    inputs = [cupy.full(2 * N, i, "f4")[view] for i in range(24)]
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as napping:
        cupy.RawKernel(NAP, "nap")((1,), (1,), ())
        gate = napping.record()

    def behind_the_gate(x):
        cupy.cuda.get_current_stream().wait_event(gate)
        return [total(x) for _ in range(5)]

    results = [briefly(cupy, lambda x=x: behind_the_gate(x)) for x in inputs]
    cupy.cuda.Device().synchronize()
    assert [[float(one) for one in some] for some in results] == [[i * N] * 5 for i in range(24)]


@pytest.mark.parametrize("briefly", [in_a_new_stream, in_a_new_thread])
def test_short_lived_streams_leak_nothing(cupy, briefly):
    x, pool = cupy.ones(2 * N, "f4")[::2], cupy.get_default_memory_pool()

    def free_after(streams):
        cupy.cuda.Device().synchronize()
        for _ in range(streams):
            assert briefly(cupy, lambda: float(total(x))) == N
        cupy.cuda.Device().synchronize()
        total(x).get()
        pool.free_all_blocks()
        return cupy.cuda.runtime.memGetInfo()[0]

    assert free_after(20) - free_after(200) < 16 * MEBIBYTE


def test_threads_can_share_a_stream(cupy):
    inputs, stream = [cupy.full(2 * N, i, "f4")[::2] for i in range(4)], cupy.cuda.Stream()

    def work(x):
        with stream:
            return {float(one) for one in [total(x) for _ in range(200)]}

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, inputs)) == [{i * N} for i in range(4)]


def test_a_full_queue_behind_a_host_callback_is_no_deadlock(tmp_path):
    script = f"""if True:
        import cupy, sumscan
        x, called = cupy.ones(1000, "f4"), []
        with cupy.cuda.Stream() as stream:
            sumscan.sum(x, exact=True).get()
            cupy.RawKernel('{NAP}', "nap")((1,), (1,), ())
            stream.launch_host_func(called.append, "called")
            for _ in range(10000):
                last = sumscan.sum(x, exact=True)
            print(float(last), *called)"""
    assert run_script(script, tmp_path, "cupy") == ["1000.0", "called"]


COPYING_CALLS = {
    "view": lambda cupy: (total, cupy.ones(2 * N, "f4")[::2]),
    "exact columns": lambda cupy: (lambda x: sumscan.sum(x, 0, exact=True), cupy.ones((N // 2, 2), "f4")),
    "offsets": lambda cupy: (partial(sumscan.segment_sum, cupy.ones(N, "f4")), cupy.arange(N, dtype="i4")[::2]),
}


@pytest.mark.parametrize("name", COPYING_CALLS)
def test_a_hidden_copy_lives_as_long_as_its_graph(cupy, name):
    pool = cupy.cuda.MemoryPool()
    with cupy.cuda.Stream() as stream:
        call, x = COPYING_CALLS[name](cupy)
        expected = call(x).get()
        with cupy.cuda.using_allocator(pool.malloc):
            stream.begin_capture()
            results = [call(x) for _ in range(3)]
            graph = stream.end_capture()
            copy_bytes = pool.used_bytes() - sum(result.data.mem.size for result in results)
            assert copy_bytes == 4 * x.size  # one copy serves the three calls
            others = [cupy.full(x.size, 7, "i4") for _ in range(3)]
        graph.launch()
        assert all((result.get() == expected).all() for result in results)
        assert all((other.get() == 7).all() for other in others)

        del graph, results, others
        deadline = time.monotonic() + 5
        while pool.used_bytes() > 0:  # CUDA tells of a graph's end from a thread of its own
            assert time.monotonic() < deadline
            call(x).get()


def test_the_steps_of_a_call_and_its_spare_memory_live_as_long_as_their_graph(cupy):
    x, index = cupy.ones((4, 1000, 8), "i1"), cupy.arange(4, dtype="i4") % 2

    def calls():
        return [sumscan.sum(x, (0, 2), dtype="f4"), sumscan.cumsum(x, 1, dtype="i4"), sumscan.index_sum(x, index, 2)]

    with cupy.cuda.Stream() as stream:
        expected = [result.get() for result in calls()]
        stream.begin_capture()
        results = [calls() for _ in range(3)]
        graph = stream.end_capture()
        others = [cupy.full(size, 7, "i4") for size in (2, 4000, 32000, 100_000)]
        graph.launch()
        assert len({result.data.ptr for some in results for result in some}) == 9
        assert all((result.get() == one).all() for some in results for result, one in zip(some, expected, strict=True))
        assert all((other.get() == 7).all() for other in others)


def test_branches_of_a_graph_share_nothing(cupy):
    inputs, results, ends = [cupy.full(N, i, "f4") for i in range(8)], [], []
    with cupy.cuda.Stream() as stream:
        stream.begin_capture()
        start = stream.record()
        for x in inputs:
            with cupy.cuda.Stream(non_blocking=True) as branch:
                branch.wait_event(start)
                results.append([total(x) for _ in range(5)])
                ends.append(branch.record())
            stream.wait_event(ends[-1])
            del branch  # so that the next one gets its handle
        graph = stream.end_capture()
        for _ in range(10):
            graph.launch()
            assert [[float(one) for one in some] for some in results] == [[i * N] * 5 for i in range(8)]


ALLOCATORS = {
    "torch": "import torch as xp; xp.set_default_device('cuda'); stream = xp.cuda.Stream()",
    "cupy": "import cupy as xp; stream = xp.cuda.Stream()",
}


@pytest.mark.parametrize("framework", ALLOCATORS)
def test_a_new_stream_works_while_the_cache_holds_all_free_memory(framework, tmp_path):
    script = f"""if True:
        import sumscan
        {ALLOCATORS[framework]}
        x = xp.ones(1000, dtype=xp.float32)
        float(sumscan.sum(x, exact=True))
        with stream:
            xp.empty(2**26, dtype=xp.uint8)
            pin = xp.zeros(2**21, dtype=xp.uint8)  # the rest of that block is cached, and cannot be released
            small = xp.ones(1000, dtype=xp.float32)
        hogs, size = [], 2**37
        while size >= 2**20:
            try:
                hogs.append(xp.empty(size, dtype=xp.uint8))
            except (MemoryError, RuntimeError):
                size //= 2
        for _ in range(3):
            with stream:
                print(float(sumscan.sum(x, exact=True)))
            hogs.clear()"""
    assert run_script(script, tmp_path, framework) == ["1000.0"] * 3


def test_a_call_on_another_gpu_makes_no_context_on_the_first(cupy, tmp_path):
    if cupy.cuda.runtime.getDeviceCount() < 2:
        pytest.skip("needs two GPUs")
    script = """if True:
        import concurrent.futures, ctypes, cupy, sumscan
        cupy.cuda.Device(1).use()
        x = cupy.ones(1000, "i1")
        result = concurrent.futures.ThreadPoolExecutor().submit(sumscan.sum, x).result()  # there, GPU 0 is current
        flags, is_active = ctypes.c_uint(), ctypes.c_int()
        ctypes.CDLL("libcuda.so.1").cuDevicePrimaryCtxGetState(0, ctypes.byref(flags), ctypes.byref(is_active))
        print(int(result), is_active.value)"""
    assert run_script(script, tmp_path) == ["1000", "0"]
