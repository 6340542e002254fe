"""One draw from each distribution that takes more than a formula.

A seed must give the numbers that it gives under Numba, so the methods, and the order of their draws, are fixed.
Parameters are float64, and counts int64.
"""

import math

import numpy as np
from intrinsics import outlined

from runtime import random_normal, random_uniform

# The streams of pyxc/random.h.
NUMPY = 0
PYTHON = 1


def exponential(stream: int) -> float:
    return -math.log(1.0 - random_uniform(stream))


@outlined
def gamma(stream: int, shape: float, scale: float) -> float:
    if not (shape > 0.0 and scale > 0.0):
        raise ValueError("gammavariate: alpha and beta must be > 0.0")
    if shape == 1.0:
        return exponential(stream) * scale
    return (gamma_above_one(stream, shape) if shape > 1.0 else gamma_below_one(stream, shape)) * scale


def gamma_above_one(stream: int, shape: float) -> float:
    """Cheng's method GB."""
    spread = math.sqrt(2.0 * shape - 1.0)
    while True:
        first = random_uniform(stream)
        if first <= 1e-7 or first >= 0.9999999:
            continue
        envelope = first * first * (1.0 - random_uniform(stream))
        logit = math.log(first / (1.0 - first)) / spread
        candidate = shape * math.exp(logit)
        density = shape - math.log(4.0) + (shape + spread) * logit - candidate
        if not density < math.log(envelope):
            return candidate


def gamma_below_one(stream: int, shape: float) -> float:
    """Ahrens and Dieter's method GS."""
    area = (math.e + shape) / math.e
    while True:
        point = area * random_uniform(stream)
        if point <= 1.0:
            candidate = math.pow(point, 1.0 / shape)
            acceptance = math.exp(-candidate)
        else:
            candidate = -math.log((area - point) / shape)
            acceptance = math.pow(candidate, shape - 1.0)
        if random_uniform(stream) <= acceptance:
            return candidate


def beta(stream: int, a: float, b: float) -> float:
    share = gamma(stream, a, 1.0)
    return 0.0 if share == 0.0 else share / (share + gamma(stream, b, 1.0))


def triangular(stream: int, low: float, high: float, mode: float) -> float:
    if low == high:
        return low
    peak = (mode - low) / (high - low)
    point = random_uniform(stream)
    if point > peak:
        return high + (low - high) * math.sqrt((1.0 - point) * (1.0 - peak))
    return low + (high - low) * math.sqrt(point * peak)


@outlined
def von_mises(stream: int, mean: float, concentration: float) -> float:
    """Best and Fisher's method, with a result from 0 to 2 pi."""
    if not concentration > 1e-6:
        return math.tau * random_uniform(stream)
    half = 0.5 / concentration
    radius = half + math.sqrt(1.0 + half * half)
    while True:
        cosine = math.cos(math.pi * random_uniform(stream))
        ratio = cosine / (radius + cosine)
        test = random_uniform(stream)
        if test < 1.0 - ratio * ratio or test <= (1.0 - ratio) * math.exp(ratio):
            break
    inverse = 1.0 / radius
    angle = math.acos((inverse + cosine) / (1.0 + inverse * cosine))
    return (mean + angle if random_uniform(stream) > 0.5 else mean - angle) % math.tau


@outlined
def wald(mean: float, scale: float) -> float:
    """Michael, Schucany and Haas's method."""
    if mean <= 0.0 or scale <= 0.0:
        raise ValueError("wald(): mean and scale must be positive")
    normal = random_normal(NUMPY)
    square = mean * normal * normal
    root = mean + mean / (2.0 * scale) * (square - math.sqrt(4.0 * scale * square + square * square))
    return root if random_uniform(NUMPY) <= mean / (mean + root) else mean * mean / root


@outlined
def poisson(rate: float) -> int:
    if not 0.0 <= rate < 9.2e18:
        raise ValueError("poisson(): lambda is negative, NaN or too large")
    if rate >= 10.0:
        return poisson_by_rejection(rate)
    if rate == 0.0:
        return 0
    threshold = math.exp(-rate)
    count = 0
    product = random_uniform(NUMPY)
    while product > threshold:
        product *= random_uniform(NUMPY)
        count += 1
    return count


def poisson_by_rejection(rate: float) -> int:
    """Hormann's method PTRS."""
    b = 0.931 + 2.53 * math.sqrt(rate)
    a = -0.059 + 0.02483 * b
    while True:
        u = random_uniform(NUMPY) - 0.5
        v = random_uniform(NUMPY)
        margin = 0.5 - abs(u)
        count = math.floor((2.0 * a / margin + b) * u + rate + 0.43)
        if margin >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2.0):
            return count
        if count < 0 or (margin < 0.013 and v > margin):
            continue
        hat = math.log(v) + math.log(1.1239 + 1.1328 / (b - 3.4)) - math.log(a / (margin * margin) + b)
        if hat <= -rate + count * math.log(rate) - math.lgamma(count + 1.0):
            return count


@outlined
def binomial(n: int, p: float) -> int:
    if n < 0:
        raise ValueError("binomial(): n < 0")
    if not 0.0 <= p <= 1.0:
        raise ValueError("binomial(): p outside of [0, 1]")
    rarer = min(p, 1.0 - p)
    count = 0
    if rarer * n > 30.0:
        count = binomial_by_rejection(n, rarer)
    elif rarer > 0.0:
        count = binomial_by_inversion(n, rarer)
    return n - count if p > 0.5 else count


