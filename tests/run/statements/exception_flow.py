"""`raise`, `try` and `finally`: what runs, what `sys.exc_info()` shows, and how exceptions chain."""

import sys
import traceback


def handled():
    return repr(sys.exc_info()[1])


def throw(error):
    if error is not None:
        raise error


def caught(function, *arguments):
    try:
        function(*arguments)
    except BaseException as error:
        return error


def clauses(error):
    """
    >>> clauses(None)
    ['else', 'finally None']
    >>> clauses(KeyError(1))
    ['lookup KeyError(1)', 'finally None']
    >>> clauses(ValueError)
    ['value ValueError()', 'finally None']
    >>> clauses(SystemExit)
    ['any', 'finally None']
    """
    log = []
    try:
        throw(error)
    except (IndexError, KeyError) as found:
        log.append(f"lookup {found!r}")
    except ValueError:
        log.append("value " + handled())
    except:
        log.append("any")
    else:
        log.append("else")
    finally:
        log.append("finally " + handled())
    return log


def ignored(error):
    """
    A handler that cannot see its exception builds no traceback, unless something else holds the exception.

    >>> ignored(None), ignored(KeyError), ignored(ValueError), handled()
    ('else', 'ignored', 'ValueError()', 'None')
    >>> kept = KeyError()
    >>> ignored(kept), [entry.name for entry in traceback.extract_tb(kept.__traceback__)]
    ('ignored', ['ignored', 'throw'])
    >>> [entry.name for entry in traceback.extract_tb(caught(ignored, OSError).__traceback__)]
    ['caught', 'ignored', 'throw']
    """
    try:
        throw(error)
    except LookupError:
        outcome = "ignored"
    except ValueError:
        outcome = handled()
    else:
        outcome = "else"
    return outcome


def undefined_pattern():
    """
    >>> error = caught(undefined_pattern)
    >>> type(error), error.__context__
    (<class 'NameError'>, KeyError())
    """
    try:
        raise KeyError
    except Undefined:
        pass


def nested_state():
    """
    >>> nested_state()
    ['KeyError()', 'ValueError()', 'KeyError()', 'TypeError()', 'KeyError()', 'None']
    """
    log = []
    try:
        raise KeyError
    except KeyError:
        log.append(handled())
        try:
            raise ValueError
        except ValueError:
            log.append(handled())
        log.append(handled())
        try:
            try:
                raise TypeError
            finally:
                log.append(handled())
        except TypeError:
            pass
        log.append(handled())
    log.append(handled())
    return log


def jumps_restore_state():
    """
    >>> jumps_restore_state(), handled()
    (['None', 'None', 'None'], 'None')
    """
    log = []
    for step in range(3):
        log.append(handled())
        try:
            raise KeyError(step)
        except KeyError:
            if step == 0:
                continue
            if step == 1:
                try:
                    raise ValueError
                finally:
                    continue
            return log


def finally_overrides(how):
    """
    >>> [finally_overrides(how) for how in ("return", "raise", "break")]
    ['finally', 'finally', 'finally']
    """
    while True:
        try:
            if how == "return":
                return ["body"]
            if how == "raise":
                raise ValueError
            break
        finally:
            return "finally"


def result_is_fixed_before_finally():
    """
    >>> result_is_fixed_before_finally()
    [1]
    """
    value = [1]
    try:
        return value
    finally:
        value = [2]


def name_is_unbound_afterwards():
    """
    >>> type(caught(name_is_unbound_afterwards)).__name__
    'UnboundLocalError'
    """
    error = 1
    try:
        raise KeyError
    except KeyError as error:
        pass
    return error


