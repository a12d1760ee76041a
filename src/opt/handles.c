// SPIR-V 2.16.1 wants an OpSampledImage, and a load of an image or a sampler, in the block of its use. Inlining, SSA
// and value numbering may have parted them, so each block that uses such a handle gets its own.
#include "opt/flow.h"

// A sampled image of the image of a loaded sampled image.
enum { LONGEST_MAKING = 3 };

typedef struct Placer {
    Module *module;
    Arena *arena;
    bool places_loads;
    Map copies, use_counts; // by handle; its latest copy
    VEC(Inst *) originals;
} Placer;

bool is_handle_load(const Module *module, const Inst *inst) {
    if (inst->op != OpLoad) return false;
    Op type = ir_op(module, inst->type);
    return (type == OpTypeImage || type == OpTypeSampler || type == OpTypeSampledImage) &&
           ir_type_of(module, inst->operands[LOAD_POINTER])->operands[POINTER_STORAGE] == StorageClassUniformConstant;
}

static bool is_handle(const Placer *placer, const Inst *value) {
    return value->op == OpSampledImage ||
           (placer->places_loads && (value->op == OpImage || is_handle_load(placer->module, value)));
}

// Recurses no deeper than LONGEST_MAKING.
static void place_operands(Placer *placer, Block *block, Inst *inst, uint32_t depth) {
    Module *module = placer->module;
    FOR_EACH_USE(use, inst) {
        Inst *value = ir_get(module, *use);
        if (!is_handle(placer, value)) continue;
        bool is_consumed = inst->op != OpPhi && (value->op == OpSampledImage || !ext_set_is_debug_info(inst->ext_set));
        if (is_consumed && value->parent != block->id && depth < LONGEST_MAKING) {
            Inst *copy = ir_get(module, map_get(&placer->copies, value->id));
            if (!copy->id) VEC_PUSH(placer->arena, &placer->originals, value);
            if (copy->parent != block->id) {
                copy = ir_clone(module, value);
                copy->location = inst->location;
                ir_insert(module, block, inst->id, copy);
                *map_at(placer->arena, &placer->copies, value->id) = copy->id;
                place_operands(placer, block, copy, depth + 1);
            }
            *use = copy->id;
        }
        ++*map_at(placer->arena, &placer->use_counts, *use);
    }
}

// Mostly there is none, and to see that costs much less than counting uses.
static bool has_distant_use(const Placer *placer, const Function *function) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, placer->module, block->insts) {
            FOR_EACH_USE(use, inst) {
                const Inst *value = ir_get(placer->module, *use);
                if (is_handle(placer, value) && value->parent != block->id) return true;
            }
        }
    }
    return false;
}

static bool has_sampled_image(const Module *module, const Function *function) {
    FOR_EACH_INST_IN(inst, module, function) {
        if (inst->op == OpSampledImage) return true;
    }
    return false;
}

static bool place(Optimizer *optimizer, Function *function, bool places_loads) {
    Module *module = optimizer->module;
    Placer placer = {.module = module, .arena = optimizer->arena, .places_loads = places_loads};
    if (!function->first || !function->first->next || !has_distant_use(&placer, function)) return false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INST(inst, module, block->insts) place_operands(&placer, block, inst, 0);
    }
    bool changed = placer.originals.count != 0;
    while (placer.originals.count) {
        Inst *original = VEC_POP(&placer.originals);
        if (!is_handle(&placer, original) || map_get(&placer.use_counts, original->id)) continue;
        FOR_EACH_USE(use, original) {
            Inst *value = ir_get(module, *use);
            if (is_handle(&placer, value) && !--*map_at(placer.arena, &placer.use_counts, *use))
                VEC_PUSH(placer.arena, &placer.originals, value);
        }
        ir_remove(module, original);
    }
    return changed;
}

bool place_sampled_images(Optimizer *optimizer, Function *function) {
    return optimizer->has_samplers && has_sampled_image(optimizer->module, function) &&
           place(optimizer, function, false);
}

void place_handles(Optimizer *optimizer) {
    if (!optimizer->loads_handles) return;
    FOR_EACH_FUNCTION(function, optimizer->module) place(optimizer, function, true);
}
