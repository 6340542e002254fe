"""Each comment is the start of what the report says of its loop on a device, or of why the loop runs in order."""

import numpy as np
import pyxc


@pyxc.kernel
def step(source, target):
    for i in range(len(source)):  # shared: this loop
        target[i] = source[i] + 1
    return 1.0


@pyxc.kernel("(f8[:, ::1], f8[:, ::1], f8[::1], i8[::1], i8)")
def loops(a, b, v, keys, n):
    print("The GIL is let go for parallel loops.")
    for i in range(n):  # shared: these 2 loops
        for j in range(1, a.shape[1] - 1):
            a[i, j] = a[i, j] + b[i, j - 1]
    for i in range(n):  # shared: this loop
        for j in range(i):
            a[i, j] = 0
    for i in range(n):  # shared: this loop
        for j in range(1, n):
            a[i, j] = a[i, j - 1]
    for i in range(1, n):  # in order: one turn may write what another uses of 'a'
        for j in range(n):  # shared: this loop
            a[i, j] = a[i - 1, j]
    for i, j in np.ndindex(n, n):  # shared: these 2 loops
        v[i * n + j] = a[i, j]
    for i in range(n):  # shared: this loop
        v[2 * i + 1] = v[2 * i + 1] / 2
    for i in range(n):  # in order: one turn may write what another uses of 'v'
        v[keys[i]] = v[keys[i]] + 1
    for i in range(n):  # in order: one turn may write what another uses of 'v'
        v[0] = i
    for i in range(1, n):  # in order: one turn may write what another uses of 'a'
        row = a[i]
        row[0] = a[i - 1, 0]
    for i in range(n):  # shared: this loop
        row = a[i]
        row[0] += 1
    for i in range(n):  # shared: this loop
        step(b[i], a[i])
    total = 0.0
    for _ in range(n):  # in order: one turn may write what another uses of 'v'
        total += step(v, v)
    for i in range(n):  # in order: 'total' outlasts a turn
        total = total * total + v[i]
    for x in v:  # in order: it is not a plain loop over indices
        total += x
    for i in pyxc.prange(1, n - 1, 2):  # shared: this loop
        v[i] = v[i - 1] + v[i + 1]
    return total
