# The CMake package of pyxc.
#
#   find_package(pyxc CONFIG REQUIRED)
#   pyxc_add_module(<target> <source.pyx> [<C or C++ source>...]
#                   [CXX] [PYI] [MODULE_NAME <dotted.name>] [DIRECTIVES <name=value>...] [OPTIONS <option>...])
#
# The target is an ordinary MODULE library. `cimport` and `include` search its include directories.

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(pyxc_FOUND FALSE)
  set(pyxc_NOT_FOUND_MESSAGE "pyxc needs CMake 3.22 or later")
  return()
endif()

if(NOT TARGET Python::Module OR NOT Python_EXECUTABLE)
  include(CMakeFindDependencyMacro)
  find_dependency(Python 3.11 COMPONENTS Interpreter Development.Module)
endif()

# This file is in PREFIX/share/pyxc/cmake, or in PREFIX/lib/pythonX.Y/site-packages/pyxc/cmake. The result is not
# cached, because an isolated build installs pyxc in a new place each time.
find_program(PYXC_EXECUTABLE pyxc NO_CACHE NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH
             HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin" "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin")
if(NOT PYXC_EXECUTABLE)
  set(pyxc_FOUND FALSE)
  set(pyxc_NOT_FOUND_MESSAGE "cannot find the pyxc program; name it in PYXC_EXECUTABLE")
  return()
endif()

# Defines pyxc::runtime, once: the static library, built with the project's C compiler, and the flags that go with it.
function(_pyxc_add_runtime)
  if(TARGET pyxc::runtime)
    return()
  endif()
  set(command "${CMAKE_COMMAND}" -E env)
  if(CMAKE_C_COMPILER)
    set(compiler ${CMAKE_C_COMPILER_LAUNCHER} "${CMAKE_C_COMPILER}")
    list(JOIN compiler "' '" compiler)
    list(APPEND command "CC='${compiler}' ${CMAKE_C_COMPILER_ARG1}" "CFLAGS=${CMAKE_C_FLAGS}")
  endif()
  list(APPEND command "${PYXC_EXECUTABLE}" runtime --python "${Python_EXECUTABLE}")
  foreach(wanted cflags ldflags)
    execute_process(COMMAND ${command} --print ${wanted} OUTPUT_VARIABLE lines OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\n" ";" ${wanted} "${lines}")
  endforeach()

  set(library "${CMAKE_BINARY_DIR}/pyxc/libpyxc_runtime.a")
  add_custom_command(OUTPUT "${library}" COMMAND ${command} -o "${library}" DEPENDS "${PYXC_EXECUTABLE}"
                     COMMENT "Getting pyxc's runtime" VERBATIM)
  add_custom_target(pyxc_runtime_library DEPENDS "${library}")
  add_library(pyxc::runtime INTERFACE IMPORTED GLOBAL)
  add_dependencies(pyxc::runtime pyxc_runtime_library)
  target_compile_options(pyxc::runtime INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${cflags}>")
  target_link_libraries(pyxc::runtime INTERFACE "${library}" ${ldflags})
endfunction()

function(pyxc_add_module target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "CXX;PYI" "MODULE_NAME" "DIRECTIVES;OPTIONS")
  if(NOT source MATCHES "\\.pyx?$")
    message(FATAL_ERROR "pyxc_add_module: the first source must be a .pyx or .py file, not '${source}'")
  endif()
  if(arg_CXX AND NOT CMAKE_CXX_COMPILER_LOADED)
    message(FATAL_ERROR "pyxc_add_module: CXX needs that language in project()")
  endif()
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source PARENT_PATH source_folder)
  cmake_path(GET source STEM stem)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.pyxc")

  set(options ${arg_OPTIONS})
  set(name "${stem}")
  set(code "${folder}/${stem}.c")
  set(byproducts "")
  if(arg_CXX OR NOT CMAKE_C_COMPILER_LOADED)
    set(code "${folder}/${stem}.cpp")
  endif()
  if(arg_CXX)
    list(APPEND options --cplus)
  endif()
  if(arg_PYI)
    list(APPEND options --pyi)
    set(byproducts "${folder}/${stem}.pyi")
  endif()
  if(arg_MODULE_NAME)
    list(APPEND options --module-name "${arg_MODULE_NAME}")
    if(NOT stem STREQUAL "__init__")
      string(REGEX REPLACE "^.*\\." "" name "${arg_MODULE_NAME}")
    endif()
  endif()
  foreach(directive IN LISTS arg_DIRECTIVES)
    list(APPEND options -X "${directive}")
  endforeach()

  set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  set(macros "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  add_custom_command(
    OUTPUT "${code}"
    BYPRODUCTS ${byproducts}
    COMMAND "${PYXC_EXECUTABLE}" translate -q "${source}" -o "${code}" --depfile "${code}.d"
            --python "${Python_EXECUTABLE}" ${options} "$<$<CONFIG:Debug>:--debug>"
            "-I$<JOIN:${includes},;-I>" "$<$<BOOL:${macros}>:-D$<JOIN:${macros},;-D>>"
    DEPENDS "${source}" "${PYXC_EXECUTABLE}"
    DEPFILE "${code}.d"
    COMMENT "Translating ${stem} with pyxc"
    COMMAND_EXPAND_LISTS VERBATIM)

  _pyxc_add_runtime()
  Python_add_library(${target} MODULE WITH_SOABI "${code}" ${arg_UNPARSED_ARGUMENTS})
  target_include_directories(${target} PRIVATE "${source_folder}" "${folder}")
  target_link_libraries(${target} PRIVATE pyxc::runtime)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME "${name}" PYXC_PYI "${byproducts}")
endfunction()
