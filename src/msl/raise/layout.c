// Moves buffers, and the pointers into them, to physical types: see layout.h.
#include "msl/raise/layout.h"
#include "msl/raise/raise.h"

enum { COLUMN_MATRIX, COLUMN_INDEX };

// A column of a matrix that is held by rows is not one place. A pointer to it is an OpMslColumn of the matrix and
// the column's index, which its uses take apart.
static bool is_scattered(const Inst *pointer) { return pointer->op == OpMslColumn; }

static Fit fit_for(StorageClass storage) {
    return storage == StorageClassUniform || storage == StorageClassPushConstant ? FitLoose : FitExact;
}

// An array of buffers is an array of pointers, which is handled like an array of textures.
static void retype_buffer(PhysicalTypes *types, const Resource *resource) {
    Msl *msl = types->msl;
    Module *module = msl->module;
    Inst *variable = ir_get(module, resource->variable);
    StorageClass storage =
        resource->kind == SMELT_RESOURCE_STORAGE_BUFFER ? StorageClassStorageBuffer : storage_of(module, variable->id);
    Physical block = physical_type(types, resource->element, fit_for(storage));
    binding_of(msl, variable->id)->metal_size = (uint32_t)block.size;
    Shape shape = {.is_const = has_option(msl, SMELT_MSL_ARGUMENT_BUFFERS) && !msl->passes_buffers &&
                               storage == StorageClassStorageBuffer && resource->traits.flags & TRAIT_NON_WRITABLE};
    Id type = new_shaped_type(msl, OpTypePointer, WORDS(storage, block.type), shape); // shared with no pointer value
    if (resource->rank) {
        Id array =
            !binding_of(msl, variable->id)->is_apart
                ? new_shaped_type(msl, OpTypeArray, WORDS(type, constant_uint32(module, resource->count)), (Shape){0})
                : new_shaped_type(msl, OpTypeRuntimeArray, WORDS(type), (Shape){.is_descriptors = true});
        storage = StorageClassUniformConstant;
        type = type_pointer(module, storage, array);
    }
    variable->type = type;
    variable->operands[VARIABLE_STORAGE] = storage;
    if (resource->traits.flags & TRAIT_NON_WRITABLE)
        ir_decorate(module, variable->id, NO_MEMBER, WORDS(DecorationNonWritable));
}

// A pointer that is passed around may point anywhere that its scalars may be, so it points to a packed type.
static void retype_pointer_types(PhysicalTypes *types, Id end) {
    Msl *msl = types->msl;
    FOR_EACH_INST(type, msl->module, msl->module->sections[SectionGlobals]) {
        if (type->id >= end || type->op != OpTypePointer || !has_explicit_layout(type->operands[POINTER_STORAGE]))
            continue;
        if (type->id < msl->checked_count && !msl->is_reached[type->id]) continue;
        Fit fit = fit_for(type->operands[POINTER_STORAGE]) == FitLoose ? FitLoose : FitPacked;
        type->operands[POINTER_POINTEE] = physical_type(types, type->operands[POINTER_POINTEE], fit).type;
    }
    ir_forget_interned(msl->module);
}

static bool is_buffer_array(const Module *module, const Inst *pointer) {
    if (pointer->op != OpVariable || pointer->operands[VARIABLE_STORAGE] != StorageClassUniformConstant) return false;
    return ir_op(module, type_part(module, pointee_of(module, pointer->id), 0)) == OpTypePointer;
}

// Whether a plain access chain can take the step.
static bool is_plain_step(const Msl *msl, const Inst *type, uint64_t member) {
    const Shape *shape = shape_of(msl, type);
    return !shape || !(shape->is_by_row || (shape->fields && shape->fields[member].is_overlaid));
}

static Id build_any_step(Msl *msl, Builder *builder, Id pointer, Id index) {
    Module *module = msl->module;
    const Inst *base = ir_get(module, pointer);
    if (is_scattered(base))
        return build_step(builder, build_step(builder, base->operands[COLUMN_MATRIX], index),
                          base->operands[COLUMN_INDEX]);
    if (is_buffer_array(module, base)) return build_load(builder, build_step(builder, pointer, index));
    const Shape *shape = shape_of(msl, ir_get(module, pointee_of(module, pointer)));
    if (shape && shape->is_by_row) return BUILD(builder, OpMslColumn, base->type, pointer, index);
    return build_physical_step(msl, builder, pointer, index);
}