def binomial_by_inversion(n: int, p: float) -> int:
    q = 1.0 - p
    limit = min(np.float64(n), n * p + 10.0 * math.sqrt(n * p * q + 1.0))
    while True:
        rest = random_uniform(NUMPY)
        mass = math.exp(n * math.log1p(-p))
        count = 0
        while count <= limit:
            if rest <= mass:
                return count
            rest -= mass
            count += 1
            mass = (n - count + 1) * p * mass / (count * q)


def binomial_by_rejection(n: int, p: float) -> int:
    """Kachitvichyanukul and Schmeiser's method BTPE: a triangle, two parallelograms and two exponential tails."""
    peak = n * p + p
    mode = math.floor(peak)
    triangle = math.floor(2.195 * math.sqrt(n * p * (1.0 - p)) - 4.6 * (1.0 - p)) + 0.5
    centre = mode + 0.5
    left = centre - triangle
    right = centre + triangle
    height = 0.134 + 20.5 / (15.3 + mode)
    left_slope = (peak - left) / (peak - left * p)
    left_rate = left_slope * (1.0 + left_slope / 2.0)
    right_slope = (right - peak) / (right * (1.0 - p))
    right_rate = right_slope * (1.0 + right_slope / 2.0)
    body = triangle * (1.0 + 2.0 * height)
    with_left_tail = body + height / left_rate
    whole = with_left_tail + height / right_rate
    while True:
        u = random_uniform(NUMPY) * whole
        v = random_uniform(NUMPY)
        if u <= triangle:
            return math.floor(centre - triangle * v + u)
        if u <= body:
            x = left + (u - triangle) / height
            v = v * height + 1.0 - abs(mode - x + 0.5) / triangle
            if v > 1.0:
                continue
        elif u <= with_left_tail:
            x = left + math.log(v) / left_rate
            v = v * (u - body) * left_rate
        else:
            x = right - math.log(v) / right_rate
            v = v * (u - with_left_tail) * right_rate
        if 0.0 <= x < n + 1.0 and is_under_binomial(v, math.floor(x), mode, n, p):
            return math.floor(x)


def is_under_binomial(v: float, count: int, mode: int, n: int, p: float) -> bool:
    """Whether `v` is at most the probability of `count` over that of `mode`."""
    q = 1.0 - p
    variance = n * p * q
    distance = np.float64(abs(count - mode))
    if distance <= 20.0 or distance >= variance / 2.0 - 1.0:
        odds = p / q
        ratio = 1.0
        for i in range(min(mode, count) + 1, max(mode, count) + 1):
            step = odds * (n + 1) / i - odds
            ratio = ratio * step if mode < count else ratio / step
        return v <= ratio
    estimate = -distance * distance / (2.0 * variance)
    error = distance / variance * ((distance * (distance / 3.0 + 0.625) + 1.0 / 6.0) / variance + 0.5)
    if abs(math.log(v) - estimate) > error:
        return math.log(v) < estimate
    hits, misses, usual_hits, usual_misses = count + 1.0, n - count + 1.0, mode + 1.0, n - mode + 1.0
    return math.log(v) <= (
        (mode + 0.5) * math.log(usual_hits / hits)
        + (n - mode + 0.5) * math.log(usual_misses / misses)
        + (count - mode) * math.log(misses * p / (hits * q))
        + (stirling_rest(usual_hits) + stirling_rest(usual_misses) + stirling_rest(hits) + stirling_rest(misses))
    )


def stirling_rest(x: float) -> float:
    square = x * x
    return (13680.0 - (462.0 - (132.0 - (99.0 - 140.0 / square) / square) / square) / square) / x / 166320.0


@outlined
def geometric(p: float) -> int:
    if not 0.0 < p <= 1.0:
        raise ValueError("geometric(): p outside of (0, 1]")
    point = random_uniform(NUMPY)
    if p < 1.0 / 3.0:
        return math.ceil(math.log1p(-point) / math.log1p(-p))
    trials = 1
    mass = p
    total = p
    while point > total:
        mass *= 1.0 - p
        total += mass
        trials += 1
    return trials


@outlined
def hypergeometric(good: int, bad: int, taken: int) -> int:
    if good < 0 or bad < 0 or not 0 <= taken <= good + bad:
        raise ValueError("hypergeometric(): a count is negative, or nsample > ngood + nbad")
    rarer = min(good, bad)
    left = rarer
    for turn in range(taken):
        if left == 0:
            break
        left -= math.floor(random_uniform(NUMPY) + left / (good + bad - turn))
    return taken - (rarer - left) if good > bad else rarer - left


@outlined
def log_series(p: float) -> int:
    """Kemp's method LK."""
    if not 0.0 < p < 1.0:
        raise ValueError("logseries(): p outside of (0, 1)")
    point = random_uniform(NUMPY)
    if point >= p:
        return 1
    ratio = -math.expm1(math.log1p(-p) * random_uniform(NUMPY))
    if point <= ratio * ratio:
        return int(1.0 + math.log(point) / math.log(ratio))
    return 1 if point >= ratio else 2


@outlined
def zipf(a: float) -> int:
    """Devroye's rejection method."""
    if not a > 1.0:
        raise ValueError("zipf(): a <= 1")
    if a >= 1025.0:
        return 1
    bound = math.pow(2.0, a - 1.0)
    while True:
        real = math.pow(1.0 - random_uniform(NUMPY), -1.0 / (a - 1.0))
        test = random_uniform(NUMPY)
        if real < 9.223372036854775e18:
            candidate = math.floor(real)
            growth = math.pow(1.0 + 1.0 / candidate, a - 1.0)
            if test * candidate * (growth - 1.0) / (bound - 1.0) <= growth / bound:
                return candidate