def chain(cause):
    """
    >>> error = caught(chain, "implicit")
    >>> error.__context__, error.__cause__, error.__suppress_context__
    (KeyError(), None, False)
    >>> error = caught(chain, None)
    >>> error.__context__, error.__cause__, error.__suppress_context__
    (KeyError(), None, True)
    >>> caught(chain, OSError).__cause__
    OSError()
    >>> caught(chain, 3)
    TypeError('exception causes must derive from BaseException')
    """
    try:
        raise KeyError
    except KeyError:
        if cause == "implicit":
            raise ValueError
        raise ValueError from cause


def bare_raise():
    """
    >>> caught(bare_raise)
    RuntimeError('No active exception to reraise')
    >>> try:
    ...     raise KeyError(2)
    ... except KeyError:
    ...     caught(bare_raise)
    KeyError(2)
    """
    raise


class Impostor(Exception):
    def __new__(cls):
        return 1


def wrong_operands(pattern):
    """
    >>> caught(throw, 1)
    TypeError('exceptions must derive from BaseException')
    >>> "should have returned an instance of BaseException" in str(caught(throw, Impostor))
    True
    >>> error = caught(wrong_operands, (KeyError, 1))
    >>> error, error.__context__
    (TypeError('catching classes that do not inherit from BaseException is not allowed'), KeyError())
    """
    try:
        raise KeyError
    except pattern:
        pass


def lines_of_traceback():
    """
    An exception that passes through handlers and `finally` names each function once, at the line that failed.

    >>> entries = traceback.extract_tb(caught(lines_of_traceback).__traceback__)
    >>> [entry.name for entry in entries]
    ['caught', 'lines_of_traceback', 'throw']
    >>> entries[1].lineno - lines_of_traceback.__code__.co_firstlineno
    13
    """
    try:
        try:
            try:
                throw(KeyError)
            except ValueError:
                pass
        except KeyError as error:
            raise
    finally:
        handled()


def generator_state():
    """
    >>> steps = generator_state()
    >>> next(steps), handled(), next(steps), next(steps)
    ('KeyError()', 'None', 'KeyError()', 'None')
    >>> steps = generator_state()
    >>> _ = next(steps)
    >>> caught(steps.throw, ValueError()).__context__
    KeyError()
    """
    try:
        raise KeyError
    except KeyError:
        yield handled()
        yield handled()
    yield handled()


def split_group(error, again=False, new=None):
    """
    >>> split_group(None)
    ['else']
    >>> split_group(KeyError(1))
    [ExceptionGroup('', (KeyError(1),))]
    >>> split_group(ExceptionGroup("g", [KeyError(1), ValueError(2)]))
    [ExceptionGroup('g', [KeyError(1)]), ExceptionGroup('g', [ValueError(2)])]
    >>> caught(split_group, OSError(1))
    OSError(1)
    >>> caught(split_group, ExceptionGroup("g", [KeyError(1), OSError(2)]))
    ExceptionGroup('g', [OSError(2)])
    >>> caught(split_group, ExceptionGroup("g", [ExceptionGroup("h", [KeyError(1), ValueError()]), OSError(2)]), True)
    ExceptionGroup('g', [ExceptionGroup('h', [KeyError(1)]), OSError(2)])
    >>> caught(split_group, ExceptionGroup("g", [KeyError(1), OSError(2)]), False, TypeError(3))
    ExceptionGroup('', [TypeError(3), ExceptionGroup('g', [OSError(2)])])
    """
    log = []
    try:
        throw(error)
    except* KeyError as part:
        log.append(part)
        throw(new)
        if again:
            raise
    except* ValueError as part:
        log.append(part)
    else:
        log.append("else")
    return log


def group_as_pattern():
    """
    >>> caught(group_as_pattern)
    TypeError('catching ExceptionGroup with except* is not allowed. Use except instead.')
    """
    try:
        raise KeyError
    except* ExceptionGroup:
        pass


def assertion(value):
    """
    >>> caught(assertion, 0), caught(assertion, 1), caught(assertion, 2)
    (AssertionError(), AssertionError((1, 'one')), None)
    """
    assert value
    assert value > 1, (value, "one")
