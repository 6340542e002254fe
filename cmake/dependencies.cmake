# Each library comes from the system if it is there, and otherwise from a pinned release.
include(FetchContent)

# Downloads into ${name}_SOURCE_DIR. With HEADERS_ONLY, the library's own CMake files are not run.
macro(pyxc_download name repository tag)
  message(STATUS "${name} is not installed, so ${repository} ${tag} is downloaded; scripts/setup installs it instead")
  set(subfolder "")
  if("HEADERS_ONLY" STREQUAL "${ARGN}")
    set(subfolder SOURCE_SUBDIR not-configured)
  endif()
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW TRUE
                       ${subfolder})
  FetchContent_MakeAvailable(${name})
endmacro()

find_package(Threads REQUIRED)

find_package(fmt 8 QUIET)
set(PYXC_FMT fmt::fmt)
if(NOT fmt_FOUND)
  set(FMT_INSTALL OFF)
  pyxc_download(fmt fmtlib/fmt 9.1.0)
elseif(SKBUILD)
  # The system's is a shared library, which a wheel cannot count on. As headers alone it slows every file's compile.
  set(PYXC_FMT fmt::fmt-header-only)
  if(fmt_VERSION VERSION_GREATER_EQUAL 9.1 AND fmt_VERSION VERSION_LESS 10)
    set(PYXC_FMT pyxc_fmt)
    add_library(pyxc_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cpp)
    target_include_directories(pyxc_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
endif()

find_path(PYXC_CLI11_INCLUDE CLI/CLI.hpp)
if(NOT PYXC_CLI11_INCLUDE)
  pyxc_download(cli11 CLIUtils/CLI11 v2.1.2 HEADERS_ONLY)
  set(PYXC_CLI11_INCLUDE ${cli11_SOURCE_DIR}/include)
endif()

find_path(PYXC_XXHASH_INCLUDE xxhash.h)
if(NOT PYXC_XXHASH_INCLUDE)
  pyxc_download(xxhash Cyan4973/xxHash v0.8.1 HEADERS_ONLY)
  set(PYXC_XXHASH_INCLUDE ${xxhash_SOURCE_DIR})
endif()

if(PYXC_TESTS)
  find_package(Catch2 2 QUIET)
  if(NOT Catch2_FOUND)
    pyxc_download(Catch2 catchorg/Catch2 v2.13.10)
  endif()
endif()

if(PYXC_PYTHON_PACKAGE)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 2.10 CONFIG QUIET)
  if(NOT pybind11_FOUND)
    pyxc_download(pybind11 pybind/pybind11 v2.13.6)
  endif()
endif()