static void retype_chain(Msl *msl, Inst *chain) {
    Module *module = msl->module;
    const Inst *base = ir_operand(module, chain, CHAIN_BASE);
    Id type = pointee_of(module, base->id);
    bool is_plain = !is_scattered(base) && !is_buffer_array(module, base);
    for (uint32_t i = CHAIN_INDEXES; i < chain->count && is_plain; i++) {
        uint64_t member = 0;
        constant_value(module, chain->operands[i], &member);
        is_plain = is_plain_step(msl, ir_get(module, type), member);
        type = type_part(module, type, (uint32_t)member);
    }
    if (is_plain) {
        StorageClass storage = storage_of(module, base->id);
        if (type != type_pointee(module, chain->type) || storage != storage_of(module, chain->id))
            chain->type = type_pointer(module, storage, type);
        return;
    }
    Builder builder = builder_before(module, chain);
    Id pointer = base->id;
    for (uint32_t i = CHAIN_INDEXES; i < chain->count; i++)
        pointer = build_any_step(msl, &builder, pointer, chain->operands[i]);
    ir_replace(module, chain, pointer);
}

static bool needs_conversion(const Msl *msl, Id pointer) {
    const Module *module = msl->module;
    return has_explicit_layout(storage_of(module, pointer)) &&
           shape_of(msl, ir_get(module, pointee_of(module, pointer)));
}

static bool moves_whole_array(Msl *msl, const Inst *inst) {
    if (!is_buffer_array(msl->module, ir_operand(msl->module, inst, LOAD_POINTER))) return false;
    refuse(msl, inst, "a whole array of buffers cannot be loaded or stored in Metal");
    return true;
}

static void convert_load(Msl *msl, Inst *load) {
    Module *module = msl->module;
    Builder builder = builder_before(module, load);
    const Inst *pointer = ir_operand(module, load, LOAD_POINTER);
    if (!is_scattered(pointer)) {
        Id value = build_physical_load(msl, &builder, pointer->id, load->type);
        if (!ir_get(module, value)->annotations) ir_get(module, value)->annotations = load->annotations;
        ir_replace(module, load, value);
        return;
    }
    Id components[4];
    uint32_t count = type_components(module, load->type);
    for (uint32_t i = 0; i < count; i++)
        components[i] = build_load(&builder, build_any_step(msl, &builder, pointer->id, constant_uint32(module, i)));
    ir_rewrite(module, load, OpCompositeConstruct, components, count);
}

static void convert_store(Msl *msl, Inst *store) {
    Module *module = msl->module;
    Builder builder = builder_before(module, store);
    Id pointer = store->operands[STORE_POINTER], value = store->operands[STORE_VALUE];
    if (is_scattered(ir_get(module, pointer))) {
        for (uint32_t i = 0; i < type_components(module, ir_type_id(module, value)); i++) {
            BUILD(&builder, OpStore, 0, build_any_step(msl, &builder, pointer, constant_uint32(module, i)),
                  build_extract(&builder, value, i));
        }
    } else {
        build_physical_store(msl, &builder, pointer, value);
    }
    ir_remove(module, store);
}

// Before pointers are retyped, each that is passed on goes through an OpMslEscape to the type that it had.
static void cast_escaping(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    if (inst->op == OpAccessChain || inst->op == OpLoad ||
        (inst->op == OpMslForm && form_of(msl, inst)->precedence != Ternary))
        return;
    FOR_EACH_USE(use, inst) {
        const Inst *pointer = ir_get(module, *use);
        if (pointer->op != OpAccessChain && pointer->op != OpVariable) continue;
        if ((inst->op == OpStore && use == inst->operands) || !has_explicit_layout(storage_of(module, *use))) continue;
        Builder builder = builder_for_use(module, inst, use);
        *use = BUILD(&builder, OpMslEscape, pointer->type, *use);
    }
}

