#include "ir/ir.h"

#include "binary/decode.h"
#include "binary/stream.h"
#include "ir/operands.h"
#include "ir/types.h"

Module *ir_create(Job *job, uint32_t version) {
    Arena *arena = arena_open(job);
    Module *module = NEW(arena, Module);
    *module = (Module){.job = job, .arena = arena, .version = version, .loaded_count = 1};
    ir_new_unset(module, OpNop, 0, 0);
    VEC_PUSH(arena, &module->locations, (Location){0});
    return module;
}

void ir_destroy(Module *module) { arena_close(module->arena); }

void ir_add_page(Module *module) {
    Inst *page = NEW_UNSET(module->arena, Inst, PAGE_INSTS);
    VEC_RESERVE(module->arena, &module->records, PAGE_INSTS);
    for (uint32_t i = 0; i < PAGE_INSTS; i++) module->records.data[module->records.count++] = &page[i];
}

void ir_reserve(Module *module, uint32_t count, uint32_t word_count) {
    VEC_RESERVE(module->arena, &module->records, count);
    // The first word, the type and the result are no operands. To guess low is harmless.
    uint64_t operand_count = word_count - MIN((uint64_t)count * 3, word_count);
    uint64_t size = (uint64_t)count * sizeof(Inst) + operand_count * OPERAND_BYTES;
    arena_reserve(module->arena, (size_t)MIN(size, SIZE_MAX));
}

bool ir_has_capability(const Module *module, Capability capability) {
    FOR_EACH_INST(inst, module, module->sections[SectionCapabilities]) {
        if (capability_implies(inst->operands[inst->count - 1], capability)) return true;
    }
    return false;
}

bool ir_has_extension(const Module *module, const char *name) {
    FOR_EACH_INST(inst, module, module->sections[SectionExtensions]) {
        if (strcmp(inst_string(inst, 0), name) == 0) return true;
    }
    return false;
}

// ---- Instructions ----

void ir_mask_ids(Inst *inst) {
    uint32_t mask = 0;
    for (uint32_t i = MIN(inst->count, MASKED_OPERANDS); i-- > 0;) mask = mask << 1 | kind_is_id(inst_kinds(inst)[i]);
    inst->id_mask = mask;
}

static NOT_INLINE void decode_kinds(Module *module, Inst *inst, const OpInfo *info) {
    const char *fault = ir_decode(module, inst, info, inst->count ? inst->operands[0] : 0);
    if (fault) job_fail(module->job, SMELT_INTERNAL_ERROR, "fault in Smelt: it made an %s, but %s", info->name, fault);
}

static inline void classify_operands(Module *module, Inst *inst) {
    const OpInfo *info = grammar_op(inst->op);
    inst->ext_set = ExtSetNone;
    if (!info || inst->op == OpPhi || operands_are_plain_ids(info, inst->count)) {
        memset(inst_kinds(inst), KindIdRef, inst->count);
        ir_mask_leading_ids(inst, inst->count);
    } else if (operands_are_ids_then_integers(info, inst->count)) {
        for (uint32_t i = 0; i < inst->count; i++)
            inst_kinds(inst)[i] = i < info->leading_ids ? KindIdRef : KindLiteralInteger;
        ir_mask_leading_ids(inst, MIN(inst->count, info->leading_ids));
    } else {
        decode_kinds(module, inst, info);
    }
}

static void check_length(Module *module, uint32_t op, uint32_t count) {
    if (count > MAX_OPERAND_WORDS) {
        job_fail(module->job, SMELT_LIMIT_EXCEEDED, "an %s would be longer than SPIR-V's limit of 65535 words",
                 grammar_op_name(op));
    }
}

Inst *ir_new(Module *module, uint32_t op, Id type, const uint32_t *operands, uint32_t count) {
    check_length(module, op, count);
    Inst *inst = ir_new_unset(module, op, type, count);
    for (uint32_t i = 0; i < count; i++) inst->operands[i] = operands[i];
    classify_operands(module, inst);
    return inst;
}

Inst *ir_clone(Module *module, const Inst *inst) {
    Inst *copy = ir_new_unset(module, inst->op, inst->type, inst->count);
    memcpy(copy->operands, inst->operands, (size_t)inst->count * OPERAND_BYTES);
    copy->annotations = inst->annotations;
    copy->location = inst->location;
    copy->ext_set = inst->ext_set;
    copy->id_mask = inst->id_mask;
    return copy;
}

void ir_rewrite(Module *module, Inst *inst, uint32_t op, const uint32_t *operands, uint32_t count) {
    check_length(module, op, count);
    if (count > inst->count) ir_allocate_operands(module, inst, count);
    if (count) memmove(inst->operands, operands, count * sizeof *operands);
    inst->op = (uint16_t)op;
    inst->count = (uint16_t)count;
    classify_operands(module, inst);
}

void ir_erase_operands(Inst *inst, uint32_t first, uint32_t count) {
    const uint8_t *old_kinds = inst_kinds(inst);
    uint32_t after = inst->count - first - count;
    memmove(&inst->operands[first], &inst->operands[first + count], after * sizeof(uint32_t));
    inst->count -= (uint16_t)count;
    memmove(inst_kinds(inst), old_kinds, first);
    memmove(inst_kinds(inst) + first, old_kinds + first + count, after);
    ir_mask_ids(inst);
}

