# The POSIX headers, one module for each.
