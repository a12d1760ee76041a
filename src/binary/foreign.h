// The files that are given in place of a module by mistake. Each function gives a message, or NULL.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// An archive or a pointer: what no program could take for the file that it holds or stands for.
const char *describe_wrapper(Arena *arena, Bytes bytes);

// That, or the code of another compiler, or its source. `name` may be NULL.
const char *describe_foreign_file(Arena *arena, Bytes bytes, const char *name);
