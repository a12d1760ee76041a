#include "kernel/drivers.h"

#include "base/text.h"
#include "ir/builder.h"
#include "ir/operands.h"
#include "link/link.h"

// ---- Names ----

// Names that only hash alike count as equal, which costs no more than a number.
static bool claim(Arena *arena, Map *taken, const char *name) {
    size_t length = strlen(name);
    return !(*map_at(arena, taken, map_key((uint32_t)length + 1, hash_bytes(name, length))))++;
}

void distinguish_function_names(Module *module) {
    if (!ir_has_capability(module, CapabilityKernel)) return;
    Arena *arena = arena_open(module->job);
    Map taken = {0}, is_entry = {0};
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op != OpEntryPoint) continue;
        claim(arena, &taken, inst_string(entry, ENTRY_NAME));
        *map_at(arena, &is_entry, entry->operands[ENTRY_FUNCTION]) = true;
    }
    FOR_EACH_FUNCTION(function, module) {
        if (symbol_name(module, function->id)) claim(arena, &taken, symbol_name(module, function->id));
    }
    uint32_t number = 0;
    FOR_EACH_FUNCTION(function, module) {
        const char *name = ir_name(module, function->id), *distinct = name;
        if (!name || !*name || symbol_name(module, function->id) || map_get(&is_entry, function->id)) continue;
        while (!claim(arena, &taken, distinct)) distinct = arena_format(arena, "%s.%u", name, ++number);
        if (distinct != name) ir_set_name(module, function->id, NO_MEMBER, distinct);
    }
    arena_close(arena);
}

// ---- Vectors ----

// The type of the vector that the last of several indexes goes into; else 0.
static Id inner_vector(const Module *module, const Inst *inst, uint32_t composite, uint32_t first_index) {
    if (inst->count < first_index + 2) return 0;
    Id type = ir_type_id(module, inst->operands[composite]);
    for (uint32_t i = first_index; type && i + 1 < inst->count; i++) type = type_part(module, type, inst->operands[i]);
    return ir_op(module, type) == OpTypeVector ? type : 0;
}

static void separate_extraction(Module *module, Inst *inst) {
    Id type = inner_vector(module, inst, EXTRACT_COMPOSITE, EXTRACT_INDEXES);
    if (!type) return;
    Builder builder = builder_before(module, inst);
    Id vector = build(&builder, OpCompositeExtract, type, inst->operands, inst->count - 1);
    ir_rewrite(module, inst, OpCompositeExtract, WORDS(vector, inst->operands[inst->count - 1]));
}

static void separate_insertion(Module *module, Inst *inst) {
    Id type = inner_vector(module, inst, INSERT_COMPOSITE, INSERT_INDEXES);
    if (!type) return;
    Builder builder = builder_before(module, inst);
    uint32_t last = inst->count - 1;
    Id vector = build(&builder, OpCompositeExtract, type, &inst->operands[INSERT_COMPOSITE], last - INSERT_COMPOSITE);
    inst->operands[INSERT_OBJECT] =
        BUILD(&builder, OpCompositeInsert, type, inst->operands[INSERT_OBJECT], vector, inst->operands[last]);
    ir_erase_operands(inst, last, 1);
}

static void separate_construction(Module *module, Inst *inst) {
    if (ir_op(module, inst->type) != OpTypeVector || inst->count == type_components(module, inst->type)) return;
    Builder builder = builder_before(module, inst);
    Ids scalars = {0};
    FOR_EACH_USE(part, inst) {
        uint32_t count = type_components(module, ir_type_id(module, *part));
        for (uint32_t i = 0; i < count; i++) {
            Id scalar = count == 1 ? *part : build_extract(&builder, *part, i);
            VEC_PUSH(module->arena, &scalars, scalar);
        }
    }
    ir_rewrite(module, inst, OpCompositeConstruct, scalars.data, scalars.count);
}

void separate_vector_steps(Module *module) {
    if (!ir_has_capability(module, CapabilityKernel)) return;
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_INST_IN(inst, module, function) {
            if (inst->op == OpCompositeExtract) separate_extraction(module, inst);
            else if (inst->op == OpCompositeInsert) separate_insertion(module, inst);
            else if (inst->op == OpCompositeConstruct) separate_construction(module, inst);
        }
    }
}
