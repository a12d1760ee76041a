// What the build generates: see cmake/embed.cmake.
#pragma once

#include "base/bytes.h"

// A hash of Smelt's sources, its compiler and its libclc.
extern const char build_identity[];

// For 32 and 64-bit pointers: SPIR-V, or a zstd frame of it. Empty where the build has none, as is then the notice.
extern const Bytes embedded_libclc32, embedded_libclc64, embedded_libclc_notice;
