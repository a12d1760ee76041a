// HLSL compilers write modules that are valid only once they are optimized: resources are held in locals, structs
// and parameters, and an argument need not have its parameter's type. Inlining, splitting and SSA do most of the
// work. Here is the repair of what they leave, and the check that nothing illegal remains.
#include "ir/report.h"
#include "opt/edit.h"
#include "opt/effects.h"

enum { DEEPEST_RELAYOUT = 32 };

// The value in a type that differs only in its layout. Recurses no deeper than DEEPEST_RELAYOUT.
static Id change_layout(Optimizer *optimizer, Builder *builder, Id value, Id type, uint32_t depth) {
    Module *module = optimizer->module;
    Id given = ir_type_id(module, value);
    if (given == type) return value;
    uint32_t count = type_part_count(module, type);
    if (!count || count != type_part_count(module, given) || depth == DEEPEST_RELAYOUT ||
        !optimizer_afford(optimizer, count)) {
        ir_fail(module, SMELT_UNSUPPORTED, ir_get(module, builder->before), "cannot legalize: a %s is used as a %s",
                ir_describe_id(module, given), ir_describe_id(module, type));
    }
    if (module->version >= SPIRV_1_4) return BUILD(builder, OpCopyLogical, type, value);
    Id *parts = NEW_UNSET(optimizer->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id part = build_extract(builder, value, i);
        parts[i] = change_layout(optimizer, builder, part, type_part(module, type, i), depth + 1);
    }
    return build(builder, OpCompositeConstruct, type, parts, count);
}

static bool repair_access(Optimizer *optimizer, Inst *inst) {
    Module *module = optimizer->module;
    Id pointee = type_pointee(module, ir_type_id(module, inst->operands[LOAD_POINTER]));
    Id type = inst->op == OpLoad ? inst->type : ir_type_id(module, inst->operands[STORE_VALUE]);
    if (!pointee || pointee == type) return false;
    Builder builder = builder_before(module, inst);
    if (inst->op == OpStore) {
        inst->operands[STORE_VALUE] = change_layout(optimizer, &builder, inst->operands[STORE_VALUE], pointee, 0);
        return true;
    }
    Id loaded = build(&builder, OpLoad, pointee, inst->operands, inst->count);
    ir_rewrite(module, inst, OpCopyObject, WORDS(change_layout(optimizer, &builder, loaded, type, 0)));
    return true;
}

static bool is_interpolation(const Inst *inst) {
    return inst_is_ext(inst, ExtSetGlsl, GlslInterpolateAtCentroid) ||
           inst_is_ext(inst, ExtSetGlsl, GlslInterpolateAtSample) ||
           inst_is_ext(inst, ExtSetGlsl, GlslInterpolateAtOffset);
}

// The interpolant is given as a value, and must be a pointer to the input that it came from.
static bool repair_interpolation(Module *module, Inst *inst) {
    const Inst *value = ir_operand(module, inst, EXT_ARGUMENTS);
    const Inst *load = value->op == OpCompositeExtract ? ir_operand(module, value, EXTRACT_COMPOSITE) : value;
    if (load->op != OpLoad) return false;
    Id pointer = load->operands[LOAD_POINTER], type = load->type;
    if (ir_type_of(module, pointer)->operands[POINTER_STORAGE] != StorageClassInput) return false;
    Builder builder = builder_before(module, inst);
    for (uint32_t i = EXTRACT_INDEXES; value != load && i < value->count; i++) {
        type = type_part(module, type, value->operands[i]);
        pointer = BUILD(&builder, OpAccessChain, type_pointer(module, StorageClassInput, type), pointer,
                        constant_uint32(module, value->operands[i]));
    }
    inst->operands[EXT_ARGUMENTS] = pointer;
    return true;
}

// Vulkan takes a computed offset only for gathering, so one that has become constant must say so.
static bool repair_offset(const Module *module, Inst *inst) {
    uint32_t at = 0;
    while (at < inst->count && inst_kinds(inst)[at] != KindImageOperands) at++;
    if (at == inst->count) return false;
    uint32_t *mask = &inst->operands[at];
    if ((*mask & (ImageOperandsOffset | ImageOperandsConstOffset)) != ImageOperandsOffset) return false;
    at += 1 + !!(*mask & ImageOperandsBias) + !!(*mask & ImageOperandsLod) + 2 * !!(*mask & ImageOperandsGrad);
    if (!op_is_constant(ir_op(module, inst->operands[at]))) return false;
    *mask ^= ImageOperandsOffset | ImageOperandsConstOffset;
    return true;
}

