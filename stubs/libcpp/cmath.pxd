# <cmath>: mathematical functions, overloaded for each floating type.

from libcpp cimport bool

cdef extern from "<cmath>" namespace "std" nogil:
    double abs(double x)
    float abs(float x)
    long double abs(long double x)
    double fabs(double x)
    float fabs(float x)
    long double fabs(long double x)
    double acos(double x)
    float acos(float x)
    long double acos(long double x)
    double asin(double x)
    float asin(float x)
    long double asin(long double x)
    double atan(double x)
    float atan(float x)
    long double atan(long double x)
    double cos(double x)
    float cos(float x)
    long double cos(long double x)
    double sin(double x)
    float sin(float x)
    long double sin(long double x)
    double tan(double x)
    float tan(float x)
    long double tan(long double x)
    double acosh(double x)
    float acosh(float x)
    long double acosh(long double x)
    double asinh(double x)
    float asinh(float x)
    long double asinh(long double x)
    double atanh(double x)
    float atanh(float x)
    long double atanh(long double x)
    double cosh(double x)
    float cosh(float x)
    long double cosh(long double x)
    double sinh(double x)
    float sinh(float x)
    long double sinh(long double x)
    double tanh(double x)
    float tanh(float x)
    long double tanh(long double x)
    double exp(double x)
    float exp(float x)
    long double exp(long double x)
    double exp2(double x)
    float exp2(float x)
    long double exp2(long double x)
    double expm1(double x)
    float expm1(float x)
    long double expm1(long double x)
    double log(double x)
    float log(float x)
    long double log(long double x)
    double log10(double x)
    float log10(float x)
    long double log10(long double x)
    double log1p(double x)
    float log1p(float x)
    long double log1p(long double x)
    double log2(double x)
    float log2(float x)
    long double log2(long double x)
    double logb(double x)
    float logb(float x)
    long double logb(long double x)
    double cbrt(double x)
    float cbrt(float x)
    long double cbrt(long double x)
    double sqrt(double x)
    float sqrt(float x)
    long double sqrt(long double x)
    double erf(double x)
    float erf(float x)
    long double erf(long double x)
    double erfc(double x)
    float erfc(float x)
    long double erfc(long double x)
    double lgamma(double x)
    float lgamma(float x)
    long double lgamma(long double x)
    double tgamma(double x)
    float tgamma(float x)
    long double tgamma(long double x)
    double ceil(double x)
    float ceil(float x)
    long double ceil(long double x)
    double floor(double x)
    float floor(float x)
    long double floor(long double x)
    double nearbyint(double x)
    float nearbyint(float x)
    long double nearbyint(long double x)
    double rint(double x)
    float rint(float x)
    long double rint(long double x)
    double round(double x)
    float round(float x)
    long double round(long double x)
    double trunc(double x)
    float trunc(float x)
    long double trunc(long double x)
    double expint(double x) except +
    float expint(float x) except +
    long double expint(long double x) except +
    double riemann_zeta(double x) except +
    float riemann_zeta(float x) except +
    long double riemann_zeta(long double x) except +

    double atan2(double x, double y)
    float atan2(float x, float y)
    long double atan2(long double x, long double y)
    double pow(double x, double y)
    float pow(float x, float y)
    long double pow(long double x, long double y)
    double hypot(double x, double y)
    float hypot(float x, float y)
    long double hypot(long double x, long double y)
    double fmod(double x, double y)
    float fmod(float x, float y)
    long double fmod(long double x, long double y)
    double remainder(double x, double y)
    float remainder(float x, float y)
    long double remainder(long double x, long double y)
    double copysign(double x, double y)
    float copysign(float x, float y)
    long double copysign(long double x, long double y)
    double nextafter(double x, double y)
    float nextafter(float x, float y)
    long double nextafter(long double x, long double y)
    double fdim(double x, double y)
    float fdim(float x, float y)
    long double fdim(long double x, long double y)
    double fmax(double x, double y)
    float fmax(float x, float y)
    long double fmax(long double x, long double y)
    double fmin(double x, double y)
    float fmin(float x, float y)
    long double fmin(long double x, long double y)
    double beta(double x, double y) except +
    float beta(float x, float y) except +
    long double beta(long double x, long double y) except +
    double cyl_bessel_i(double x, double y) except +
    float cyl_bessel_i(float x, float y) except +
    long double cyl_bessel_i(long double x, long double y) except +
    double cyl_bessel_j(double x, double y) except +
    float cyl_bessel_j(float x, float y) except +
    long double cyl_bessel_j(long double x, long double y) except +
    double cyl_bessel_k(double x, double y) except +
    float cyl_bessel_k(float x, float y) except +
    long double cyl_bessel_k(long double x, long double y) except +
    double cyl_neumann(double x, double y) except +
    float cyl_neumann(float x, float y) except +
    long double cyl_neumann(long double x, long double y) except +

    double fma(double x, double y, double z)
    float fma(float x, float y, float z)
    long double fma(long double x, long double y, long double z)
    double hypot(double x, double y, double z)
    float hypot(float x, float y, float z)
    long double hypot(long double x, long double y, long double z)
    double lerp(double x, double y, double z)
    float lerp(float x, float y, float z)
    long double lerp(long double x, long double y, long double z)

    double legendre(unsigned int degree, double x) except +
    float legendre(unsigned int degree, float x) except +
    long double legendre(unsigned int degree, long double x) except +
    double hermite(unsigned int degree, double x) except +
    float hermite(unsigned int degree, float x) except +
    long double hermite(unsigned int degree, long double x) except +
    double laguerre(unsigned int degree, double x) except +
    float laguerre(unsigned int degree, float x) except +
    long double laguerre(unsigned int degree, long double x) except +

    double frexp(double x, int* exponent)
    float frexp(float x, int* exponent)
    long double frexp(long double x, int* exponent)
    double ldexp(double x, int exponent)
    float ldexp(float x, int exponent)
    long double ldexp(long double x, int exponent)
    double scalbn(double x, int exponent)
    float scalbn(float x, int exponent)
    long double scalbn(long double x, int exponent)
    double modf(double x, double* whole)
    float modf(float x, float* whole)
    long double modf(long double x, long double* whole)
    long lround(double x)
    long lround(float x)
    long lround(long double x)
    long lrint(double x)
    long lrint(float x)
    long lrint(long double x)
    bool isfinite(double x)
    bool isfinite(float x)
    bool isfinite(long double x)
    bool isinf(double x)
    bool isinf(float x)
    bool isinf(long double x)
    bool isnan(double x)
    bool isnan(float x)
    bool isnan(long double x)
    bool isnormal(double x)
    bool isnormal(float x)
    bool isnormal(long double x)
    bool signbit(double x)
    bool signbit(float x)
    bool signbit(long double x)

