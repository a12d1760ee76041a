// Source positions, and the debug-info instructions that the three debug sets have in common.
#pragma once

#include "ir/operands.h"

// The operands of debug instructions that Smelt follows.
enum { DEBUG_SCOPE_SCOPE = EXT_ARGUMENTS, DEBUG_SCOPE_INLINED_AT };
enum { DEBUG_INLINED_LINE = EXT_ARGUMENTS, DEBUG_INLINED_SCOPE, DEBUG_INLINED_PARENT };
enum { DEBUG_LINE_SOURCE = EXT_ARGUMENTS, DEBUG_LINE_START, DEBUG_LINE_END, DEBUG_LINE_COLUMN };
enum { DEBUG_SOURCE_FILE = EXT_ARGUMENTS };
enum { DEBUG_GLOBAL_VARIABLE = EXT_ARGUMENTS + 7 };
enum { DEBUG_VALUE_LOCAL = EXT_ARGUMENTS, DEBUG_VALUE_VALUE }; // and of DebugDeclare

// The sets number the instructions below DebugFunctionDefinition alike, so one name serves all three.
static inline bool inst_is_debug(const Inst *inst, ShaderDebugOp number) {
    return ext_set_is_debug_info(inst->ext_set) && inst_is_ext(inst, inst->ext_set, number);
}

// Whether it stands in a function, and not among the globals.
static inline bool debug_op_is_local(uint32_t number) {
    return IS_ONE_OF(number, ShaderDebugScope, ShaderDebugNoScope, ShaderDebugDeclare, ShaderDebugValue,
                     ShaderDebugFunctionDefinition, ShaderDebugLine, ShaderDebugNoLine);
}

typedef struct SourcePosition {
    const char *file;
    uint32_t line, column; // 0 if unknown
} SourcePosition;

// Safe on a module that has not been validated.
SourcePosition ir_source_position(const Module *module, const Inst *inst);
