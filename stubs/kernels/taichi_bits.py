"""What Taichi's kernels do with the bits of numbers: random numbers, and floats of 16 bits."""

import math

import numpy as np
import taichi as ti
from intrinsics import Any, each_entry, fail, implements, random_word, type_of

from runtime import reinterpret_bits


@implements("taichi.scrambled")
def scrambled(word: Any) -> Any:
    """The output function of the generator SplitMix64."""
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9
    word = (word ^ word >> 27) * 0x94D049BB133111EB
    return word ^ word >> 31


@implements("taichi.random")
def random(dtype: Any = float) -> Any:
    if dtype == ti.f64:
        return ti.f64(ti.i64(random_word() >> 11)) / 9007199254740992
    if dtype == ti.f32:
        return ti.f32(ti.i32(random_word() >> 40)) / 16777216
    return dtype(random_word() >> 64 - 8 * dtype.itemsize)


@implements("taichi.randn")
def randn(dt: Any = float) -> Any:
    radius = ti.sqrt(-2 * ti.log(1 - random(dt)))
    return dt(radius * ti.cos(math.tau * random(dt)))


def with_same_bits(x: Any, dtype: Any) -> Any:
    if type_of(x).itemsize != dtype.itemsize:
        fail("ti.bit_cast needs two types of one size")
    return reinterpret_bits(dtype, type_of(x), x)


@implements("taichi.bit_cast")
def bit_cast(obj: Any, dtype: Any) -> Any:
    return each_entry(lambda each: with_same_bits(each, dtype), obj)


@implements("taichi.encode_half")
def encode_half(x: Any) -> Any:
    """The nearest float of 16 bits to a float32, or the even one of two."""
    bits = with_same_bits(x, ti.i32)
    size = bits & 0x7FFFFFFF
    normal = size - 0x38000000 + 0xFFF + (size >> 13 & 1) >> 13
    finite = ti.i32(np.rint(abs(x) * 16777216)) if size < 0x38800000 else min(normal, 0x7C00)
    return ti.u16(bits >> 16 & 0x8000 | (0x7E00 if size > 0x7F800000 else finite))


@implements("taichi.decode_half")
def decode_half(half: Any) -> Any:
    size = half & 0x7FFF
    bits = (size << 13) + (0x38000000 if size < 0x7C00 else 0x70000000)
    number = ti.f32(size) / 16777216 if size < 0x400 else with_same_bits(bits, ti.f32)
    return -number if half & 0x8000 else number


@implements("taichi.bit_shr")
def bit_shr(x1: Any, x2: Any) -> Any:
    return each_entry(shifted_unsigned, x1, x2)


def shifted_unsigned(x: Any, count: Any) -> Any:
    unused = 64 - 8 * type_of(x).itemsize
    return type_of(x)(ti.u64(x) << unused >> unused >> count)