# These have one form each, which is that of C.
from libc.math cimport acosf, acoshf, acoshl, acosl, asinf, asinhf, asinhl, asinl, atan2f, atan2l, atanf, atanhf
from libc.math cimport atanhl, atanl, cbrtf, cbrtl, ceilf, ceill, copysignf, copysignl, cosf, coshf, coshl, cosl
from libc.math cimport erfcf, erfcl, erff, erfl, exp2f, exp2l, expf, expl, expm1f, expm1l, fabsf, fabsl, fdimf, fdiml
from libc.math cimport floorf, floorl, fmaf, fmal, fmaxf, fmaxl, fminf, fminl, fmodf, fmodl, fpclassify, frexpf
from libc.math cimport frexpl, hypotf, hypotl, ilogb, ilogbf, ilogbl, isgreater, isgreaterequal, isless, islessequal
from libc.math cimport islessgreater, isunordered, ldexpf, ldexpl, lgammaf, lgammal, llrint, llrintf, llrintl
from libc.math cimport llround, llroundf, llroundl, log10f, log10l, log1pf, log1pl, log2f, log2l, logbf, logbl, logf
from libc.math cimport logl, lrintf, lrintl, lroundf, lroundl, modff, modfl, nan, nanf, nanl, nearbyintf, nearbyintl
from libc.math cimport nextafterf, nextafterl, nexttoward, nexttowardf, nexttowardl, powf, powl, remainderf
from libc.math cimport remainderl, remquo, remquof, remquol, rintf, rintl, roundf, roundl, scalbln, scalblnf
from libc.math cimport scalblnl, scalbnf, scalbnl, sinf, sinhf, sinhl, sinl, sqrtf, sqrtl, tanf, tanhf, tanhl, tanl
from libc.math cimport tgammaf, tgammal, truncf, truncl
