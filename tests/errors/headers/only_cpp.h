// Valid only as C++, under a name that suggests C.
class Widget {};
