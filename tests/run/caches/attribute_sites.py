"""Each function reads or writes at one site, which must notice every change to the classes and instances it meets."""

import collections
import sys
import types


def get(owner):
    return [owner.x for _ in range(3)][-1]


def put(owner, value):
    for _ in range(2):
        owner.x = value


def call(owner):
    return [(owner.x(), owner.x(*()), owner.x(**{})) for _ in range(2)][-1][0]


def call_with(owner):
    return [(owner.x(1), owner.x(1, k=2), owner.x(str(3))) for _ in range(2)][-1]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error).__name__


def new_class(*bases, **members):
    return type("C", bases, members)


def instance_values():
    """
    >>> instance_values()
    ['AttributeError', 1, 2, 'AttributeError', 3, 4, 5, 6, 'AttributeError', 7]
    """
    a = new_class()()
    seen = [outcome(get, a)]
    for change in (
        lambda: put(a, 1),
        lambda: setattr(a, "x", 2),
        lambda: delattr(a, "x"),
        lambda: put(a, 3),
        lambda: vars(a).update(x=4),
        lambda: put(a, 5),
        lambda: setattr(a, "__dict__", {"x": 6, 1: 2}),
        lambda: vars(a).clear(),
        lambda: put(a, 7),
    ):
        change()
        seen.append(outcome(get, a))
    return seen


def order_of_attributes():
    """
    >>> order_of_attributes()
    [{'w': 0, 'x': 1, 'y': 2}, {'y': 2, 'x': 1}, {'y': 2, 'x': 3}, {'y': 2, 'x': 4}]
    """
    cls = new_class()
    a, b, c, d = cls(), cls(), cls(), cls()
    a.w = 0
    put(a, 1)
    a.y = b.y = 2
    put(b, 1)
    put(c, 1)
    c.y = d.y = 2
    del c.x
    put(c, 3)
    shared = vars(d)
    put(d, 4)
    assert len(shared) == 2
    return [vars(a), vars(b), vars(c), shared]


def many_attributes():
    """More names than a class shares, and a name that is equal to the site's but is another object.

    >>> many_attributes()
    (1, 41, 'own')
    """
    a = new_class()()
    for number in range(40):
        setattr(a, f"a{number}", number)
    put(a, 1)

    class Long:
        def method(self):
            return "class"

    b, c = Long(), Long()
    vars(b)["".join(["meth", "od"])] = None
    c.method = lambda: "own"
    return get(a), len(vars(a)), [c.method() for _ in range(3)][-1]


def class_changes():
    """
    >>> class_changes()
    ['base', 'class', 'own', 'property', 'AttributeError', 'own', 'hook', 'own', 'other', 'new base']
    """
    base = new_class(x="base")
    cls = new_class(base)
    a, b = cls(), cls()
    seen = [get(a)]
    cls.x = "class"
    seen.append(get(a))
    put(a, "own")
    seen.append(get(a))
    del cls.x
    base.x = property(lambda self: "property")
    seen += [get(a), outcome(put, a, 1)]
    del base.x
    seen.append(get(a))
    base.__getattribute__ = lambda self, name: "hook"
    seen.append(get(a))
    del base.__getattribute__
    seen.append(get(a))
    a.__class__ = new_class(base, x=property(lambda self: "other"))
    seen.append(get(a))
    cls.__bases__ = (new_class(x="new base"),)
    return [*seen, get(b)]


def setter_appears():
    """
    >>> setter_appears()
    (1, [2, 2, ('x', 3), ('x', 3)])
    """
    log = []
    cls = new_class()
    a = cls()
    put(a, 1)
    cls.x = property(None, lambda self, value: log.append(value))
    put(a, 2)
    del cls.x
    cls.__setattr__ = lambda self, *pair: log.append(pair)
    put(a, 3)
    return get(a), log


def descriptor_changes_its_kind():
    """The class of the instance does not change here; only that of its attribute does.

    >>> descriptor_changes_its_kind()
    ['own', 'own', 'descriptor', 'descriptor', 'own', 'descriptor', [1, 1]]
    """
    kind, log = new_class(), []
    descriptor = kind()
    a = new_class(x=descriptor)()
    put(a, "own")
    seen = [get(a)]
    kind.__get__ = lambda *_: "descriptor"
    seen.append(get(a))
    kind.__set__ = lambda self, owner, value: log.append(value)
    seen.append(get(a))
    put(a, 1)
    seen.append(get(a))
    descriptor.__class__ = new_class()
    seen.append(get(a))
    descriptor.__class__ = kind
    return [*seen, get(a), log]


def slots():
    """
    >>> slots()
    ['AttributeError', 1, 'AttributeError', 2, 'TypeError', 'TypeError', 'fallback', 3, 'AttributeError']
    """
    cls = new_class(__slots__=("w", "x"))
    a, b = cls(), new_class(cls)()
    seen = [outcome(get, a)]
    put(a, 1)
    seen.append(get(a))
    del a.x
    put(b, 2)
    stranger = new_class(x=cls.x)()
    seen += [outcome(get, a), get(b), outcome(get, stranger), outcome(put, stranger, 1)]
    cls.__getattr__ = lambda self, name: "fallback"
    point = collections.namedtuple("Point", "w x")(2, 3)
    return [*seen, get(a), get(point), outcome(put, point, 1)]


