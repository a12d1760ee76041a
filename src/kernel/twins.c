#include "kernel/twins.h"

#include "analysis/c_layout.h"
#include "link/link.h"
#include "opt/edit.h"

typedef struct Restorer {
    Module *module;
    Arena *arena;
    Map shrunken_types; // by variable: the pointer type that its users still expect
} Restorer;

// By tag, from the first. LLVM may have dropped some.
static Inst **take_tags(const Restorer *restorer, uint32_t count) {
    Module *module = restorer->module;
    Inst **variables = NEW_ARRAY(restorer->arena, Inst *, count);
    for (Id id = 1; id < module->loaded_count; id++) {
        const uint32_t *tag =
            ir_op(module, id) == OpVariable ? ir_decoration(module, id, DecorationMaxByteOffset) : NULL;
        if (!tag || *tag - FIRST_TWIN_TAG >= count) continue;
        variables[*tag - FIRST_TWIN_TAG] = ir_get(module, id);
        ir_remove_decoration(module, id, DecorationMaxByteOffset);
    }
    return variables;
}

// Events have no size, but an array of them can shrink too.
static bool has_shrunk(const CLayout *layout, const Inst *variable, const Inst *twin) {
    Id type = type_pointee(layout->module, variable->type), declared = type_pointee(layout->module, twin->type);
    CExtent extent = c_extent(layout, declared);
    if (extent.alignment) return c_extent(layout, type).size < extent.size;
    return type != declared && type_is_aggregate(layout->module, declared);
}

static void cast_in_function(const Restorer *restorer, Function *function) {
    Builder builder = builder_at_start(restorer->module, function->first);
    Id first_cast = restorer->module->id_count;
    Map casts = {0}; // by variable
    FOR_EACH_INST_IN(inst, restorer->module, function) {
        if (inst->id >= first_cast || ext_set_is_debug_info(inst->ext_set)) continue;
        FOR_EACH_USE(use, inst) {
            Id type = map_get(&restorer->shrunken_types, *use);
            if (!type) continue;
            Id *cast = map_at(restorer->arena, &casts, *use);
            if (!*cast) *cast = BUILD(&builder, OpBitcast, type, *use);
            *use = *cast;
        }
    }
}

static void cast_in_constants(const Restorer *restorer) {
    Module *module = restorer->module;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!op_is_constant(inst->op) && inst->op != OpVariable) continue;
        FOR_EACH_USE(use, inst) {
            Id type = map_get(&restorer->shrunken_types, *use);
            if (!type) continue;
            Inst *cast = ir_new(module, OpSpecConstantOp, type, WORDS(OpBitcast, *use));
            ir_insert_global(module, SectionGlobals, inst->id, cast);
            *use = cast->id;
        }
    }
}

void restore_variables(Module *module, uint32_t pair_count) {
    if (!module->sections[SectionMemoryModel].first) return;
    Restorer restorer = {.module = module, .arena = arena_open(module->job)};
    CLayout layout = c_layout_build(restorer.arena, module);
    Inst **variables = take_tags(&restorer, 2 * pair_count);
    for (uint32_t i = 0; i < 2 * pair_count; i += 2) {
        Inst *variable = variables[i], *twin = variables[i + 1];
        if (variable && twin && has_shrunk(&layout, variable, twin)) {
            *map_at(restorer.arena, &restorer.shrunken_types, variable->id) = variable->type;
            variable->type = twin->type;
        }
        if (twin) ir_remove(module, twin);
    }
    forget_removed_variables(module);
    if (restorer.shrunken_types.count) {
        FOR_EACH_FUNCTION(function, module) {
            if (function->first) cast_in_function(&restorer, function);
        }
        cast_in_constants(&restorer);
        order_variables(module); // whose new types may have come after them
    }
    arena_close(restorer.arena);
}
