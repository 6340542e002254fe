# test: compiled-only
"""Extension types written in Python's syntax."""

import cython


@cython.cclass
class Account:
    """
    >>> account = Account(10)
    >>> account.deposit(5), account.owner, hasattr(account, "balance"), hasattr(account, "checked"), Account.currency
    (15.0, None, False, False, 'EUR')
    >>> account.deposit(-1)
    Traceback (most recent call last):
    ValueError: negative amount
    """

    balance: cython.double
    owner = cython.declare(object, visibility="readonly")
    currency: str = "EUR"

    def __init__(self, balance):
        self.balance = balance

    @cython.cfunc
    def checked(self, amount: cython.double) -> cython.double:
        if amount < 0:
            raise ValueError("negative amount")
        return amount

    @cython.ccall
    def deposit(self, amount: cython.double) -> cython.double:
        self.balance += self.checked(amount)
        return self.balance
