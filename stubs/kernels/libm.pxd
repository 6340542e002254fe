# The functions of libm. Those of `float` have the suffix f, and those of `double complex` the prefix c.

cdef extern from *:
    @pure
    @vector_form("pyxc_vector_exp")
    double libm_exp "exp"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_expf")
    float libm_expf "expf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_exp2")
    double libm_exp2 "exp2"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_exp2f")
    float libm_exp2f "exp2f"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_expm1")
    double libm_expm1 "expm1"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_expm1f")
    float libm_expm1f "expm1f"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_log")
    double libm_log "log"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_logf")
    float libm_logf "logf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_log2")
    double libm_log2 "log2"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_log2f")
    float libm_log2f "log2f"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_log10")
    double libm_log10 "log10"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_log10f")
    float libm_log10f "log10f"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_log1p")
    double libm_log1p "log1p"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_log1pf")
    float libm_log1pf "log1pf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_sin")
    double libm_sin "sin"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_sinf")
    float libm_sinf "sinf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_cos")
    double libm_cos "cos"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_cosf")
    float libm_cosf "cosf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_tan")
    double libm_tan "tan"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_tanf")
    float libm_tanf "tanf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_asin")
    double libm_asin "asin"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_asinf")
    float libm_asinf "asinf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_acos")
    double libm_acos "acos"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_acosf")
    float libm_acosf "acosf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_atan")
    double libm_atan "atan"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_atanf")
    float libm_atanf "atanf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_atan2")
    double libm_atan2 "atan2"(double x, double y) noexcept nogil
    @pure
    @vector_form("pyxc_vector_atan2f")
    float libm_atan2f "atan2f"(float x, float y) noexcept nogil

    @pure
    @vector_form("pyxc_vector_sinh")
    double libm_sinh "sinh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_sinhf")
    float libm_sinhf "sinhf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_cosh")
    double libm_cosh "cosh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_coshf")
    float libm_coshf "coshf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_tanh")
    double libm_tanh "tanh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_tanhf")
    float libm_tanhf "tanhf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_asinh")
    double libm_asinh "asinh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_asinhf")
    float libm_asinhf "asinhf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_acosh")
    double libm_acosh "acosh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_acoshf")
    float libm_acoshf "acoshf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_atanh")
    double libm_atanh "atanh"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_atanhf")
    float libm_atanhf "atanhf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_pow")
    double libm_pow "pow"(double x, double y) noexcept nogil
    @pure
    @vector_form("pyxc_vector_powf")
    float libm_powf "powf"(float x, float y) noexcept nogil

    @pure
    @vector_form("pyxc_vector_hypot")
    double libm_hypot "hypot"(double x, double y) noexcept nogil
    @pure
    @vector_form("pyxc_vector_hypotf")
    float libm_hypotf "hypotf"(float x, float y) noexcept nogil

    @pure
    @vector_form("pyxc_vector_cbrt")
    double libm_cbrt "cbrt"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_cbrtf")
    float libm_cbrtf "cbrtf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_erf")
    double libm_erf "erf"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_erff")
    float libm_erff "erff"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_erfc")
    double libm_erfc "erfc"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_erfcf")
    float libm_erfcf "erfcf"(float x) noexcept nogil

    @pure
    @vector_form("pyxc_vector_sqrt")
    double libm_sqrt "sqrt"(double x) noexcept nogil
    @pure
    @vector_form("pyxc_vector_sqrtf")
    float libm_sqrtf "sqrtf"(float x) noexcept nogil

    @pure
    double libm_fabs "__builtin_fabs"(double x) noexcept nogil
    @pure
    float libm_fabsf "__builtin_fabsf"(float x) noexcept nogil

    @pure
    double libm_floor "__builtin_floor"(double x) noexcept nogil
    @pure
    float libm_floorf "__builtin_floorf"(float x) noexcept nogil

    @pure
    double libm_ceil "__builtin_ceil"(double x) noexcept nogil
    @pure
    float libm_ceilf "__builtin_ceilf"(float x) noexcept nogil

    @pure
    double libm_trunc "__builtin_trunc"(double x) noexcept nogil
    @pure
    float libm_truncf "__builtin_truncf"(float x) noexcept nogil

    @pure
    double libm_rint "__builtin_rint"(double x) noexcept nogil
    @pure
    float libm_rintf "__builtin_rintf"(float x) noexcept nogil

    @pure
    double libm_copysign "__builtin_copysign"(double x, double y) noexcept nogil
    @pure
    float libm_copysignf "__builtin_copysignf"(float x, float y) noexcept nogil

    @pure
    double libm_fmod "__builtin_fmod"(double x, double y) noexcept nogil
    @pure
    float libm_fmodf "__builtin_fmodf"(float x, float y) noexcept nogil

    @pure
    double libm_nextafter "__builtin_nextafter"(double x, double y) noexcept nogil
    @pure
    float libm_nextafterf "__builtin_nextafterf"(float x, float y) noexcept nogil

    @pure
    double libm_tgamma "__builtin_tgamma"(double x) noexcept nogil
    @pure
    double libm_lgamma "__builtin_lgamma"(double x) noexcept nogil
    @pure
    double libm_remainder "__builtin_remainder"(double x, double y) noexcept nogil
    @pure
    double libm_ldexp "__builtin_ldexp"(double x, int exponent) noexcept nogil
    @pure
    int libm_ilogb "__builtin_ilogb"(double x) noexcept nogil

    @pure
    double complex libm_cexp "__builtin_cexp"(double complex z) noexcept nogil
    @pure
    double complex libm_clog "__builtin_clog"(double complex z) noexcept nogil
    @pure
    double complex libm_csqrt "__builtin_csqrt"(double complex z) noexcept nogil
    @pure
    double complex libm_csin "__builtin_csin"(double complex z) noexcept nogil
    @pure
    double complex libm_ccos "__builtin_ccos"(double complex z) noexcept nogil
    @pure
    double complex libm_ctan "__builtin_ctan"(double complex z) noexcept nogil
    @pure
    double complex libm_casin "__builtin_casin"(double complex z) noexcept nogil
    @pure
    double complex libm_cacos "__builtin_cacos"(double complex z) noexcept nogil
    @pure
    double complex libm_catan "__builtin_catan"(double complex z) noexcept nogil
    @pure
    double complex libm_csinh "__builtin_csinh"(double complex z) noexcept nogil
    @pure
    double complex libm_ccosh "__builtin_ccosh"(double complex z) noexcept nogil
    @pure
    double complex libm_ctanh "__builtin_ctanh"(double complex z) noexcept nogil
    @pure
    double complex libm_casinh "__builtin_casinh"(double complex z) noexcept nogil
    @pure
    double complex libm_cacosh "__builtin_cacosh"(double complex z) noexcept nogil
    @pure
    double complex libm_catanh "__builtin_catanh"(double complex z) noexcept nogil
