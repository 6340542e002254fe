# distutils: libraries = sqlite3
"""SQLite, with no declarations, and with callbacks from C into Python."""

cimport "sqlite3.h" as sql


cdef int add_row(void* rows, int count, char** values, char** names) noexcept with gil:
    (<list>rows).append(tuple([None if values[i] == NULL else values[i].decode() for i in range(count)]))
    return 0


cdef void call_function(sql.sqlite3_context* context, int count, sql.sqlite3_value** arguments) noexcept with gil:
    function = <object>sql.sqlite3_user_data(context)
    cdef bytes text
    try:
        text = str(function(*[sql.sqlite3_value_int64(arguments[i]) for i in range(count)])).encode()
    except Exception as error:
        text = repr(error).encode()
        sql.sqlite3_result_error(context, text, len(text))
    else:
        sql.sqlite3_result_text(context, text, len(text), sql.SQLITE_TRANSIENT)


cdef class Database:
    """
    >>> database = Database()
    >>> database.execute("create table t(n, s); insert into t values (2, 'two'), (3, null); select * from t")
    [('2', 'two'), ('3', None)]
    >>> database.define("stars", lambda n: "*" * (6 // n))
    >>> database.execute("select stars(n) from t")
    [('***',), ('**',)]
    >>> database.execute("select nothing_here")
    Traceback (most recent call last):
    ValueError: no such column: nothing_here
    """

    cdef sql.sqlite3* connection
    cdef list functions

    def __cinit__(self, str path=":memory:"):
        self.functions = []
        if sql.sqlite3_open(path.encode(), &self.connection) != sql.SQLITE_OK:
            raise OSError(sql.sqlite3_errmsg(self.connection).decode())

    def __dealloc__(self):
        sql.sqlite3_close(self.connection)

    cdef check(self, int status):
        if status != sql.SQLITE_OK:
            raise ValueError(sql.sqlite3_errmsg(self.connection).decode())

    def execute(self, str statements):
        rows = []
        encoded = statements.encode()
        cdef const char* text = encoded
        cdef int status
        with nogil:
            status = sql.sqlite3_exec(self.connection, text, add_row, <void*>rows, NULL)
        self.check(status)
        return rows

    def define(self, str name, function):
        """Lets SQL call a function of integers."""
        self.functions.append(function)
        self.check(
            sql.sqlite3_create_function(
                self.connection, name.encode(), -1, sql.SQLITE_UTF8, <void*>function, call_function, NULL, NULL
            )
        )
