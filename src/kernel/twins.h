// LLVM 22's back end may give a variable the type that one of its uses suggests, and so shrink an array to one element.
// The module is valid, and shows no sign of it. So in the IR each variable is given a twin, which keeps the declared
// type because nothing uses it.
#pragma once

#include "ir/ir.h"

// Variable n has the decoration MaxByteOffset FIRST_TWIN_TAG + 2n, and its twin the next number.
enum { FIRST_TWIN_TAG = 1 << 30 };

// Gives each variable that has shrunk its twin's type, and removes the twins and the tags, of which there are at most
// `pair_count` pairs. The module need not be valid.
void restore_variables(Module *module, uint32_t pair_count);