def builtin_bases():
    """
    >>> builtin_bases()
    [1, 1, 1, 1, 1, 1, 1]
    """
    owners = [new_class(base)() for base in (Exception, list, dict, int, tuple)]
    owners += [types.SimpleNamespace(), lambda: None]
    for each in owners:
        put(each, 1)
    return [get(each) for each in owners]


def methods():
    """
    >>> methods()
    ['first', 'second', 'own', 'second', 'own', 'static', 'C', 'called', 'AttributeError']
    >>> call_with(new_class(x=lambda self, *a, **k: (a, k))())
    (((1,), {}), ((1,), {'k': 2}), (('3',), {}))
    >>> call_with(types.SimpleNamespace(x=lambda *a, **k: (a, k)))
    (((1,), {}), ((1,), {'k': 2}), (('3',), {}))
    """
    cls = new_class(x=lambda self: "first")
    a, b = cls(), cls()
    seen = [call(a)]
    cls.x = lambda self: "second"
    seen.append(call(a))
    a.x = lambda: "own"
    seen += [call(a), call(b)]
    vars(b)["x"] = a.x
    seen.append(call(b))
    callable_object = new_class(__call__=lambda self: "called")()
    for method in staticmethod(lambda: "static"), classmethod(lambda cls: cls.__name__), callable_object:
        cls.x = method
        seen.append(call(cls()))
    del cls.x
    return [*seen, outcome(call, cls())]


def method_replaced_while_it_runs():
    """
    >>> method_replaced_while_it_runs()
    ['old', 'new', 'new']
    """

    def make(word):
        def method(self):
            type(self).x = make("new")
            return word

        return method

    a = new_class(x=make("old"))()
    return [a.x() for _ in range(3)]


def classes_as_owners():
    """
    >>> classes_as_owners()
    [1, 2, 3, 'AttributeError', 4, 'meta', 5, 'C']
    """
    meta = new_class(type)
    base = meta("Base", (), {"x": 1})
    cls = meta("C", (base,), {})
    seen = [get(cls)]
    put(base, 2)
    seen += [get(cls), get(meta("Other", (), {"x": 3}))]
    del base.x
    seen.append(outcome(get, cls))
    meta.x = 4
    seen.append(get(cls))
    base.x = 5
    meta.x = property(lambda cls: "meta")
    seen.append(get(cls))
    del meta.x
    seen.append(get(cls))
    base.x = classmethod(lambda cls: cls.__name__)
    return [*seen, call(cls)]


def modules():
    """
    >>> modules()
    ['AttributeError', 1, 2, 'missing x', 3, 'property']
    """
    module = types.ModuleType("m")
    seen = [outcome(get, module)]
    put(module, 1)
    seen.append(get(module))
    vars(module).update({f"a{number}": 0 for number in range(20)}, x=2)
    seen.append(get(module))
    del module.x
    module.__getattr__ = lambda name: "missing " + name
    seen.append(get(module))
    vars(module).update({0: 0, "x": 3})
    seen.append(get(module))
    module.__class__ = new_class(types.ModuleType, x=property(lambda self: "property"))
    return [*seen, get(module)]


def many_classes():
    """Classes take turns at one site, and a class changes more often than CPython gives it versions.

    >>> many_classes()
    True
    """
    owners = []
    for number in range(40):
        owners.append(new_class()())
        for padding in range(number % 5):
            setattr(owners[-1], f"a{padding}", None)
        put(owners[-1], number)
    cls = new_class()
    a, counts = cls(), []
    for number in range(1100):
        cls.x = number
        counts.append(get(a) + get(cls))
    return [get(each) for each in owners * 2] == [*range(40)] * 2 and counts == [*range(0, 2200, 2)]


def error_of_a_property():
    """
    >>> error_of_a_property()
    ('x', True)
    """

    def refuse(self):
        raise AttributeError("no")

    a = new_class(x=property(refuse))()
    try:
        get(a)
    except AttributeError as error:
        return error.name, error.obj is a


def old_value_sees_the_new():
    """
    >>> old_value_sees_the_new()
    ['new', 'new']
    """
    log = []
    for a in new_class()(), new_class(__slots__=("x",))():
        put(a, new_class(__del__=lambda self, a=a: log.append(get(a)))())
        put(a, "new")
    return log


def rebound_global():
    """
    >>> rebound_global()
    [1, 2, 3, 4, 'NameError']
    """
    import builtins

    names, seen = vars(sys.modules[__name__]), []
    for change in (
        lambda: setattr(builtins, "changing", 1),
        lambda: names.update(changing=2),
        lambda: names.update(changing=3),
        lambda: (names.pop("changing"), setattr(builtins, "changing", 4)),
        lambda: delattr(builtins, "changing"),
    ):
        change()
        seen.append(outcome(lambda: [changing for _ in range(2)][1]))
    return seen


def numbers_in_attributes():
    """A number is changed in place only if nothing else refers to it.

    >>> numbers_in_attributes()
    [([1000, 1003, 1006], 1009), ([0.5, 3.5, 6.5], 9.5), ([1000, 1003, 1006], 1009), ([0.5, 3.5, 6.5], 9.5)]
    """
    seen = []
    for cls in new_class(), new_class(__slots__=("x",)):
        for start in 1000, 0.5:
            a, kept = cls(), []
            a.x = start
            for _ in range(3):
                kept.append(a.x)
                for _ in range(3):
                    a.x += 1
            seen.append((kept, a.x))
    return seen
