// Finds the generic pointers that always point into one space, and gives them that space's type.
//
// Each is computed again as a pointer into the space, and replaced by a cast of that to Generic. Then whatever can
// take either looks through the cast.
#include "opt/address_spaces.h"

// A generic pointer's scratch holds one of these, or one more than its StorageClass.
#define ANY_SPACE 0 // it is null or undefined, as far as is known yet
#define MANY_SPACES UINT32_MAX

bool accesses_through(const Inst *inst, uint32_t operand) {
    switch (inst->op) {
    case OpLoad:
    case OpStore: return operand == LOAD_POINTER;
    case OpCopyMemory:
    case OpCopyMemorySized: return operand <= COPY_SOURCE;
    case OpExtInst: return inst->ext_set == ExtSetOpencl && inst->operands[EXT_NUMBER] != OpenclPrintf;
    default: return operand == ATOMIC_POINTER && grammar_op(inst->op)->op_class == ClassAtomic;
    }
}

uint32_t semantics_of_space(StorageClass storage) {
    if (storage == StorageClassCrossWorkgroup) return MemorySemanticsCrossWorkgroupMemory;
    return storage == StorageClassWorkgroup ? MemorySemanticsWorkgroupMemory : 0;
}

// Whether its result points into the same space as each of its operands that is a pointer.
static bool passes_space_on(const Module *module, const Inst *inst) {
    if (inst->op == OpBitcast) return ir_type_of(module, inst->operands[0])->op == OpTypePointer;
    return inst_is_chain(inst) || inst->op == OpPtrAccessChain || inst->op == OpInBoundsPtrAccessChain ||
           inst->op == OpPhi || inst->op == OpSelect || inst->op == OpCopyObject;
}

static bool is_empty(const Inst *pointer) { return pointer->op == OpConstantNull || pointer->op == OpUndef; }

static uint32_t space_of(const Module *module, Id pointer) {
    const Inst *inst = ir_get(module, pointer);
    if (inst->op == OpPtrCastToGeneric) return storage_of(module, inst->operands[0]) + 1;
    return is_empty(inst) ? ANY_SPACE : passes_space_on(module, inst) ? inst->scratch : MANY_SPACES;
}

static uint32_t common_space(const Module *module, const Inst *inst) {
    uint32_t common = ANY_SPACE;
    FOR_EACH_USE(use, inst) {
        uint32_t space = is_generic(module, *use) ? space_of(module, *use) : ANY_SPACE;
        if (space != ANY_SPACE) common = common == ANY_SPACE || common == space ? space : MANY_SPACES;
    }
    return common;
}

// Returns the twin, whose operands are still generic.
static Inst *retype(Module *module, Inst *inst) {
    Block *block = ir_block(module, inst->parent);
    Inst *twin = ir_clone(module, inst);
    twin->type = type_in_space(module, inst->type, inst->scratch - 1);
    ir_insert(module, block, inst->id, twin);
    Builder builder = inst->op == OpPhi ? builder_at_start(module, block) : builder_before(module, inst);
    ir_replace(module, inst, BUILD(&builder, OpPtrCastToGeneric, inst->type, twin->id));
    return twin;
}

static Id in_space(Module *module, Id pointer, StorageClass storage) {
    const Inst *inst = ir_get(module, pointer);
    return is_empty(inst) ? ir_intern(module, inst->op, type_in_space(module, inst->type, storage), NULL, 0)
                          : inst->operands[0];
}

static bool move_operands(Module *module, Inst *inst, StorageClass storage) {
    FOR_EACH_USE(use, inst) {
        if (is_generic(module, *use)) *use = in_space(module, *use, storage);
    }
    return true;
}

static bool settle_cast(Module *module, Inst *inst) {
    const Inst *pointer = ir_operand(module, inst, 0);
    if (pointer->op != OpPtrCastToGeneric && !is_empty(pointer)) return false;
    if (inst->op == OpGenericPtrMemSemantics) {
        if (is_empty(pointer)) return false;
        ir_replace(module, inst,
                   constant_scalar(module, inst->type, semantics_of_space(storage_of(module, pointer->operands[0]))));
    } else if (is_empty(pointer) || storage_of(module, pointer->operands[0]) != storage_of(module, inst->id)) {
        ir_replace(module, inst, constant_null(module, inst->type));
    } else {
        bool is_same = ir_type_id(module, pointer->operands[0]) == inst->type;
        ir_rewrite(module, inst, is_same ? OpCopyObject : OpBitcast, WORDS(pointer->operands[0]));
    }
    return true;
}

