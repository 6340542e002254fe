"""Checks exchange with PyTorch and CuPy on a real GPU. check.py runs it beside the modules that it has prepared."""

import gc
import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

gpu, images, streaming = map(importlib.import_module, ("gpu", "images", "streaming"))
cuda = gpu.cuda
COUNT = 1 << 24
# Enough work for a stream to be still busy when the host goes on, so that a missing wait gives a wrong value.
ROUNDS = 200


def address_of(array: Any) -> int:
    return int(array.__cuda_array_interface__["data"][0])


def count_up(values: Any, ones: Any) -> None:
    for _ in range(ROUNDS):
        streaming.triad(values, values, ones, 1.0)


def tensors_are_changed_in_place(torch: Any) -> None:
    out, a = torch.zeros(1000, device="cuda"), torch.arange(1000.0, device="cuda")
    streaming.triad(out, a, a, 2.0)
    assert torch.equal(out, 3 * a)
    result = torch.zeros(1, dtype=torch.float64, device="cuda")
    gpu.add_up[1, gpu.THREADS](result, a.double())
    assert result.item() == 499500


def a_result_becomes_a_tensor_and_outlives_its_array(torch: Any) -> None:
    image = images.discs(0, 200)
    made = images.blur(torch.from_numpy(image).cuda())
    by_dlpack, by_interface = torch.from_dlpack(made), torch.as_tensor(made, device="cuda")
    assert by_dlpack.data_ptr() == by_interface.data_ptr() == address_of(made)
    del made, by_interface
    gc.collect()
    images.blur(torch.zeros(200, 200, device="cuda"))
    np.testing.assert_allclose(by_dlpack.cpu().numpy(), images.blur(image), atol=1e-6)


def a_tensor_lives_while_work_uses_it(torch: Any) -> None:
    values, ones = cuda.to_device(np.zeros(COUNT, np.float32)), torch.ones(COUNT, device="cuda")
    count_up(values, ones)
    del ones
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.full((COUNT,), 5.0, device="cuda")
    assert (np.asarray(values) == ROUNDS).all()


def a_kernel_waits_for_pytorch_s_stream(torch: Any) -> None:
    with torch.cuda.stream(torch.cuda.Stream()):
        values = torch.zeros(COUNT, dtype=torch.float64, device="cuda")
        for _ in range(ROUNDS):
            values += 1
        assert streaming.total(values) == ROUNDS * COUNT


def pytorch_s_stream_waits_for_a_result(torch: Any) -> None:
    values, ones = (cuda.to_device(np.full(COUNT, each, np.float32)) for each in (0, 1))
    count_up(values, ones)
    with torch.cuda.stream(torch.cuda.Stream()):
        assert bool((torch.from_dlpack(values) == ROUNDS).all())


def pytorch_s_stream_waits_for_a_kernel_that_changes_its_tensor(torch: Any) -> None:
    with torch.cuda.stream(torch.cuda.Stream()):
        values, ones = torch.zeros(COUNT, device="cuda"), torch.ones(COUNT, device="cuda")
        count_up(values, ones)
        assert bool((values == ROUNDS).all())


def spawned_workers_use_the_gpu(torch: Any) -> None:
    data = images.Outlines(4, 160, "cuda")
    loader = torch.utils.data.DataLoader(data, batch_size=2, num_workers=2, multiprocessing_context="spawn")
    np.testing.assert_array_equal(torch.cat(list(loader)).numpy(), np.stack([data[k] for k in range(4)]))


def forked_workers_have_only_the_cpu(torch: Any) -> None:
    def load(device: str) -> Any:
        data = images.Outlines(4, 160, device)
        return torch.cat(list(torch.utils.data.DataLoader(data, 2, num_workers=2, multiprocessing_context="fork")))

    np.testing.assert_allclose(load("cpu")[3], images.Outlines(4, 160, "cuda")[3], atol=1e-6)
    with np.testing.assert_raises_regex(RuntimeError, "forked"):
        load("cuda")


def cupy_s_arrays_are_shared_both_ways(cupy: Any) -> None:
    out, a = cupy.zeros(1000, np.float32), cupy.arange(1000, dtype=np.float32)
    streaming.triad(out, a, a, 2.0)
    assert (out == 3 * a).all()
    assert address_of(cuda.as_cuda_array(a[10:])) == a[10:].data.ptr
    own = cuda.to_device(np.arange(12.0).reshape(3, 4))[:, ::2]
    for shared in (cupy.asarray(own), cupy.from_dlpack(own)):
        assert shared.data.ptr == address_of(own)
        assert shared.tolist() == [[0, 2], [4, 6], [8, 10]]


def cupy_s_stream_and_kernels_wait_for_each_other(cupy: Any) -> None:
    with cupy.cuda.Stream(non_blocking=True):
        values, ones = cupy.zeros(COUNT, np.float32), cupy.zeros(COUNT, np.float32)
        for _ in range(256):
            ones += np.float32(1 / 256)
        count_up(values, ones)
        assert (values == ROUNDS).all()
        own = cuda.to_device(np.zeros(COUNT, np.float32))
        count_up(own, cuda.to_device(np.ones(COUNT, np.float32)))
        assert (cupy.asarray(own) == ROUNDS).all()


CHECKS: dict[str, list[Callable[[Any], None]]] = {
    "torch": [
        tensors_are_changed_in_place,
        a_result_becomes_a_tensor_and_outlives_its_array,
        a_tensor_lives_while_work_uses_it,
        a_kernel_waits_for_pytorch_s_stream,
        pytorch_s_stream_waits_for_a_result,
        pytorch_s_stream_waits_for_a_kernel_that_changes_its_tensor,
        spawned_workers_use_the_gpu,
        forked_workers_have_only_the_cpu,
    ],
    "cupy": [cupy_s_arrays_are_shared_both_ways, cupy_s_stream_and_kernels_wait_for_each_other],
}


def passes(check: Callable[[Any], None], library: Any) -> bool:
    try:
        check(library)
    except Exception:
        traceback.print_exc()
        return False
    return True


def main() -> int:
    failures = 0
    for name, checks in CHECKS.items():
        if importlib.util.find_spec(name):
            passed = sum(passes(check, importlib.import_module(name)) for check in checks)
            print(f"exchange with {name}: {passed} of {len(checks)} passed")
            failures += len(checks) - passed
        else:
            print(f"exchange with {name}: not installed")
    return failures


if __name__ == "__main__":
    sys.exit(main())
