# The C standard library, one module for each header.
