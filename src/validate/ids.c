// What an id may name, and from where. Also notes what each function calls and uses, for later rules.
#include "ir/debug.h"
#include "validate/rules.h"

// Most operands are ordinary values from near by, and need no look beyond Validator.ranges. That has for each id, once
// its definition has passed, the block or the function in which any instruction may use it; or one of these; or 0.
#define ANYWHERE UINT32_MAX
#define AS_RESULT_TYPE (UINT32_MAX - 1)

static bool declares_type(const Inst *inst) {
    return !inst->type && inst->section == SectionGlobals && op_is_type(inst->op);
}

// Whether it only says something about the program, so that its operands may be anything.
static bool is_commentary(const Inst *inst) {
    if (op_is_extended(inst->op)) return ext_set_is_non_semantic(inst->ext_set) || ext_set_is_debug_info(inst->ext_set);
    OpClass family = grammar_op(inst->op)->op_class;
    return family == ClassDebug || family == ClassAnnotation;
}

static bool names_functions(Op op) {
    return IS_ONE_OF(op, OpFunctionCall, OpEntryPoint, OpConditionalEntryPointINTEL, OpExecutionMode, OpExecutionModeId,
                     OpEnqueueKernel, OpGetKernelNDrangeSubGroupCount, OpGetKernelNDrangeMaxSubGroupSize,
                     OpGetKernelWorkGroupSize, OpGetKernelPreferredWorkGroupSizeMultiple,
                     OpGetKernelLocalSizeForSubgroupCount, OpGetKernelMaxNumSubgroups, OpCooperativeMatrixReduceEXT,
                     OpCooperativeMatrixPerElementOpEXT, OpCooperativeMatrixLoadTensorNV,
                     OpConstantFunctionPointerINTEL);
}

static bool names_labels(const Inst *inst, uint32_t index) {
    if (inst->op == OpPhi) return index % 2 == PHI_BLOCK;
    if (inst->op == OpBranchConditional || inst->op == OpSwitch) return index != 0;
    if (inst->op == OpLoopMerge) return index <= LOOP_CONTINUE;
    return inst->op == OpBranch || inst->op == OpSelectionMerge;
}

static bool names_types(const Inst *inst, uint32_t index) {
    if (op_is_type(inst->op) || inst->op == OpTypeForwardPointer || inst->op == OpTypeStructContinuedINTEL) return true;
    Op op = inst->op;
    if (op == OpSpecConstantOp) {
        op = inst->operands[SPEC_OPCODE];
        index -= SPEC_OPERANDS;
    }
    if (op == OpExecutionModeId) return inst->operands[MODE_MODE] == ExecutionModeFPFastMathDefault;
    if (op == OpFunction) return index == FUNCTION_TYPE;
    if (op == OpUntypedVariableKHR) return index == UNTYPED_VARIABLE_DATA;
    return index == 0 &&
           IS_ONE_OF(op, OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR, OpUntypedPtrAccessChainKHR,
                     OpUntypedInBoundsPtrAccessChainKHR, OpUntypedArrayLengthKHR, OpCooperativeMatrixLengthKHR,
                     OpCooperativeMatrixLengthNV, OpConstantSizeOfEXT, OpUntypedImageTexelPointerEXT, OpSizeOf,
                     OpUntypedVariableLengthArrayINTEL, OpAsmINTEL, OpAbortKHR);
}

static bool debug_may_look_ahead(const Inst *inst, uint32_t index) {
    enum { FUNCTION_DEFINITION = EXT_ARGUMENTS + 9, COMPOSITE_MEMBERS = EXT_ARGUMENTS + 9 };
    if (inst->op == OpExtInstWithForwardRefsKHR) return index != EXT_SET;
    if (inst->ext_set != ExtSetOpenclDebug && inst->ext_set != ExtSetLegacyDebug) return false;
    if (inst_is_debug(inst, ShaderDebugFunction)) return index == FUNCTION_DEFINITION;
    return inst_is_debug(inst, ShaderDebugTypeComposite) &&
           index + (inst->ext_set == ExtSetLegacyDebug) >= COMPOSITE_MEMBERS;
}

