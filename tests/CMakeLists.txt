find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_library(CMOCKA cmocka REQUIRED)
add_compile_definitions(_XOPEN_SOURCE=700)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

# Each folder's .spvasm files are file tests: see harness/file_tests.py.
file(GLOB_RECURSE file_tests CONFIGURE_DEPENDS RELATIVE ${here} "${source_pattern}/tests/*.spvasm")
list(TRANSFORM file_tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES file_tests)
foreach(folder ${file_tests})
  add_test(NAME ${folder}/files
    COMMAND Python3::Interpreter -B ${here}/harness/file_tests.py $<TARGET_FILE:smelt> ${here}/${folder})
endforeach()

# Each NAME_test.c is a cmocka program, which may use the library's internals.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${here} "${source_pattern}/tests/*_test.c")
foreach(source ${unit_tests})
  string(REGEX REPLACE "_test.c$" "" name ${source})
  string(MAKE_C_IDENTIFIER ${name}_test target)
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE ${here})
  target_link_libraries(${target} PRIVATE smelt_objects ${CMOCKA})
  add_test(NAME ${name} COMMAND ${target})
endforeach()

# Each NAME_test.py is a unittest module, which finds the build through harness/paths.py.
file(GLOB_RECURSE script_tests CONFIGURE_DEPENDS RELATIVE ${here} "${source_pattern}/tests/*_test.py")
foreach(source ${script_tests})
  string(REGEX REPLACE "_test.py$" "" name ${source})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${here}/${source})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "PYTHONPATH=${here};SMELT_BUILD=${PROJECT_BINARY_DIR}")
endforeach()

# The oracles and the harnesses that are programs build themselves.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${here} "${source_pattern}/tests/*/CMakeLists.txt")
list(FILTER programs INCLUDE REGEX "/")
list(FILTER programs EXCLUDE REGEX "^package/") # a user's project
foreach(list_file ${programs})
  get_filename_component(folder ${list_file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
