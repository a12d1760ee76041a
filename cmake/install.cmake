# What `cmake --install` installs. Each file finds the others by a relative path, so the whole can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/staged)

install(TARGETS smelt_static smelt_shared EXPORT smelt INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/smelt TYPE INCLUDE)

# ---- The CMake package, and pkg-config's ----

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/smelt)
write_basic_package_version_file(${staged}/smelt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT smelt NAMESPACE smelt:: FILE smelt-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/smelt-config.cmake cmake/smelt-shaders.cmake ${staged}/smelt-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(private_libraries -lm)
if(SMELT_ZSTD)
  string(APPEND private_libraries " -lzstd")
endif()
configure_file(cmake/smelt.pc.in ${staged}/smelt.pc @ONLY)
install(FILES ${staged}/smelt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- The manual, and the licences of all that is in the binaries ----

install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

file(READ cmake/copyright.txt notices)
foreach(file ${embedded_notices})
  file(READ ${file} notice)
  string(APPEND notices "\n======== ${file} ========\n\n${notice}")
endforeach()
file(WRITE ${staged}/copyright "${notices}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/copyright.txt ${embedded_notices})
install(FILES ${staged}/copyright TYPE DOC)

# ---- The program ----

if(SMELT_BUILD_CLI)
  install(TARGETS smelt EXPORT smelt)
  install(CODE "set(program \"${CMAKE_INSTALL_BINDIR}/$<TARGET_FILE_NAME:smelt>\")
                set(folder \"${CMAKE_INSTALL_LIBEXECDIR}/smelt/spirv-tools\")")
  install(SCRIPT cmake/install-links.cmake)
endif()

# The man page and the completions are made from --help, so they need a program that runs here.
set(runnable "${SMELT_PROGRAM}")
if(NOT CMAKE_CROSSCOMPILING)
  set(runnable $<TARGET_FILE:smelt>)
endif()
if(SMELT_BUILD_CLI AND runnable)
  file(GLOB manual_scripts "${source_pattern}/cmake/manual/*")
  add_custom_command(OUTPUT ${staged}/smelt.1 ${staged}/smelt.bash ${staged}/_smelt ${staged}/smelt.fish
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=${runnable} -DFOLDER=${staged} -P ${PROJECT_SOURCE_DIR}/cmake/manual/write.cmake
    DEPENDS ${runnable} ${manual_scripts} COMMENT "Writing the man page and the completions" VERBATIM)
  add_custom_target(smelt_manual ALL DEPENDS ${staged}/smelt.1)
  install(FILES ${staged}/smelt.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${staged}/smelt.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME smelt)
  install(FILES ${staged}/_smelt DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES ${staged}/smelt.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(cmake/deb.cmake)
endif()