static bool settle_comparison(Module *module, Inst *inst) {
    FOR_EACH_USE(use, inst) {
        if (ir_op(module, *use) != OpPtrCastToGeneric && !is_empty(ir_get(module, *use))) return false;
    }
    uint32_t space = common_space(module, inst);
    if (space == ANY_SPACE || space == MANY_SPACES) return false;
    Id first = in_space(module, inst->operands[0], space - 1), second = in_space(module, inst->operands[1], space - 1);
    return ir_type_id(module, first) == ir_type_id(module, second) && move_operands(module, inst, space - 1);
}

static bool look_through_casts(Module *module, Inst *inst) {
    if (inst->op == OpGenericCastToPtr || inst->op == OpGenericCastToPtrExplicit ||
        inst->op == OpGenericPtrMemSemantics) {
        return settle_cast(module, inst);
    }
    if (inst->op == OpPtrEqual || inst->op == OpPtrNotEqual || inst->op == OpPtrDiff)
        return settle_comparison(module, inst);
    bool changed = false;
    FOR_EACH_USE(use, inst) {
        if (ir_op(module, *use) != OpPtrCastToGeneric || !accesses_through(inst, (uint32_t)(use - inst->operands)))
            continue;
        *use = ir_get(module, *use)->operands[0];
        changed = true;
    }
    return changed;
}

// A pointer type may be declared twice, and a phi or a selection wants the very type of its result.
static void match_types(Module *module, Inst *twin) {
    if (twin->op != OpPhi && twin->op != OpSelect && twin->op != OpCopyObject) return;
    FOR_EACH_USE(use, twin) {
        if (ir_type_of(module, *use)->op != OpTypePointer || ir_type_id(module, *use) == twin->type) continue;
        Builder builder =
            twin->op == OpPhi ? builder_at_end(module, ir_block(module, use[PHI_BLOCK])) : builder_before(module, twin);
        *use = BUILD(&builder, OpBitcast, twin->type, *use);
    }
}

typedef VEC(Inst *) Insts;

// In reverse postorder, so that it takes a pass for each level of loops.
static void spread_spaces(const Module *module, const Insts *pointers) {
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < pointers->count; i++) {
            Inst *pointer = pointers->data[i];
            uint32_t space = pointer->scratch == MANY_SPACES ? MANY_SPACES : common_space(module, pointer);
            again |= space != pointer->scratch;
            pointer->scratch = space;
        }
    }
}

static void find_spaces(const Module *module, const Insts *pointers) {
    spread_spaces(module, pointers);
    // What is computed from null alone has no space to go to. It stays generic, and so must what uses it.
    for (uint32_t i = 0; i < pointers->count; i++) {
        if (pointers->data[i]->scratch == ANY_SPACE) pointers->data[i]->scratch = MANY_SPACES;
    }
    spread_spaces(module, pointers);
}

bool infer_address_spaces(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (!optimizer->has_generic_pointers) return false;
    flow_of(optimizer, function);
    Insts pointers = {0}, twins = {0};
    FOR_EACH_INST_IN(inst, module, function) {
        inst->scratch = ANY_SPACE;
        if (type_is_generic(module, inst->type) && passes_space_on(module, inst))
            VEC_PUSH(optimizer->arena, &pointers, inst);
    }
    find_spaces(module, &pointers);
    for (uint32_t i = 0; i < pointers.count; i++) {
        if (pointers.data[i]->scratch != MANY_SPACES)
            VEC_PUSH(optimizer->arena, &twins, retype(module, pointers.data[i]));
    }
    if (twins.count) ir_resolve_function(module, function);
    for (uint32_t i = 0; i < twins.count; i++) {
        move_operands(module, twins.data[i], storage_of(module, twins.data[i]->id));
        match_types(module, twins.data[i]);
    }
    bool changed = twins.count > 0;
    FOR_EACH_INST_IN(inst, module, function) changed |= look_through_casts(module, inst);
    if (changed) ir_resolve_function(module, function);
    return changed;
}
