// From words to the IR.
#pragma once

#include "binary/stream.h"
#include "ir/ir.h"

// Fails the job unless the operands fit the grammar, every id is defined exactly once, and every
// instruction is in its right part of the module. Nothing else is checked: that is the validator's job.
// The module keeps no pointer into the stream. A `max_id_bound` of 0 is the specification's limit.
Module *ir_load(Job *job, const Stream *stream, uint32_t max_id_bound);

// The second half of ir_load: links the records, which are in file order, into sections, functions and
// blocks, and hangs annotations and locations on them.
void ir_arrange(Module *module);

// A part of that. `last` is the last name or decoration in the file.
void ir_hang_annotations(Module *module, Id last);

// The only section in which the opcode may stand; SectionNone if it may stand in a function.
Section ir_section_of(uint32_t op);
