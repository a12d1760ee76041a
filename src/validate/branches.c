// Phis, merges and terminators, each on its own. control_flow.c has the rules about the graph.
#include "validate/rules.h"

Op op_before(const Validator *v) {
    const Inst *inst = inst_of(v, v->inst->id - 1);
    while (inst->op == OpLine || inst->op == OpNoLine ||
           (ext_set_is_debug_info(inst->ext_set) && !ext_set_is_non_semantic(inst->ext_set) && inst->type)) {
        inst = inst_of(v, inst->id - 1);
    }
    return inst->op;
}

static void check_phi(Validator *v) {
    const Type *type = result_type(v);
    REQUIRE(v,
            (!v->inst->previous || op_of(v, v->inst->previous) == OpPhi) &&
                (!v->is_thorough || op_before(v) != OpExtInst),
            "phis must come first in their block");
    REQUIRE(v, v->inst->parent != ir_function(v->module, v->function->id)->first->id,
            "the first block of a function cannot have a phi");
    REQUIRE(v, !is(type, ShapeVoid), "a phi cannot be void");
    if (is(type, ShapePointer) && v->addressing == AddressingModelLogical) {
        require_capability(v, CapabilityVariablePointersStorageBuffer, "a phi of pointers");
    }
    bool is_descriptor =
        type->op == OpTypeSampledImage || (v->is_shader && IS_ONE_OF(type->op, OpTypeImage, OpTypeSampler));
    if (is_descriptor && v->is_thorough && !has(v, CapabilityBindlessTextureNV) &&
        !has_flag(v, SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION)) {
        refuse_by(v, NULL, "--before-hlsl-legalization", "a phi cannot choose between images or samplers");
    }
    for (uint32_t i = 0; i < v->inst->count; i += 2) expect_type(v, operand(v, i + PHI_VALUE), type, "a value");
}

static void check_loop_control(Validator *v) {
    uint32_t control = operand(v, LOOP_CONTROL);
    if (control & LoopControlDontUnroll) {
        REQUIRE(v, !(control & (LoopControlUnroll | LoopControlPeelCount | LoopControlPartialCount)),
                "DontUnroll cannot go with Unroll, PeelCount or PartialCount");
    }
    uint32_t index = LOOP_CONTROL + 1 + !!(control & LoopControlDependencyLength) +
                     !!(control & LoopControlMinIterations) + !!(control & LoopControlMaxIterations);
    REQUIRE(v, !(control & LoopControlIterationMultiple) || operand(v, index), "IterationMultiple cannot be 0");
}

static void check_merge(Validator *v) {
    const Inst *inst = v->inst;
    Op next = op_of(v, v->is_thorough ? inst->id + 1 : inst->next->id); // not even a line may come between
    REQUIRE(v, operand(v, MERGE_BLOCK) != inst->parent, "a header cannot be its own merge block");
    if (inst->op == OpSelectionMerge) {
        REQUIRE(v, next == OpBranchConditional || next == OpSwitch,
                "OpSelectionMerge must directly precede an OpBranchConditional or an OpSwitch");
        return;
    }
    REQUIRE(v, next == OpBranch || next == OpBranchConditional,
            "OpLoopMerge must directly precede an OpBranch or an OpBranchConditional");
    REQUIRE(v, operand(v, MERGE_BLOCK) != operand(v, LOOP_CONTINUE),
            "the merge block and the continue target must differ");
    if (v->is_thorough) check_loop_control(v);
}

static void check_conditional(Validator *v) {
    enum { PLAIN_COUNT = 3, WEIGHTED_COUNT = 5 };
    expect(v, BRANCH_CONDITION, Bool, "the condition");
    REQUIRE(v, v->inst->count == PLAIN_COUNT || v->inst->count == WEIGHTED_COUNT,
            "there must be two branch weights, or none");
    REQUIRE_THOROUGH(v, !is_since(v, SPIRV_1_6) || operand(v, BRANCH_TRUE) != operand(v, BRANCH_FALSE),
                     "from SPIR-V 1.6, the two targets must differ");
}

static void check_switch(Validator *v) {
    uint32_t case_words = (expect(v, SWITCH_SELECTOR, Int, "the selector")->width > 32 ? 2 : 1) + 1;
    require_within(v, (v->inst->count - (uint32_t)SWITCH_CASES) / case_words, v->options.max_switch_branches,
                   "--max-switch-branches", "cases");
}

static void check_return(Validator *v) {
    const Type *wanted = type_of(v, v->function->id);
    if (v->inst->op == OpReturn) {
        REQUIRE(v, is(wanted, ShapeVoid) || !wanted->id, "the function must return a %s", type_name(v, wanted));
        return;
    }
    REQUIRE(v, !is(wanted, ShapeVoid), "the function returns void, so it must use OpReturn");
    expect_type(v, operand(v, 0), wanted, "the value");
    if (is(wanted, ShapePointer) && v->addressing == AddressingModelLogical &&
        !has(v, CapabilityVariablePointersStorageBuffer) && !has_flag(v, SMELT_VALIDATE_RELAX_LOGICAL_POINTER)) {
        refuse_by(v, NULL, "--relax-logical-pointer", "a function cannot return a logical pointer");
    }
}

static void check_lifetime(Validator *v) {
    enum { LIFETIME_POINTER, LIFETIME_SIZE };
    const Type *pointer = operand_type(v, LIFETIME_POINTER);
    REQUIRE(v, pointer->storage == StorageClassFunction, "the pointer must point to Function");
    if (operand(v, LIFETIME_SIZE)) require_capability(v, CapabilityAddresses, "a lifetime with a size");
}

static void check_abort(Validator *v) {
    enum { ABORT_TYPE, ABORT_MESSAGE };
    REQUIRE(v, types_match_logically(v, as_type(v, operand(v, ABORT_TYPE)), operand_type(v, ABORT_MESSAGE), false),
            "the message does not logically match %s", name_of(v, operand(v, ABORT_TYPE)));
}

void check_branch(Validator *v) {
    switch (v->inst->op) {
    case OpPhi: check_phi(v); break;
    case OpSelectionMerge:
    case OpLoopMerge: check_merge(v); break;
    case OpBranchConditional: check_conditional(v); break;
    case OpSwitch: check_switch(v); break;
    case OpReturn:
    case OpReturnValue: check_return(v); break;
    case OpLifetimeStart:
    case OpLifetimeStop: check_lifetime(v); break;
    case OpAbortKHR: check_abort(v); break;
    case OpKill:
    case OpTerminateInvocation:
    case OpDemoteToHelperInvocation: require_stages(v, StageFragment, NULL, op_name(v)); break;
    default: break;
    }
}