// SPIR-V 2.4 lists the forward references that are allowed.
static NOT_INLINE bool may_look_ahead(const Validator *v, const Inst *inst, uint32_t index, const Inst *target) {
    if (inst->op == OpPhi || names_labels(inst, index) || inst->op == OpTypeForwardPointer) return true;
    if (op_is_extended(inst->op)) return debug_may_look_ahead(inst, index);
    if (op_is_type(inst->op)) return as_type(v, target->id)->id; // by OpTypeForwardPointer
    if (inst->op == OpGroupDecorate || inst->op == OpGroupMemberDecorate) return index != GROUP_USE_GROUP;
    if (inst->section == SectionEntryPoints || inst->section == SectionExecutionModes) return true;
    if (inst->op == OpName || inst->op == OpMemberName || grammar_op(inst->op)->op_class == ClassAnnotation)
        return true;
    return inst->op == OpGraphEntryPointARM || (target->op == OpFunction && names_functions(inst->op));
}

static NOT_INLINE void check_non_value(Validator *v, uint32_t index, const Inst *target) {
    const Inst *inst = v->inst;
    if (names_labels(inst, index)) {
        REQUIRE(v, target->op == OpLabel, "%s is not a label", name_of(v, target->id));
    } else if (op_is_extended(inst->op) ? index == EXT_SET || is_commentary(inst) : is_commentary(inst)) {
        return;
    } else if (target->op == OpFunction) {
        REQUIRE(v, names_functions(inst->op), "%s is a function, and %s cannot use one", name_of(v, target->id),
                op_name(v));
    } else if (op_is_type(target->op)) {
        REQUIRE(v, names_types(inst, index), "%s is a type, where a value is needed", name_of(v, target->id));
        REQUIRE(v,
                target->op != OpTypeFunction || inst->op == OpFunction || has(v, CapabilityFunctionPointersINTEL) ||
                    inst->op == OpAsmINTEL,
                "%s is a function type, which only OpFunction may use", name_of(v, target->id));
    } else {
        REQUIRE(v,
                IS_ONE_OF(target->op, OpAliasDomainDeclINTEL, OpAliasScopeDeclINTEL, OpAliasScopeListDeclINTEL,
                          OpAsmTargetINTEL, OpConstantStringAMDX, OpSpecConstantStringAMDX),
                "%s is not a value: %s has no type", name_of(v, target->id), grammar_op_name(target->op));
    }
}

static void note_use(Validator *v, const Inst *target) {
    FunctionFacts *function = v->function;
    const Inst *inst = v->inst;
    if (target->op == OpFunction) {
        if (inst->op != OpFunctionCall) return;
        VEC_PUSH(v->arena, &function->callees, target->id);
        facts_of(v, target->id)->is_called = true;
    } else if (target->parent) {
        REQUIRE(v, target->id > function->id && target->id < function->end, "%s belongs to another function",
                name_of(v, target->id));
        // What the first block defines is in reach everywhere, and phis have a rule of their own.
        bool is_distant = target->op != OpLabel && target->op != OpFunctionParameter && inst->op != OpPhi &&
                          target->parent != inst->parent && inst->parent && target->parent != function->first_label;
        if (is_distant) VEC_PUSH(v->arena, &function->distant_uses, (DistantUse){inst->id, target->id});
    } else if (is_variable(target) && (!function->globals.count || VEC_LAST(&function->globals) != target->id)) {
        VEC_PUSH(v->arena, &function->globals, target->id);
        ir_get(v->module, target->id)->scratch = target->id;
    }
}

