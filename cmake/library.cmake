# The library, compiled once and linked twice: smelt::smelt is static, and smelt::shared is not.
smelt_glob_sources(sources src)
add_library(smelt_objects OBJECT ${sources})
target_include_directories(smelt_objects BEFORE PUBLIC include src) # before those of an enclosing project
set(SMELT_LIBM "")
if(NOT MSVC)
  set(SMELT_LIBM m)
  # The Metal back end's tables leave out the columns that are zero.
  file(GLOB_RECURSE metal_sources "${source_pattern}/src/msl/*.c")
  set_source_files_properties(${metal_sources} PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/libclc.cmake)
target_link_libraries(smelt_objects PUBLIC ${SMELT_LIBM} ${SMELT_ZSTD})

add_library(smelt_shared SHARED $<TARGET_OBJECTS:smelt_objects>)
set_target_properties(smelt_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME shared)
target_link_libraries(smelt_shared PRIVATE ${SMELT_ZSTD})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # The tables' pointers take an eighth of the library in relocations, unless libc can load them packed.
  include(CheckLinkerFlag)
  include(CheckSymbolExists)
  check_symbol_exists(DT_RELR elf.h SMELT_LIBC_UNPACKS_RELOCATIONS)
  check_linker_flag(C LINKER:-z,pack-relative-relocs SMELT_LINKER_PACKS_RELOCATIONS)
  if(SMELT_LIBC_UNPACKS_RELOCATIONS AND SMELT_LINKER_PACKS_RELOCATIONS)
    target_link_options(smelt_shared PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
elseif(WIN32)
  # The DLL's exports are listed apart, since marks in the objects would make the static library's users export them.
  file(GLOB public_headers CONFIGURE_DEPENDS "${source_pattern}/include/smelt/*.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
  set(exports "")
  foreach(header ${public_headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nSMELT_API [^(]*" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](smelt_[a-z0-9_]+)$" "\\1\n")
    string(APPEND exports ${declarations})
  endforeach()
  file(CONFIGURE OUTPUT smelt.def CONTENT "EXPORTS\n${exports}")
  target_sources(smelt_shared PRIVATE ${PROJECT_BINARY_DIR}/smelt.def)
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT SMELT_INSTALL)
  set_target_properties(smelt_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# An archive would show every internal name to the program that links it. Where the tools allow, it holds
# one object in which only the smelt_* names are global, with zstd's decompressor inside.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND NOT SMELT_SANITIZE)
  set(inside "")
  if(SMELT_ZSTD AND SMELT_ZSTD_ARCHIVE)
    set(inside ${SMELT_ZSTD_ARCHIVE})
    set(SMELT_ZSTD "")
  endif()
  get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(merged ${PROJECT_BINARY_DIR}/smelt$<${has_configurations}:-$<CONFIG>>.o)
  target_compile_options(smelt_objects PRIVATE -fno-lto) # objcopy cannot hide a name in the compiler's own form
  set_target_properties(smelt_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:smelt_objects> ${inside}
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden --wildcard --keep-global-symbol=smelt_* ${merged}
    DEPENDS smelt_objects $<TARGET_OBJECTS:smelt_objects> COMMAND_EXPAND_LISTS VERBATIM)
  add_library(smelt_static STATIC ${merged})
else()
  add_library(smelt_static STATIC $<TARGET_OBJECTS:smelt_objects>)
endif()

# MinGW's `ld -r` spoils the tables by which longjmp unwinds, so there the internal names get a prefix instead.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(smelt_objects PRIVATE -fno-lto -mcmodel=small) # or each table has a second name, .refptr.*
  set_target_properties(smelt_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  add_custom_command(TARGET smelt_static POST_BUILD
    COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:smelt_static> -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY}
            -P ${CMAKE_CURRENT_LIST_DIR}/prefix-names.cmake VERBATIM)
endif()
set_target_properties(smelt_static PROPERTIES EXPORT_NAME smelt)
target_link_libraries(smelt_static PRIVATE ${SMELT_ZSTD})

foreach(library smelt_static smelt_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME smelt LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${SMELT_LIBM})
endforeach()
add_library(smelt::smelt ALIAS smelt_static)
add_library(smelt::shared ALIAS smelt_shared)
