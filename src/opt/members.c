// Removes the members of structs that nothing points to. Those that stay keep their offsets, so a buffer is laid
// out as it was.
//
// Only a struct that is reached by access chains alone can lose members. If a value of it exists, or a pointer to
// it is put to any other use, it is whole, and so is all that it holds. A type's scratch says which.
#include "opt/effects.h"

// Any other scratch is where the struct's members begin in Pruner.members.
enum { WHOLE = 0, NO_MEMBERS = 1 };

typedef struct Pruner {
    Module *module;
    Arena *arena;
    Words members;         // first whether each is used; then its new index, or NO_MEMBER
    VEC(Inst *) selectors; // the access chains and OpArrayLengths
} Pruner;

static void keep_whole(const Module *module, Id type) {
    Id pointee = type_pointee(module, type);
    ir_get(module, pointee ? pointee : type)->scratch = WHOLE;
}

// Elsewhere, the place of a member follows from those before it, or from what another shader declares.
static bool may_prune(StorageClass storage) {
    return storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
           storage == StorageClassPushConstant || storage == StorageClassWorkgroup || storage == StorageClassPrivate ||
           storage == StorageClassFunction;
}

static void note_type(Pruner *pruner, Inst *type) {
    type->scratch = type->op == OpTypeStruct ? pruner->members.count : NO_MEMBERS;
    for (uint32_t i = 0; type->op == OpTypeStruct && i < type->count; i++) {
        VEC_PUSH(pruner->arena, &pruner->members, false);
    }
}

static void note_inst(Pruner *pruner, Inst *inst) {
    const Module *module = pruner->module;
    bool selects = inst_is_chain(inst) || inst->op == OpArrayLength;
    if (selects) VEC_PUSH(pruner->arena, &pruner->selectors, inst);
    if (!inst_is_chain(inst) && inst->op != OpVariable) keep_whole(module, inst->type);
    if (selects) return;
    FOR_EACH_USE(use, inst) {
        const Inst *operand = ir_get(module, *use);
        keep_whole(module, operand->type ? operand->type : op_is_type(operand->op) ? *use : 0);
    }
}

static void note_globals(Pruner *pruner) {
    const Module *module = pruner->module;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (op_is_type(inst->op)) note_type(pruner, inst);
    }
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (inst->op == OpTypePointer) {
            if (!may_prune(inst->operands[POINTER_STORAGE])) keep_whole(module, inst->id);
        } else if (inst->op != OpTypeStruct && inst->op != OpTypeArray && inst->op != OpTypeRuntimeArray) {
            note_inst(pruner, inst);
        }
    }
    FOR_EACH_INST(inst, module, module->sections[SectionTrailing]) note_inst(pruner, inst);
}

// A type comes after those that it holds.
static void spread_wholeness(const Module *module) {
    FOR_EACH_INST_BACKWARD(type, module, module->sections[SectionGlobals]) {
        if (!op_is_type(type->op) || type->op == OpTypePointer || type->scratch != WHOLE) continue;
        FOR_EACH_USE(part, type) keep_whole(module, *part);
    }
}

// Marks the members that an instruction selects, or once they are numbered anew, selects them by those numbers.
static void visit_selector(Pruner *pruner, Inst *inst, bool renumbers) {
    Module *module = pruner->module;
    Id type = type_pointee(module, ir_type_id(module, inst->operands[CHAIN_BASE]));
    for (uint32_t i = CHAIN_INDEXES; type && i < inst->count; i++) {
        const Inst *composite = ir_get(module, type);
        uint32_t *operand = &inst->operands[i];
        uint64_t index = inst->op == OpArrayLength ? *operand : 0;
        if (composite->op == OpTypeStruct && inst_is_chain(inst)) constant_value(module, *operand, &index);
        type = type_part(module, type, (uint32_t)index);
        if (composite->op != OpTypeStruct || composite->scratch == WHOLE) continue;
        uint32_t *member = &pruner->members.data[composite->scratch + index];
        if (!renumbers) *member = true;
        else *operand = inst_is_chain(inst) ? constant_scalar(module, ir_type_id(module, *operand), *member) : *member;
    }
}

// A struct that has no use at all keeps its first member. One that loses none is whole after all.
static bool number_members(Pruner *pruner, Inst *type) {
    uint32_t *members = &pruner->members.data[type->scratch], count = 0;
    for (uint32_t i = 0; i < type->count; i++) members[i] = members[i] ? count++ : NO_MEMBER;
    if (!count && type->count) members[0] = count++;
    if (count == type->count) type->scratch = WHOLE;
    return count != type->count;
}

static void prune_struct(Module *module, Inst *type, const uint32_t *members) {
    Id kept = 0, *link = &kept;
    FOR_EACH_ANNOTATION(note, module, type) {
        uint32_t member = annotation_member(note);
        if (member != NO_MEMBER && members[member] == NO_MEMBER) continue;
        Inst *copy = ir_clone(module, note);
        if (member != NO_MEMBER) copy->operands[ANNOTATION_MEMBER] = members[member];
        *link = copy->id;
        link = &copy->previous;
    }
    type->annotations = kept;
    uint32_t count = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        if (members[i] != NO_MEMBER) type->operands[count++] = type->operands[i];
    }
    ir_erase_operands(type, count, type->count - count);
}

static bool is_prunable(const Inst *inst) { return inst->op == OpTypeStruct && inst->scratch != WHOLE; }

// Outside Vulkan, a variable may count as a buffer only for a block somewhere within it.
static bool has_nested_block(const Module *module) {
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        for (uint32_t i = 0; type->op == OpTypeStruct && i < type->count; i++) {
            const Inst *member = ir_operand(module, type, i);
            while (op_is_array_type(member->op)) member = ir_operand(module, member, TYPE_ELEMENT);
            if (ir_decoration(module, member->id, DecorationBlock) ||
                ir_decoration(module, member->id, DecorationBufferBlock))
                return true;
        }
    }
    return false;
}

bool remove_dead_members(Optimizer *optimizer) {
    Module *module = optimizer->module;
    if (optimizer_has(optimizer, OptimizeKeepLayouts | OptimizeKeepInterface | OptimizeKeepBindings)) return false;
    if (!optimizer->is_structured || ir_has_capability(module, CapabilityLinkage) || has_nested_block(module))
        return false;
    Pruner pruner = {.module = module, .arena = optimizer->arena};
    while (pruner.members.count <= NO_MEMBERS) VEC_PUSH(pruner.arena, &pruner.members, false);
    note_globals(&pruner);
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_INST_IN(inst, module, function) note_inst(&pruner, inst);
    }
    spread_wholeness(module);
    for (uint32_t i = 0; i < pruner.selectors.count; i++) visit_selector(&pruner, pruner.selectors.data[i], false);

    bool changed = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_prunable(inst)) changed |= number_members(&pruner, inst);
    }
    if (!changed) return false;
    for (uint32_t i = 0; i < pruner.selectors.count; i++) visit_selector(&pruner, pruner.selectors.data[i], true);
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (is_prunable(inst)) prune_struct(module, inst, &pruner.members.data[inst->scratch]);
    }
    ir_forget_interned(module);
    return true;
}