static NOT_INLINE void check_operand(Validator *v, uint32_t index, bool is_branching) {
    const Inst *inst = v->inst, *target = inst_of(v, inst->operands[index]);
    if (target->id >= inst->id) {
        REQUIRE(v, may_look_ahead(v, inst, index, target), "%s is used before it is defined", name_of(v, target->id));
    }
    if (!target->type || target->op == OpFunction || (is_branching && names_labels(inst, index))) {
        check_non_value(v, index, target);
    } else if (ext_set_is_non_semantic(target->ext_set)) {
        REQUIRE(v, op_is_extended(inst->op) ? ext_set_is_non_semantic(inst->ext_set) : is_commentary(inst),
                "%s is non-semantic, so only non-semantic instructions may use it", name_of(v, target->id));
    } else if (ext_set_is_debug_info(target->ext_set) && op_of(v, target->type) != OpTypeVoid) {
        REQUIRE_FOR_PASSES(v, is_commentary(inst), "%s is debug information, so it is no value",
                           name_of(v, target->id));
    } else if ((target->op == OpExtInst || target->op == OpFunctionCall) && op_of(v, target->type) == OpTypeVoid) {
        REQUIRE_FOR_PASSES(v, is_commentary(inst), "%s is void, so it is no value", name_of(v, target->id));
    }
    if (v->function) {
        if (target->parent != inst->parent || target->op == OpFunction) note_use(v, target);
    } else if (inst->section >= SectionGlobals && target->parent && target->op != OpFunction) {
        REQUIRE(v, is_commentary(inst), "%s belongs to a function", name_of(v, target->id));
    }
}

static void enter_function(Validator *v) {
    const Function *function = ir_function(v->module, v->inst->id);
    v->function = facts_of(v, function->id);
    v->function->id = function->id;
    v->function->first_label = function->first ? function->first->id : 0;
    Id end = function->last ? function->last->insts.last : function->id;
    while (op_of(v, end) != OpFunctionEnd) end++;
    v->function->end = end;
}

static NOT_INLINE void check_result_type(Validator *v) {
    const Inst *type = inst_of(v, v->inst->type);
    REQUIRE(v, declares_type(type), "its result type, %s, is not a type", name_of(v, type->id));
    REQUIRE(v, type->id < v->inst->id, "%s is used before it is defined", name_of(v, type->id));
    REQUIRE(v, type->op != OpTypeFunction || is_commentary(v->inst), "%s is a function type, which no value can have",
            name_of(v, type->id));
}

static inline Id range_of(const Validator *v, const Inst *inst) {
    if (!inst->type) return declares_type(inst) && inst->op != OpTypeFunction ? AS_RESULT_TYPE : 0;
    if (inst->op == OpFunction || op_of(v, inst->type) == OpTypeVoid) return 0;
    if (ext_set_is_non_semantic(inst->ext_set) || ext_set_is_debug_info(inst->ext_set)) return 0;
    if (!inst->parent) return is_variable(inst) ? 0 : ANYWHERE;
    return inst->parent == v->function->first_label ? v->function->id : inst->parent;
}

static inline void check_ids(Validator *v, const Inst *inst) {
    if (inst->op == OpLabel || inst->op == OpDecorate || inst->op == OpName) return; // the last two may name anything
    if (inst->op == OpFunction) enter_function(v);
    if (inst->op == OpFunctionEnd) v->function = NULL;
    Id *ranges = v->ranges;
    if (ranges[inst->type] != AS_RESULT_TYPE) check_result_type(v);
    bool is_branching = grammar_op(inst->op)->op_class == ClassControlFlow;
    Id block = inst->parent ? inst->parent : ANYWHERE, function = v->function ? v->function->id : ANYWHERE;
    FOR_EACH_USE(use, inst) {
        Id range = ranges[*use];
        bool is_in_range = (range == ANYWHERE) | (range == block) | (range == function);
        if (is_branching || !is_in_range) check_operand(v, (uint32_t)(use - inst->operands), is_branching);
    }
    if (inst->op == OpTypeForwardPointer) digest_type(v);
    ranges[inst->id] = range_of(v, inst);
}

void check_ids_onward(Validator *v, const void *argument) {
    v->ranges[0] = AS_RESULT_TYPE; // for the instructions that have none
    for (Id *next = (Id *)argument; *next < v->module->loaded_count; ++*next) {
        job_stop_at_times(v->module->job, *next);
        check_ids(v, v->inst = inst_of(v, *next));
    }
}