// In the first block, all loads of a resource become one value, so a choice between them, or between one and an
// undefined value, folds away. place_handles takes them back to their uses.
static bool raise_handle(Module *module, Function *function, Inst *load) {
    if (load->parent == function->first->id || !is_handle_load(module, load) ||
        !inst_is_global(ir_operand(module, load, LOAD_POINTER))) {
        return false;
    }
    Builder builder = builder_at_end(module, function->first);
    ir_unlink(module, load);
    ir_insert(module, builder.block, builder.before, load);
    return true;
}

static bool repair(Optimizer *optimizer, Inst *inst) {
    Module *module = optimizer->module;
    if (inst_is_chain(inst)) return retype_chain(module, inst);
    if (inst->op == OpLoad || inst->op == OpStore) return repair_access(optimizer, inst);
    if (is_interpolation(inst)) return repair_interpolation(module, inst);
    if (grammar_op(inst->op)->op_class == ClassImage) return repair_offset(module, inst);
    if (inst->op != OpCopyObject || inst->type == ir_type_id(module, inst->operands[0])) return false;
    inst->type = ir_type_id(module, inst->operands[0]);
    return true;
}

bool repair_pointers(Optimizer *optimizer, Function *function) {
    if (!optimizer_has(optimizer, OptimizeLegalize)) return false;
    Module *module = optimizer->module;
    flow_of(optimizer, function); // so that a sweep meets a pointer before its uses
    bool changed = false;
    FOR_EACH_BLOCK(block, function) {
        for (Inst *inst = ir_get(module, block->insts.first), *next; inst->id; inst = next) {
            next = inst->next;
            changed |= repair(optimizer, inst);
            changed |= raise_handle(module, function, inst);
        }
    }
    return changed;
}

// ---- The check ----

// Whether a variable of this type, or a choice between two values of it, is illegal.
static bool is_resource(const Optimizer *optimizer, Id type) {
    const Module *module = optimizer->module;
    const Inst *inst = ir_get(module, type);
    while (inst->op == OpTypeArray) inst = ir_operand(module, inst, TYPE_ELEMENT);
    if (inst->op == OpTypeRayQueryKHR || inst->op == OpTypeHitObjectNV || inst->op == OpTypeHitObjectEXT) return false;
    if (inst->op == OpTypePointer && (ir_has_capability(module, CapabilityVariablePointers) ||
                                      ir_has_capability(module, CapabilityVariablePointersStorageBuffer))) {
        return false;
    }
    return type_traits(optimizer, type) & TraitOpaque;
}

// What prevents the instruction from being legal, to follow its name; or NULL.
static const char *obstacle(const Optimizer *optimizer, const Inst *inst) {
    const Module *module = optimizer->module;
    if (inst->op == OpPhi || inst->op == OpSelect) {
        return is_resource(optimizer, inst->type) ? "chooses between resources while the shader runs" : NULL;
    }
    if (inst->op == OpVariable) {
        StorageClass storage = inst->operands[VARIABLE_STORAGE];
        bool is_local = storage == StorageClassFunction || storage == StorageClassPrivate;
        return is_local && is_resource(optimizer, type_pointee(module, inst->type))
                   ? "holds a resource that cannot be traced to one binding"
                   : NULL;
    }
    if (is_interpolation(inst) && !type_pointee(module, ir_type_id(module, inst->operands[EXT_ARGUMENTS]))) {
        return "interpolates a value that is not an input";
    }
    return NULL;
}

static void check_list(const Optimizer *optimizer, List list) {
    const Module *module = optimizer->module;
    FOR_EACH_INST(inst, module, list) {
        const char *why = obstacle(optimizer, inst);
        if (why)
            ir_error(module, SMELT_UNSUPPORTED, inst, "cannot legalize: %s %s", ir_describe_id(module, inst->id), why);
    }
}

bool check_legalized(Optimizer *optimizer) {
    const Module *module = optimizer->module;
    if (ir_has_capability(module, CapabilityBindlessTextureNV)) return false;
    check_list(optimizer, module->sections[SectionGlobals]);
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) check_list(optimizer, block->insts);
    }
    if (module->job->error_count && optimizer->has_wanted_growth) {
        job_report(module->job, SMELT_OK, (smelt_diagnostic){.severity = SMELT_NOTE, .flag = "--max-growth"},
                   "inlining and unrolling stopped at the limit on growth");
    }
    job_stop_on_error(module->job);
    return false;
}
