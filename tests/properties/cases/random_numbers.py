"""`numpy.random` and `random`, whose streams for a seed are Numba's.

Those are NumPy's legacy streams, except that gamma and von Mises deviates are drawn by Python's methods.
"""

import math
import random

import numpy as np
from properties.inputs import NUMBERS, Array, Number, integer, real
from properties.model import Case

SEED = Number(("uint32",), (0, 2**32 - 1))
DRAWN = {"tolerance": 4096, "floor": 1}


class PythonStream(random.Random):
    """Python's methods on NumPy's generator."""

    def __init__(self, seed):
        super().__init__()
        self.numpy = np.random.RandomState(seed)
        self.random = self.numpy.random_sample
        self.gauss = self.normalvariate = self.numpy.normal

    def getrandbits(self, count):
        low = int(self.numpy.randint(2**32, dtype=np.uint32))
        return low >> (32 - count) if count <= 32 else low | self.getrandbits(count - 32) << 32

    def chisquare(self, df):
        return self.gammavariate(df / 2, 2)

    def noncentral(self, df, shift):
        if df <= 1:
            return self.chisquare(df + 2 * self.numpy.poisson(shift / 2))
        return self.chisquare(df - 1) + (self.gauss() + math.sqrt(shift)) ** 2

    def dirichlet(self, alpha):
        shares = np.array([self.gammavariate(each, 1) for each in alpha])
        return shares / shares.sum()


def as_numpy(name, arguments="", **parameters):
    """One number, and then an array, which shows that the first took as many draws as NumPy's."""
    size = f"{arguments}, size=" if arguments else ""
    code = f"np.random.seed(s); np.random.{name}({arguments}), np.random.{name}({size}<n|(2, n)>)"
    return Case(code, s=SEED, n=integer(0, 400), **parameters, **DRAWN)


def by_python(name, arguments, draw, **parameters):
    expect = f"r = PythonStream(s); np.array([{draw} for _ in range(20)])"
    return Case(f"np.random.seed(s); np.random.{name}({arguments}, 20)", expect=expect, s=SEED, **parameters, **DRAWN)


def of_random(call, **parameters):
    code = f"random.{call}, random.{call}, random.random()"
    expect = "r = PythonStream(s); " + code.replace("random.", "r.")
    expect = (
        "".join(f"{name} = {name}.item(); " for name, each in parameters.items() if isinstance(each, Number)) + expect
    )
    return Case("random.seed(s); " + code, expect=expect, s=SEED, **parameters, **DRAWN)


def seeded(code, **parameters):
    return Case("np.random.seed(s); " + code, s=SEED, **parameters)


X, POSITIVE, CHANCE = real(-3, 3), real(0.25, 4), real(0.02, 0.98)

CASES = [
    as_numpy("<random|random_sample|ranf|sample>"),
    *(as_numpy(f"standard_{name}") for name in ("normal", "exponential", "cauchy")),
    *(
        as_numpy(name, "x, y", x=X, y=POSITIVE)
        for name in ["uniform", "normal", "lognormal", "laplace", "logistic", "gumbel"]
    ),
    *(as_numpy(name, "x", x=POSITIVE) for name in ("exponential", "pareto", "weibull", "power", "rayleigh")),
    as_numpy("wald", "x, y", x=real(0.5, 2), y=real(1, 4)),
    as_numpy("triangular", "-4, x, 5", x=X),
    as_numpy("poisson", "x", x=real(-1, 40)),
    as_numpy("binomial", "k, p", k=integer(1, 3000), p=CHANCE),
    as_numpy("binomial", "k, p", k=integer(1, 50), p=CHANCE),
    as_numpy("geometric", "p", p=CHANCE),
    as_numpy("logseries", "p", p=CHANCE),
    as_numpy("zipf", "x", x=real(1.75, 4)),
    as_numpy("hypergeometric", "i, j, k", i=integer(1, 20), j=integer(1, 20), k=integer(1, 10)),
    as_numpy("randint", "i, j", i=integer(-5, 5), j=integer(0, 300)),
    as_numpy("randint", "-i, i", i=integer(2**30, 2**62)),
    seeded("np.random.randint(7), np.random.randint(0, 9, 5, np.int32), np.random.rand(), np.random.rand(2, 3)"),
    seeded("np.random.randn(), np.random.randn(n, 2)", n=integer(0, 9)),
    seeded("np.random.shuffle(a); a", a=Array()),
    seeded("np.random.permutation(a), np.random.permutation(n)", a=Array(), n=integer(0, 40)),
    seeded("np.random.choice(a), np.random.choice(a, n, <True|False>)", a=Array(NUMBERS, (1,)), n=integer(0, 5)),
    seeded("np.random.choice(k), np.random.choice(k, (2, n), replace=False)", k=integer(0, 12), n=integer(0, 5)),
    seeded("np.random.multinomial(k, np.array((0.2, 0.5, 0.1, 0.2))<, None|, 3>)", k=integer(0, 300)),
    by_python("gamma", "x, y", "r.gammavariate(x, y)", x=POSITIVE, y=POSITIVE),
    by_python("standard_gamma", "x", "r.gammavariate(x, 1)", x=POSITIVE),
    by_python("beta", "x, y", "r.betavariate(x, y)", x=POSITIVE, y=POSITIVE),
    by_python("chisquare", "x", "r.chisquare(x)", x=POSITIVE),
    by_python("noncentral_chisquare", "x, y", "r.noncentral(x, y)", x=POSITIVE, y=POSITIVE),
    by_python("f", "x, y", "r.chisquare(x) * y / (r.chisquare(y) * x)", x=POSITIVE, y=POSITIVE),
    by_python("standard_t", "x", "r.gauss() / math.sqrt(r.chisquare(x) / x)", x=POSITIVE),
    by_python("vonmises", "x, y", "r.vonmisesvariate(x, y)", x=X, y=POSITIVE),
    by_python(
        "negative_binomial", "k, p", "r.numpy.poisson(r.gammavariate(k, (1 - p) / p))", k=integer(1, 9), p=CHANCE
    ),
    by_python("dirichlet", "np.array((x, y, 1.0))", "r.dirichlet((x, y, 1.0))", x=POSITIVE, y=POSITIVE),
    of_random("getrandbits(k)", k=integer(1, 64)),
    of_random("randrange(i, j, k)", i=integer(-50, 50), j=integer(-50, 50), k=integer(-4, 4)),
    of_random("randint(i, j)", i=integer(-5, 5), j=integer(0, 2**40)),
    of_random("choice(a)", a=Array(("int32", "float64"), (1,))),
    of_random("shuffle(a)", a=Array(NUMBERS, (1,))),
    of_random("triangular(-4, 5<, None|, x>)", x=X),
    *(
        of_random(f"{name}(x, y)", x=X, y=POSITIVE)
        for name in ("uniform", "<gauss|normalvariate>", "lognormvariate", "vonmisesvariate")
    ),
    *(of_random(f"{name}variate(x, y)", x=POSITIVE, y=POSITIVE) for name in ("gamma", "beta", "weibull")),
    *(of_random(f"{name}variate(x)", x=POSITIVE) for name in ("expo", "pareto")),
]
