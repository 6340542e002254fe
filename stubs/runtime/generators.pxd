# Generators, coroutines and asynchronous generators; see pyxc/generator.h.

cdef extern from *:
    void use_old_generator_stop "pyxc_use_old_generator_stop"()

    # Follow each of these two with one yield of None, whose result is the value of the whole expression.
    @status
    int generator_yield_from "pyxc_generator_yield_from"(object generator, object iterable) except -1

    # `origin` words the error: 0 `await`, 1 `__aenter__`, 2 `__aexit__`, 3 `__anext__`.
    @status
    int generator_await "pyxc_generator_await"(object generator, object awaitable, int origin) except -1

    object async_iterator "pyxc_async_iterator"(object iterable)

    # Await the result with origin 3. StopAsyncIteration, from either step, ends the loop.
    object async_next "pyxc_async_next"(object iterator)

    # For an exception that leaves a generator expression which runs as a loop.
    void generator_refuse_stop "pyxc_generator_refuse_stop"() noexcept

    void generator_will_handle "pyxc_generator_will_handle"(object generator) noexcept
