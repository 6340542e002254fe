# Python 2's old-style instances are gone. This module remains so that code which cimports it still compiles.
