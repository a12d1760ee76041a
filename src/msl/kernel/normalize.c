// Makes explicit what a kernel's SPIR-V leaves to attributes and constants: the copy behind a ByVal parameter, a
// local's initializer, and an address that a constant expression computes. Mangled names are made plain.
#include "link/describe.h"
#include "msl/kernel/kernel.h"
#include "opt/effects.h"

typedef struct Normalizer {
    Msl *msl;
    Module *module;
    Map copies; // of constant expressions, by function and expression
    Ids pending;
} Normalizer;

// Function constants serve for numbers, but Metal computes no address and has no wide vector at program scope.
static bool is_expanded(const Inst *inst) {
    return (inst->op == OpSpecConstantOp || inst->op == OpSpecConstantComposite || inst->op == OpConstantComposite) &&
           inst_is_global(inst) && inst->scratch;
}

// Sets the scratch of those that are to be expanded, and returns whether there are any.
static bool mark_expressions(Module *module) {
    bool has_any = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) inst->scratch = false;
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!op_is_constant(inst->op)) continue;
        inst->scratch = inst->op == OpSpecConstantOp || inst->op == OpSpecConstantComposite;
        FOR_EACH_USE(use, inst) inst->scratch |= ir_op(module, *use) == OpVariable || is_expanded(ir_get(module, *use));
        has_any |= inst->scratch;
    }
    return has_any;
}

static Id copy_of(const Normalizer *normalizer, const Function *function, Id id) {
    if (!is_expanded(ir_get(normalizer->module, id))) return id;
    return map_get(&normalizer->copies, map_key(function->id, id));
}

// Computes the expression at the builder, after those that it depends on.
static Id expand(Normalizer *normalizer, Builder *builder, Id root) {
    Module *module = normalizer->module;
    Arena *arena = normalizer->msl->arena;
    const Function *function = builder->block->function;
    VEC_PUSH(arena, &normalizer->pending, root);
    while (normalizer->pending.count) {
        uint32_t depth = normalizer->pending.count;
        const Inst *inst = ir_get(module, VEC_LAST(&normalizer->pending));
        FOR_EACH_USE(use, inst) {
            if (!copy_of(normalizer, function, *use)) VEC_PUSH(arena, &normalizer->pending, *use);
        }
        if (normalizer->pending.count > depth) continue;
        normalizer->pending.count--;
        if (copy_of(normalizer, function, inst->id)) continue;
        Inst *copy =
            ir_get(module, inst->op == OpSpecConstantOp
                               ? build(builder, inst->operands[SPEC_OPCODE], inst->type, &inst->operands[SPEC_OPERANDS],
                                       inst->count - SPEC_OPERANDS)
                               : build(builder, OpCompositeConstruct, inst->type, inst->operands, inst->count));
        FOR_EACH_USE(use, copy) *use = copy_of(normalizer, function, *use);
        *map_at(arena, &normalizer->copies, map_key(function->id, inst->id)) = copy->id;
    }
    return copy_of(normalizer, function, root);
}

static void store_initializers(Module *module, Function *function) {
    Builder builder = builder_at_start(module, function->first);
    FOR_EACH_INST(variable, module, function->first->insts) {
        if (variable->op != OpVariable || variable->count <= VARIABLE_INITIALIZER) continue;
        BUILD(&builder, OpStore, 0, variable->id, variable->operands[VARIABLE_INITIALIZER]);
        ir_erase_operands(variable, VARIABLE_INITIALIZER, 1);
    }
}

static void expand_expressions(Normalizer *normalizer, Function *function) {
    Module *module = normalizer->module;
    Builder builder = builder_at_start(module, function->first);
    FOR_EACH_INST_IN(inst, module, function) {
        if (inst_is_remark(inst)) continue;
        FOR_EACH_USE(use, inst) {
            if (is_expanded(ir_get(module, *use))) *use = expand(normalizer, &builder, *use);
        }
    }
}

static void copy_by_value_parameters(Normalizer *normalizer, const CLayout *layout, Function *function) {
    Module *module = normalizer->module;
    Builder builder = builder_at_start(module, function->first);
    Id first_new = module->id_count;
    FOR_EACH_INST(parameter, module, function->parameters) {
        if (!is_pointer(module, parameter->id) || !is_passed_by_value(module, parameter)) continue;
        ir_remove_decoration(module, parameter->id, DecorationFuncParamAttr);
        Inst *source = ir_clone(module, parameter);
        ir_insert_parameter(module, function, parameter->id, source);
        Id copy = build_private_copy(&builder, layout, source->id);
        if (storage_of(module, source->id) == StorageClassGeneric)
            copy = BUILD(&builder, OpPtrCastToGeneric, source->type, copy);
        else if (storage_of(module, source->id) != StorageClassFunction)
            refuse(normalizer->msl, source, "only a private or a generic pointer can be ByVal in Metal");
        ir_replace(module, parameter, copy);
    }
    if (module->id_count > first_new) ir_resolve_function(module, function);
}

Id build_private_copy(Builder *builder, const CLayout *layout, Id pointer) {
    Module *module = builder->module;
    Id type = pointee_of(module, pointer), copy = ir_add_local(module, builder->block->function, type);
    CExtent extent = c_extent(layout, type);
    Id size = constant_scalar(module, type_int(module, layout->pointer_size * 8, false), extent.size);
    BUILD(builder, OpCopyMemorySized, 0, copy, pointer, size, MemoryAccessAligned, MAX(extent.alignment, 1));
    return copy;
}

static void drop_hints(Module *module, Function *function) {
    FOR_EACH_INST_IN(inst, module, function) {
        bool is_prefetch = inst_is_ext(inst, ExtSetOpencl, OpenclPrefetch);
        if (inst->op == OpLifetimeStart || inst->op == OpLifetimeStop || is_prefetch || inst_is_remark(inst))
            ir_remove(module, inst);
    }
}

// The prefix keeps libclc's `log` apart from any function of that name that Metal has, or may come to have.
static void demangle_name(Msl *msl, const Function *function) {
    const char *name = ir_name(msl->module, function->id), *plain = name ? demangle(msl->arena, name) : NULL;
    if (!plain) return;
    ir_set_name(msl->module, function->id, NO_MEMBER,
                arena_format(msl->arena, "cl_%.*s", (int)strcspn(plain, "("), plain));
}

// Under --skip-validation it may have no symbol.
static void name_import(Msl *msl, const Function *function) {
    const char *symbol = symbol_name(msl->module, function->id);
    if (symbol) ir_set_name(msl->module, function->id, NO_MEMBER, symbol);
    else refuse(msl, ir_get(msl->module, function->id), "a function has no body, and is not imported");
}

void normalize_kernels(Msl *msl) {
    Module *module = msl->module;
    Normalizer normalizer = {.msl = msl, .module = module};
    CLayout layout = c_layout_build(msl->arena, module);
    bool has_expressions = mark_expressions(module);
    FOR_EACH_FUNCTION(function, module) {
        if (!function->first) {
            name_import(msl, function);
            continue;
        }
        if (!kernel_of(msl, function->id)) demangle_name(msl, function);
        drop_hints(module, function);
        store_initializers(module, function);
        if (has_expressions) expand_expressions(&normalizer, function);
        copy_by_value_parameters(&normalizer, &layout, function);
    }
}
