// Complex numbers on devices, whose languages have none. Sums and products are written out by the compiler.
#ifndef PYXC_DEVICE_COMPLEX_H
#define PYXC_DEVICE_COMPLEX_H

typedef struct {
  float real, imag;
} pyxc_complex64;

typedef struct {
  double real, imag;
} pyxc_complex128;

PYXC_DEVICE pyxc_complex128 pyxc_complex(double real, double imag) {
  const pyxc_complex128 number = {real, imag};
  return number;
}

// Divides through by the larger part of `b` first, so that nothing overflows on the way.
PYXC_DEVICE pyxc_complex128 pyxc_complex_divide(pyxc_complex128 a, pyxc_complex128 b) {
  if (b.real == 0 && b.imag == 0) return pyxc_complex(a.real / fabs(b.real), a.imag / fabs(b.real));
  const int is_flat = fabs(b.real) >= fabs(b.imag);
  const double ratio = is_flat ? b.imag / b.real : b.real / b.imag;
  const double scale = is_flat ? b.real + b.imag * ratio : b.real * ratio + b.imag;
  return is_flat ? pyxc_complex((a.real + a.imag * ratio) / scale, (a.imag - a.real * ratio) / scale)
                 : pyxc_complex((a.real * ratio + a.imag) / scale, (a.imag * ratio - a.real) / scale);
}

PYXC_DEVICE pyxc_complex128 pyxc_cexp(pyxc_complex128 z) {
  const double size = exp(z.real);
  return pyxc_complex(size * cos(z.imag), z.imag == 0 ? z.imag : size * sin(z.imag));
}

PYXC_DEVICE pyxc_complex128 pyxc_clog(pyxc_complex128 z) {
  return pyxc_complex(log(hypot(z.real, z.imag)), atan2(z.imag, z.real));
}

PYXC_DEVICE pyxc_complex128 pyxc_csqrt(pyxc_complex128 z) {
  if (z.real == 0 && z.imag == 0) return pyxc_complex(0, z.imag);
  const double larger = sqrt(0.5 * fabs(z.real) + 0.5 * hypot(z.real, z.imag));
  const double smaller = fabs(z.imag) / (2 * larger);
  return pyxc_complex(z.real >= 0 ? larger : smaller, copysign(z.real >= 0 ? smaller : larger, z.imag));
}

PYXC_DEVICE pyxc_complex128 pyxc_complex_power(pyxc_complex128 a, pyxc_complex128 b) {
  if (a.real == 0 && a.imag == 0) return pyxc_complex(b.real == 0 && b.imag == 0, 0);
  const pyxc_complex128 l = pyxc_clog(a);
  return pyxc_cexp(pyxc_complex(l.real * b.real - l.imag * b.imag, l.real * b.imag + l.imag * b.real));
}

PYXC_DEVICE pyxc_complex128 pyxc_csinh(pyxc_complex128 z) {
  return pyxc_complex(sinh(z.real) * cos(z.imag), cosh(z.real) * sin(z.imag));
}

PYXC_DEVICE pyxc_complex128 pyxc_ccosh(pyxc_complex128 z) {
  return pyxc_complex(cosh(z.real) * cos(z.imag), sinh(z.real) * sin(z.imag));
}

PYXC_DEVICE pyxc_complex128 pyxc_ctanh(pyxc_complex128 z) {
  const double x = tanh(z.real);
  const double y = tan(z.imag);
  return pyxc_complex_divide(pyxc_complex(x, y), pyxc_complex(1, x * y));
}

// The inverse functions are products of square roots, which keep the sign of a zero on each branch cut.
PYXC_DEVICE pyxc_complex128 pyxc_casin(pyxc_complex128 z) {
  const pyxc_complex128 a = pyxc_csqrt(pyxc_complex(1 - z.real, -z.imag));
  const pyxc_complex128 b = pyxc_csqrt(pyxc_complex(1 + z.real, z.imag));
  return pyxc_complex(atan2(z.real, a.real * b.real - a.imag * b.imag), asinh(a.real * b.imag - a.imag * b.real));
}

PYXC_DEVICE pyxc_complex128 pyxc_cacos(pyxc_complex128 z) {
  const pyxc_complex128 a = pyxc_csqrt(pyxc_complex(1 - z.real, -z.imag));
  const pyxc_complex128 b = pyxc_csqrt(pyxc_complex(1 + z.real, z.imag));
  return pyxc_complex(2 * atan2(a.real, b.real), asinh(b.real * a.imag - b.imag * a.real));
}

PYXC_DEVICE pyxc_complex128 pyxc_cacosh(pyxc_complex128 z) {
  const pyxc_complex128 angle = pyxc_cacos(z);
  return pyxc_complex(fabs(angle.imag), copysign(angle.real, z.imag));
}

PYXC_DEVICE pyxc_complex128 pyxc_catanh(pyxc_complex128 z) {
  const double squared = z.imag * z.imag;
  return pyxc_complex(log1p(4 * z.real / ((1 - z.real) * (1 - z.real) + squared)) / 4,
                      atan2(2 * z.imag, (1 - z.real) * (1 + z.real) - squared) / 2);
}

PYXC_DEVICE pyxc_complex128 pyxc_times_i(pyxc_complex128 z) { return pyxc_complex(-z.imag, z.real); }
PYXC_DEVICE pyxc_complex128 pyxc_over_i(pyxc_complex128 z) { return pyxc_complex(z.imag, -z.real); }

#define cexp(z) pyxc_cexp(z)
#define clog(z) pyxc_clog(z)
#define csqrt(z) pyxc_csqrt(z)
#define csinh(z) pyxc_csinh(z)
#define ccosh(z) pyxc_ccosh(z)
#define ctanh(z) pyxc_ctanh(z)
#define casin(z) pyxc_casin(z)
#define cacos(z) pyxc_cacos(z)
#define cacosh(z) pyxc_cacosh(z)
#define catanh(z) pyxc_catanh(z)
#define csin(z) pyxc_over_i(pyxc_csinh(pyxc_times_i(z)))
#define ccos(z) pyxc_ccosh(pyxc_times_i(z))
#define ctan(z) pyxc_over_i(pyxc_ctanh(pyxc_times_i(z)))
#define catan(z) pyxc_over_i(pyxc_catanh(pyxc_times_i(z)))
#define casinh(z) pyxc_over_i(pyxc_casin(pyxc_times_i(z)))

#endif
