# std::pair, which <utility> declares.

from libcpp.utility cimport pair
