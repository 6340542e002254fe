"""Runs the kernels of waves.py on a cluster of worker processes.

pyxc build samples/cluster/waves.py && python samples/cluster/on_dask.py
"""

import os

import dask.array as da
import numpy as np
import waves
from distributed import Client, LocalCluster


def main() -> None:
    here = "127.0.0.1"
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, host=here, dashboard_address=f"{here}:0") as cluster,
        Client(cluster) as client,
    ):
        # A ufunc leaves a Dask array lazy: nothing runs before `compute`.
        signal = waves.damped(da.linspace(0, 40, 400_000, chunks=50_000), 0.1)
        peaks = waves.peak(signal.reshape(8, -1))
        print("lazy:", isinstance(signal, da.Array) and isinstance(peaks, da.Array))
        print("peaks:", np.round(peaks.compute(), 4).tolist())

        # A kernel travels as its name, and each worker imports the built module.
        energies = client.map(waves.energy, client.compute(list(signal.blocks)))
        print(f"energy: {sum(client.gather(energies)):.3f}")
        print("worker processes:", len({*client.run(os.getpid).values()} - {os.getpid()}))


if __name__ == "__main__":
    main()
