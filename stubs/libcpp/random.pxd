# <random>: engines and distributions. The two classes with an underscore are only bases to declare members through.

from libc.stdint cimport uint_fast32_t, uint_fast64_t

cdef extern from "<random>" namespace "std" nogil:
    cppclass _Engine[T]:
        ctypedef T result_type

        T operator()() except +
        T min()
        T max()
        void seed(T value=*)
        void discard(unsigned long long count)

    cppclass _Distribution[T]:
        ctypedef T result_type

        T operator()[Engine](Engine& engine) except +
        T min()
        T max()
        void reset()

    cppclass random_device:
        ctypedef unsigned int result_type

        random_device() except +
        unsigned int operator()() except +
        double entropy()

    cppclass mt19937(_Engine[uint_fast32_t]):
        mt19937()
        mt19937(uint_fast32_t seed)
    cppclass mt19937_64(_Engine[uint_fast64_t]):
        mt19937_64()
        mt19937_64(uint_fast64_t seed)
    cppclass minstd_rand(_Engine[uint_fast32_t]):
        minstd_rand()
        minstd_rand(uint_fast32_t seed)
    cppclass default_random_engine(_Engine[uint_fast32_t]):
        default_random_engine()
        default_random_engine(uint_fast32_t seed)

    cppclass bernoulli_distribution(_Distribution[bint]):
        bernoulli_distribution(double p=*)
    cppclass uniform_int_distribution[T](_Distribution[T]):
        uniform_int_distribution()
        uniform_int_distribution(T a, T b=*)
    cppclass uniform_real_distribution[T](_Distribution[T]):
        uniform_real_distribution()
        uniform_real_distribution(T a, T b=*)
    cppclass binomial_distribution[T](_Distribution[T]):
        binomial_distribution()
        binomial_distribution(T t, double p=*)
    cppclass negative_binomial_distribution[T](_Distribution[T]):
        negative_binomial_distribution()
        negative_binomial_distribution(T k, double p=*)
    cppclass geometric_distribution[T](_Distribution[T]):
        geometric_distribution()
        geometric_distribution(double p)
    cppclass poisson_distribution[T](_Distribution[T]):
        poisson_distribution()
        poisson_distribution(double mean)
    cppclass exponential_distribution[T](_Distribution[T]):
        exponential_distribution()
        exponential_distribution(T rate)
    cppclass gamma_distribution[T](_Distribution[T]):
        gamma_distribution()
        gamma_distribution(T alpha, T beta=*)
    cppclass weibull_distribution[T](_Distribution[T]):
        weibull_distribution()
        weibull_distribution(T a, T b=*)
    cppclass extreme_value_distribution[T](_Distribution[T]):
        extreme_value_distribution()
        extreme_value_distribution(T a, T b=*)
    cppclass normal_distribution[T](_Distribution[T]):
        normal_distribution()
        normal_distribution(T mean, T stddev=*)
    cppclass lognormal_distribution[T](_Distribution[T]):
        lognormal_distribution()
        lognormal_distribution(T m, T s=*)
    cppclass chi_squared_distribution[T](_Distribution[T]):
        chi_squared_distribution()
        chi_squared_distribution(T n)
    cppclass cauchy_distribution[T](_Distribution[T]):
        cauchy_distribution()
        cauchy_distribution(T a, T b=*)
    cppclass fisher_f_distribution[T](_Distribution[T]):
        fisher_f_distribution()
        fisher_f_distribution(T m, T n=*)
    cppclass student_t_distribution[T](_Distribution[T]):
        student_t_distribution()
        student_t_distribution(T n)
