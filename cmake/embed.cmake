# Writes the C files that src/link/embedded.h declares:
#   cmake -DOUTPUT=x.c -DNAME=symbol [-DINPUTS=files] [-DZSTD=program] -P embed.cmake    the files' bytes, joined
#   cmake -DOUTPUT=x.c -DSOURCES=folder -DCOMPILER=text [-DINPUTS=files] -P embed.cmake  the build's identity
set(header "#include \"link/embedded.h\"\n\n")

if(SOURCES)
  file(GLOB_RECURSE files "${SOURCES}/*.c" "${SOURCES}/*.h" "${SOURCES}/*.inc")
  if(NOT files)
    message(FATAL_ERROR "There are no sources in ${SOURCES}, so the cache could not tell this build from another")
  endif()
  set(hashes "${COMPILER}")
  foreach(file ${files} ${INPUTS})
    file(SHA256 ${file} hash)
    string(APPEND hashes ${hash})
  endforeach()
  string(SHA256 identity "${hashes}")
  file(WRITE ${OUTPUT} "${header}const char build_identity[] = \"${identity}\";\n")
  return()
endif()

if(ZSTD AND INPUTS)
  execute_process(COMMAND ${ZSTD} -19 --quiet --force -o ${OUTPUT}.zst ${INPUTS} COMMAND_ERROR_IS_FATAL ANY)
  set(INPUTS ${OUTPUT}.zst)
endif()
set(digits "")
foreach(file ${INPUTS})
  file(READ ${file} more HEX)
  string(APPEND digits "${more}")
endforeach()
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
file(WRITE ${OUTPUT} "${header}static _Alignas(uint32_t) const char bytes[] = \"${bytes}\";\n"
                     "const Bytes ${NAME} = {bytes, sizeof bytes - 1};\n")
