# The targets choose their options with the program's own flags. Any compiler checks their sources, but only clang, in
# the sanitized build, makes a program of them.
file(GLOB fuzz_sources CONFIGURE_DEPENDS "${source_pattern}/tests/fuzz/*.c")
add_library(fuzz_objects OBJECT ${fuzz_sources} ../oracles/mutator/edit.c ../oracles/mutator/mutate.c
            ../oracles/mutator/vary.c)
target_include_directories(fuzz_objects PRIVATE .. ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(fuzz_objects PRIVATE smelt_objects)
if(NOT SMELT_SANITIZE OR NOT CMAKE_C_COMPILER_ID STREQUAL "Clang")
  return()
endif()

# Edges alone, which cost the other tests little. To trace comparisons would let addresses into a fixed run.
foreach(target smelt_objects smelt)
  target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()
add_executable(smelt-fuzz "$<FILTER:$<TARGET_OBJECTS:smelt>,EXCLUDE,/main\\.c\\.o$>")
target_link_libraries(smelt-fuzz PRIVATE fuzz_objects smelt_objects ${JANSSON})
target_link_options(smelt-fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=exit,--wrap=json_loadb)