static void finish_escape(Msl *msl, Inst *escape) {
    Module *module = msl->module;
    const Inst *pointer = ir_operand(module, escape, 0);
    Id from = pointee_of(module, pointer->id), to = type_pointee(module, escape->type);
    const Shape *shape = shape_of(msl, ir_get(module, to));
    if (is_scattered(pointer) || (from != to && shape && shape->is_matrix)) {
        refuse(msl, NULL, "a pointer to a matrix in a buffer, or to a column of one, cannot be passed on in Metal");
    } else if (strcmp(address_space(storage_of(module, pointer->id)), address_space(storage_of(module, escape->id))) !=
               0) {
        refuse(msl, NULL, "a pointer to a BufferBlock, or to an array of buffers, cannot be passed on in Metal");
    }
    if (from == to) ir_replace(module, escape, pointer->id);
    else become_form(msl, escape, (Form){"(@)$", Unary, FORM_CHEAP}, WORDS(pointer->id));
}

// Pointer arithmetic and casts stay in the address space of their operand.
static void retype_form(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    for (uint32_t i = FORM_ARGUMENTS; i < inst->count; i++) {
        if (is_scattered(ir_operand(module, inst, i)))
            refuse(msl, NULL, "a column of a row-major matrix has no address in Metal");
    }
    if (!is_pointer(module, inst->id) || storage_of(module, inst->id) != StorageClassUniform) return;
    Id operand = inst->operands[FORM_ARGUMENTS];
    if (is_pointer(module, operand))
        inst->type = type_pointer(module, storage_of(module, operand), pointee_of(module, inst->id));
}

static void convert(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    switch (inst->op) {
    case OpAccessChain:
        if (has_explicit_layout(storage_of(module, inst->id))) retype_chain(msl, inst);
        break;
    case OpLoad:
        if (!moves_whole_array(msl, inst) && needs_conversion(msl, inst->operands[LOAD_POINTER]))
            convert_load(msl, inst);
        break;
    case OpStore:
        if (IS_ONE_OF(storage_of(module, inst->operands[STORE_POINTER]), StorageClassUniform, StorageClassPushConstant))
            refuse(msl, NULL, "a uniform block or a push constant cannot be written in Metal");
        else if (!moves_whole_array(msl, inst) && needs_conversion(msl, inst->operands[STORE_POINTER]))
            convert_store(msl, inst);
        break;
    case OpCopyLogical: {
        Builder builder = builder_before(module, inst);
        become_form(msl, inst, (Form){"$", .flags = FORM_CHEAP},
                    WORDS(build_logical_copy(msl, &builder, inst->operands[0], inst->type)));
        break;
    }
    case OpMslEscape: finish_escape(msl, inst); break;
    case OpMslForm: retype_form(msl, inst); break;
    default: break;
    }
}

static void convert_function(Msl *msl, Function *function) {
    Module *module = msl->module;
    bool has_replaced = false;
    FOR_EACH_INST_IN(inst, module, function) {
        if (has_replaced) ir_resolve_operands(module, inst);
        convert(msl, inst);
        has_replaced |= inst->op == OpReplaced;
    }
    if (has_replaced) ir_resolve_phis(module, function);
}

void lay_out_buffers(Msl *msl) {
    Module *module = msl->module;
    PhysicalTypes types = {.msl = msl};
    if (msl->has_pointer_values) {
        FOR_EACH_ITEM(Routine *, routine, msl->routines) {
            FOR_EACH_INST_IN(inst, module, (*routine)->function) cast_escaping(msl, inst);
        }
    }
    Id end = module->id_count;
    FOR_EACH_ITEM(Resource, resource, msl->resources) {
        bool is_block = resource_is_buffer(resource) || resource->kind == SMELT_RESOURCE_PUSH_CONSTANTS;
        if (is_block && msl->is_reached[resource->variable]) retype_buffer(&types, resource);
    }
    if (msl->has_pointer_values) retype_pointer_types(&types, end);
    stop_if_blocked(msl);

    FOR_EACH_ITEM(Routine *, routine, msl->routines) convert_function(msl, (*routine)->function);
    FOR_EACH_ITEM(Routine *, routine, msl->routines) VEC_PUSH(msl->arena, &msl->generated, *routine);
    msl->routines = msl->generated;
}
