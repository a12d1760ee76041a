// Putting code under a condition, in control flow that stays structured; and finding the loops that need one.
#pragma once

#include "msl/dialect.h"

// ---- guards.c ----

// Leaves a loop's header with only its phis, its merge instruction and a branch. Returns the block that follows it,
// which is an ordinary one and may be split.
Block *isolate_header(Module *module, Block *header);

// Does that if the instruction is in a loop's header.
void leave_loop_header(Module *module, const Inst *inst);

// Makes the instructions from `first` on wait for `if (condition) {}`, and returns a builder within those braces,
// before their OpBranch. The block must not be a loop's header.
Builder insert_condition(Module *module, Inst *first, Id condition);

// The same, with a return within the braces. Only before tidying.
void return_if(Module *module, Inst *first, Id condition);

// ---- endless_loops.c ----

// The headers of the loops that are not proved to end.
Ids find_endless_loops(Arena *arena, Module *module, const Function *function);
