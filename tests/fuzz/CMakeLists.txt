# The fuzzers. With -DPYXC_FUZZ=ON every layer is instrumented; scripts/fuzz builds and runs them.
function(pyxc_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LAYERS")
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL watchdog.c ${arg_SOURCES})
  target_compile_options(fuzz_${name} PRIVATE ${PYXC_WARNINGS})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LAYERS})
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()

add_library(fuzz_translation STATIC EXCLUDE_FROM_ALL translation.cpp)
target_compile_definitions(fuzz_translation PUBLIC PYXC_CHECKOUT="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_translation PUBLIC pyxc_lower pyxc_passes pyxc_emit)

pyxc_fuzzer(lexer SOURCES lexer.cpp LAYERS pyxc_syntax)
pyxc_fuzzer(parser SOURCES parser.cpp LAYERS pyxc_syntax)
pyxc_fuzzer(sema SOURCES sema.cpp mutator.cpp LAYERS fuzz_translation)
pyxc_fuzzer(declarations SOURCES declarations.cpp LAYERS fuzz_translation)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
pyxc_fuzzer(format SOURCES format.c ${PROJECT_SOURCE_DIR}/runtime/src/view_format.c LAYERS Python::Module)
target_include_directories(fuzz_format PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_SOURCE_DIR}/runtime/src)
