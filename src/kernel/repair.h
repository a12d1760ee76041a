// Mends the known faults of the compilers that write kernels, where what was meant is certain.
#pragma once

#include "binary/stream.h"
#include "ir/ir.h"

// Before a kernel is loaded. If it mends anything, it warns, and the stream has new words in `arena`.
void repair_kernel_words(Arena *arena, Stream *stream);

// Takes a module as it was loaded, valid or not, and leaves a valid one alone. Warns once of each kind of fault that it
// mends, and returns whether there was any. If so, the module must be validated as it would be stored.
bool repair_kernel(Module *module);
