import pyxc


@pyxc.kernel("(float64[::1],)")
def prints(a):
    print("outside the loop, this is allowed")
    for i in range(len(a)):
        print(a[i])  # error: using Python objects is not possible in device code


@pyxc.kernel("(float64[::1],)")
def catches(a):
    for i in range(len(a)):
        try:  # error: 'try' is not possible in device code
            a[i] = 1 / a[i]
        except Exception:
            a[i] = 0
