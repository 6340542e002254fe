from "no_such_header.h" cimport anything  # error: cannot find the header 'no_such_header.h'
from "stdio.h" cimport puts, no_such_name  # error: 'stdio.h' declares no 'no_such_name'
from "stdio.h" cimport vprintf  # error: cannot import vprintf: it takes a va_list
from "only_cpp.h" cimport Widget  # error: cannot read 'only_cpp.h' as C
cimport "also_missing.h" as missing  # error: cannot find the header 'also_missing.h'
