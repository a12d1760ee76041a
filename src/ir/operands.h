// Names for the operands of the instructions that Smelt looks into, as indexes into Inst.operands.
// A plural names the first of a run.
#pragma once

#include "binary/decode.h"
#include "ir/ir.h"

enum { ENTRY_MODEL, ENTRY_FUNCTION, ENTRY_NAME };
enum { MODE_FUNCTION, MODE_MODE, MODE_VALUES };
enum { MODEL_ADDRESSING, MODEL_MEMORY };
enum { LINE_FILE, LINE_LINE, LINE_COLUMN };
enum { EXT_SET, EXT_NUMBER, EXT_ARGUMENTS };

enum { NUMBER_WIDTH, INT_SIGNEDNESS, FLOAT_ENCODING = INT_SIGNEDNESS };
enum { TYPE_ELEMENT, TYPE_LENGTH }; // of vectors and matrices; an array's length is an id
enum { POINTER_STORAGE, POINTER_POINTEE };
enum { FORWARD_POINTER, FORWARD_STORAGE };
enum { SIGNATURE_RESULT, SIGNATURE_PARAMETERS };
enum {
    IMAGE_SAMPLED_TYPE,
    IMAGE_DIM,
    IMAGE_DEPTH,
    IMAGE_ARRAYED,
    IMAGE_MULTISAMPLED,
    IMAGE_SAMPLED,
    IMAGE_FORMAT,
    IMAGE_ACCESS
};
enum { SAMPLED_UNKNOWN, SAMPLED_TEXTURE, SAMPLED_STORAGE }; // the values of IMAGE_SAMPLED
enum { SAMPLER_ADDRESSING, SAMPLER_IS_NORMALIZED, SAMPLER_FILTER };
enum { SPEC_OPCODE, SPEC_OPERANDS };

enum { VARIABLE_STORAGE, VARIABLE_INITIALIZER };
enum { UNTYPED_VARIABLE_DATA = VARIABLE_STORAGE + 1, UNTYPED_VARIABLE_INITIALIZER };
enum { LOAD_POINTER, LOAD_ACCESS };
enum { STORE_POINTER, STORE_VALUE, STORE_ACCESS };
enum { COPY_TARGET, COPY_SOURCE, COPY_ACCESS };
enum { COPY_SIZE = COPY_ACCESS, SIZED_COPY_ACCESS }; // of OpCopyMemorySized
enum { CHAIN_BASE, CHAIN_INDEXES };
enum { UNTYPED_POINTEE }; // comes before the operands that the typed form of an instruction has
enum { ATOMIC_POINTER, ATOMIC_SCOPE, ATOMIC_SEMANTICS, ATOMIC_VALUE };

enum { EXTRACT_COMPOSITE, EXTRACT_INDEXES };
enum { INSERT_OBJECT, INSERT_COMPOSITE, INSERT_INDEXES };
enum { SHUFFLE_FIRST, SHUFFLE_SECOND, SHUFFLE_COMPONENTS };
enum { SELECT_CONDITION, SELECT_TRUE, SELECT_FALSE };
#define SHUFFLE_UNDEFINED UINT32_MAX

enum { FUNCTION_CONTROL, FUNCTION_TYPE };
enum { CALL_FUNCTION, CALL_ARGUMENTS };
enum { PHI_VALUE, PHI_BLOCK }; // within each pair
enum { MERGE_BLOCK, SELECTION_CONTROL, LOOP_CONTINUE = SELECTION_CONTROL, LOOP_CONTROL };
enum { BRANCH_TARGET };
enum { BRANCH_CONDITION, BRANCH_TRUE, BRANCH_FALSE };
enum { SWITCH_SELECTOR, SWITCH_DEFAULT, SWITCH_CASES };

// The index of an entry point's first interface variable.
static inline uint32_t entry_interface(const Inst *entry) {
    return ENTRY_NAME + string_words(inst_string(entry, ENTRY_NAME));
}

static inline bool inst_is_ext(const Inst *inst, ExtSet set, uint32_t number) {
    return inst->ext_set == set && inst->op != OpExtInstImport && inst->operands[EXT_NUMBER] == number;
}

// One set of the memory operands of a load, a store or a copy. What it lacks is 0.
typedef struct MemoryOperands {
    uint32_t mask, alignment;
    Id available, visible; // scopes
    uint32_t end;          // the index of what follows
} MemoryOperands;

MemoryOperands memory_operands(const Inst *inst, uint32_t first);

// A copy's second set is the source's. If it has only one, that is for both.
static inline MemoryOperands source_operands(const Inst *copy, MemoryOperands target) {
    return target.end < copy->count ? memory_operands(copy, target.end) : target;
}

// Sets the kinds of the instruction's operands, and its ext_set. `first_operand` is operand 0 as an id of
// this module, where that is an id. Returns NULL, or what is wrong.
const char *ir_decode(Module *module, Inst *inst, const OpInfo *info, Id first_operand);