// ---- Lists ----

void ir_insert_global(Module *module, Section section, Id before, Inst *inst) {
    inst->section = (uint8_t)section;
    list_insert(module, &module->sections[section], before, inst);
}

void ir_insert_parameter(Module *module, Function *function, Id before, Inst *inst) {
    inst->parent = function->id;
    list_insert(module, &function->parameters, before, inst);
}

static inline List *list_of(Module *module, const Inst *inst) {
    if (inst->section) return &module->sections[inst->section];
    if (inst->op == OpFunctionParameter) return &ir_function(module, inst->parent)->parameters;
    return &ir_block(module, inst->parent)->insts;
}

// Its own links stay, so that a loop that stands on it can go on.
void ir_unlink(Module *module, Inst *inst) {
    if (!inst->section && !inst->parent) return;
    if (inst->previous) ir_get(module, inst->previous)->next = inst->next;
    else list_of(module, inst)->first = inst->next->id;
    *(inst->next->id ? &inst->next->previous : &list_of(module, inst)->last) = inst->previous;
    inst->parent = 0;
    inst->section = SectionNone;
}

void ir_remove(Module *module, Inst *inst) {
    ir_unlink(module, inst);
    inst->op = OpRemoved;
    inst->ext_set = ExtSetNone;
    ir_clear_operands(inst);
}

void ir_replace(Module *module, Inst *inst, Id value) {
    ir_remove(module, inst);
    inst->op = OpReplaced;
    inst->replacement = value;
}

// ---- Forwarding ----

Id ir_resolve_slow(const Module *module, Id id) {
    Id value = id;
    while (ir_get(module, value)->op == OpReplaced) value = ir_get(module, value)->replacement;
    while (id != value) { // shorten the chain, so that no one walks it twice
        Inst *link = ir_get(module, id);
        id = link->replacement;
        link->replacement = value;
    }
    return value;
}

void ir_resolve_function(Module *module, Function *function) {
    FOR_EACH_INST_IN(inst, module, function) ir_resolve_operands(module, inst);
}

void ir_resolve_phis(Module *module, Function *function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_PHI(phi, module, block) ir_resolve_operands(module, phi);
    }
}

static inline void resolve_all_ids(const Module *module, Inst *inst) {
    inst->type = ir_resolve(module, inst->type);
    ir_resolve_operands(module, inst);
}

void ir_resolve_from(Module *module, Id first) {
    for (Id id = first; id < module->id_count; id++) {
        if (ir_get(module, id)->op != OpRemoved) resolve_all_ids(module, ir_get(module, id));
    }
    ir_forget_interned(module);
}

void ir_resolve_declarations(Module *module) {
    for (Section section = SectionCapabilities; section < SECTION_COUNT; section++) {
        FOR_EACH_INST(inst, module, module->sections[section]) resolve_all_ids(module, inst);
    }
    FOR_EACH_FUNCTION(function, module) {
        resolve_all_ids(module, ir_get(module, function->id));
        FOR_EACH_INST(parameter, module, function->parameters) resolve_all_ids(module, parameter);
    }
    ir_forget_interned(module);
}

// ---- Blocks and functions ----

Block *ir_new_block(Module *module) {
    Inst *label = ir_new_unset(module, OpLabel, 0, 0);
    label->block = NEW(module->arena, Block);
    label->block->id = label->id;
    return label->block;
}

void ir_insert_block(Module *module, Function *function, Block *after, Block *block) {
    Block **forward = after ? &after->next : &function->first;
    block->function = function;
    block->previous = after;
    block->next = *forward;
    *forward = block;
    *(block->next ? &block->next->previous : &function->last) = block;
    ir_get(module, block->id)->parent = function->id;
}

void ir_unlink_block(Block *block) {
    *(block->previous ? &block->previous->next : &block->function->first) = block->next;
    *(block->next ? &block->next->previous : &block->function->last) = block->previous;
    block->function = NULL;
}

void ir_remove_block(Module *module, Block *block) {
    FOR_EACH_INST(inst, module, block->insts) ir_remove(module, inst);
    ir_unlink_block(block);
    ir_get(module, block->id)->op = OpRemoved;
    ir_get(module, block->id)->parent = 0;
}

Function *ir_add_function(Module *module, Inst *definition) {
    Function *function = NEW(module->arena, Function);
    function->id = definition->id;
    definition->function_index = module->functions.count;
    VEC_PUSH(module->arena, &module->functions, function);
    return function;
}

void ir_remove_function(Module *module, Function *function) {
    FOR_EACH_BLOCK(block, function) ir_remove_block(module, block);
    FOR_EACH_INST(parameter, module, function->parameters) ir_remove(module, parameter);
    function->removed = true;
    ir_get(module, function->id)->op = OpRemoved;
    ir_clear_operands(ir_get(module, function->id));
}

uint32_t ir_add_location(Module *module, Location location) {
    VEC_PUSH(module->arena, &module->locations, location);
    return module->locations.count - 1;
}
