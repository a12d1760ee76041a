# docs/building.md describes the options, the targets and what is installed.
cmake_minimum_required(VERSION 3.21)
project(smelt VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Assembles, validates, links and optimizes SPIR-V, and translates it to Metal")

find_path(SMELT_JANSSON_INCLUDE jansson.h)
find_library(JANSSON jansson)
if(PROJECT_IS_TOP_LEVEL OR (JANSSON AND SMELT_JANSSON_INCLUDE))
  set(wants_program ON)
else()
  set(wants_program OFF)
endif()

option(SMELT_BUILD_CLI "Build the smelt program (needs jansson)" ${wants_program})
option(SMELT_BUILD_TESTS "Build the tests (needs cmocka, Vulkan and Python)" OFF)
option(SMELT_INSTALL "Add Smelt's files to what is installed" ${PROJECT_IS_TOP_LEVEL})
option(SMELT_WERROR "Treat warnings as errors" OFF)
option(SMELT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF) # files reuse the names of static functions

if(NOT MSVC)
  add_compile_options(-Wall -Wextra $<$<BOOL:${SMELT_WERROR}>:-Werror>)
  # Constant folding must be exact, whatever flags an enclosing project has set. To link with -ffast-math would
  # flush subnormal numbers in the whole process.
  add_compile_options(-fno-fast-math -ffp-contract=off)
  add_link_options(-fno-fast-math)
endif()
if(SMELT_SANITIZE)
  add_compile_definitions(SMELT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# The source folder as file(GLOB) must be given it, which would take the brackets in "smelt [2]" for a pattern.
string(REGEX REPLACE "[[*?]" "[\\0]" source_pattern "${PROJECT_SOURCE_DIR}")

# The C files of a folder. NAME_posix.c and NAME_windows.c are two forms of one file, of which the system takes its own.
function(smelt_glob_sources variable folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${source_pattern}/${folder}/*.c")
  if(WIN32)
    list(FILTER files EXCLUDE REGEX "_posix\\.c$")
  else()
    list(FILTER files EXCLUDE REGEX "_windows\\.c$")
  endif()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

include(cmake/library.cmake)
if(SMELT_BUILD_CLI)
  include(cmake/program.cmake)
endif()
include(cmake/smelt-shaders.cmake)
if(SMELT_INSTALL)
  include(cmake/install.cmake)
endif()

if(SMELT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
