cmake_minimum_required(VERSION 3.22)
project(spread LANGUAGES C)

find_package(pyxc CONFIG REQUIRED)
pyxc_add_module(spread src/spread_cmake/_spread.pyx PYI)

install(TARGETS spread DESTINATION spread_cmake)
install(FILES $<TARGET_PROPERTY:spread,PYXC_PYI> DESTINATION spread_cmake)
