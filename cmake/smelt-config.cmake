# find_package(smelt) gives smelt::smelt, smelt::shared, smelt::program if it was built, and smelt_add_shaders().
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(smelt_FOUND FALSE)
  set(smelt_NOT_FOUND_MESSAGE "Smelt's package needs CMake 3.21 or later.")
  return()
endif()
# Where /lib is a link to /usr/lib, the package may be found through it, and the headers are not in /include.
get_filename_component(_smelt_folder ${CMAKE_CURRENT_LIST_DIR} REALPATH)
include(${_smelt_folder}/smelt-targets.cmake)
include(${_smelt_folder}/smelt-shaders.cmake)
unset(_smelt_folder)
