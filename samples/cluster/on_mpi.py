"""Runs the kernels of waves.py on each process of an MPI job.

pyxc build samples/cluster/waves.py && mpiexec -n 2 python samples/cluster/on_mpi.py
"""

import numpy as np
import waves
from mpi4py import MPI


def main() -> None:
    world = MPI.COMM_WORLD
    # Rank 0 chooses the kernel, which travels as its name.
    kernel = world.bcast(waves.energy if world.rank == 0 else None)
    times = np.array_split(np.linspace(0, 40, 400_000), world.size)[world.rank]
    total = world.reduce(kernel(waves.damped(times, 0.1)))
    if world.rank == 0:
        print(f"energy: {total:.3f}")
        print("processes:", world.size)


if __name__ == "__main__":
    main()
