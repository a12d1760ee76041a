#include "analysis/reflect.h"

#include "analysis/arguments.h"
#include "analysis/layout.h"

typedef struct Reflector {
    const Module *module;
    Arena *arena, *kept;
    Defaults defaults;
    Layouts layouts;
    const CLayout *c_layout; // NULL unless it is a module of kernels
    Resources resources;
    const Inst *workgroup_size; // the built-in constant, or NULL
    VEC(smelt_type *) types;
    Ids type_ids;
    Map type_places;   // from 1
    uint32_t *used_by; // by id: the latest entry point that reaches the function or variable
} Reflector;

typedef VEC(const smelt_stage_variable *) StageVariables;

static const char *keep_name(const Reflector *reflector, const char *name) {
    return name ? arena_string(reflector->kept, name, strlen(name)) : "";
}

// ---- Types ----

// Gives the type its place in the list; describe_type fills it in later, so that nothing recurses.
static const smelt_type *list_type(Reflector *reflector, Id id) {
    if (ir_op(reflector->module, id) == OpTypeSampledImage) id = ir_get(reflector->module, id)->operands[TYPE_ELEMENT];
    uint32_t *place = map_at(reflector->arena, &reflector->type_places, id);
    if (!*place) {
        smelt_type *type = NEW(reflector->kept, smelt_type);
        *type = (smelt_type){.index = reflector->types.count, .name = "", .dimension = "", .format = ""};
        VEC_PUSH(reflector->kept, &reflector->types, type);
        VEC_PUSH(reflector->arena, &reflector->type_ids, id);
        *place = reflector->types.count;
    }
    return reflector->types.data[*place - 1];
}

static void describe_struct(Reflector *reflector, const Inst *inst, smelt_type *type) {
    const Traits *traits = member_traits(reflector->arena, reflector->module, inst);
    const smelt_member **members = NEW_UNSET(reflector->kept, const smelt_member *, inst->count);
    for (uint32_t i = 0; i < inst->count; i++) {
        smelt_member *member = NEW(reflector->kept, smelt_member);
        member->name = keep_name(reflector, traits[i].name);
        member->type = list_type(reflector, inst->operands[i]);
        member->offset = traits[i].offset;
        member->matrix_stride = traits[i].matrix_stride == UNDECORATED ? 0 : traits[i].matrix_stride;
        member->is_row_major = (traits[i].flags & TRAIT_ROW_MAJOR) != 0;
        members[i] = member;
    }
    type->name = keep_name(reflector, ir_name(reflector->module, inst->id));
    type->size = (uint32_t)MIN(layout_of(&reflector->layouts, inst->id)->decorated, UINT32_MAX);
    type->members = members;
    type->member_count = inst->count;
}

// A kernel's types have no decorations to say where their parts are.
static void lay_out_as_c(const CLayout *layout, const Inst *inst, smelt_type *type) {
    CExtent extent = c_extent(layout, inst->id);
    if (!extent.alignment || extent.size >= SMELT_NONE) return;
    if (inst->op == OpTypeArray) type->stride = (uint32_t)c_extent(layout, inst->operands[TYPE_ELEMENT]).size;
    if (inst->op == OpTypeStruct) type->size = (uint32_t)extent.size;
    for (uint32_t i = 0; i < type->member_count; i++) {
        ((smelt_member *)type->members[i])->offset = (uint32_t)c_offset(layout, inst->id, i);
    }
}

static void describe_image(Reflector *reflector, const Inst *inst, smelt_type *type) {
    type->element = list_type(reflector, inst->operands[IMAGE_SAMPLED_TYPE]);
    type->dimension = grammar_enumerant_name(KindDim, inst->operands[IMAGE_DIM]);
    type->format = grammar_enumerant_name(KindImageFormat, inst->operands[IMAGE_FORMAT]);
    type->image_flags = (inst->operands[IMAGE_ARRAYED] ? SMELT_IMAGE_ARRAYED : 0) |
                        (inst->operands[IMAGE_MULTISAMPLED] ? SMELT_IMAGE_MULTISAMPLED : 0) |
                        (inst->operands[IMAGE_DEPTH] == 1 ? SMELT_IMAGE_DEPTH : 0);
}

static smelt_type_kind describe_type(Reflector *reflector, const Inst *inst, smelt_type *type) {
    switch (inst->op) {
    case OpTypeBool: return SMELT_TYPE_BOOL;
    case OpTypeSampler: return SMELT_TYPE_SAMPLER;
    case OpTypeInt:
    case OpTypeFloat:
        type->width = inst->operands[NUMBER_WIDTH];
        if (inst->op == OpTypeFloat) return inst->count > FLOAT_ENCODING ? SMELT_TYPE_OTHER : SMELT_TYPE_FLOAT;
        return inst->operands[INT_SIGNEDNESS] ? SMELT_TYPE_INT : SMELT_TYPE_UINT;
    case OpTypeVector:
    case OpTypeMatrix:
        type->element = list_type(reflector, inst->operands[TYPE_ELEMENT]);
        type->length = inst->operands[TYPE_LENGTH];
        return inst->op == OpTypeVector ? SMELT_TYPE_VECTOR : SMELT_TYPE_MATRIX;
    case OpTypeArray:
    case OpTypeRuntimeArray: {
        const uint32_t *stride = ir_decoration(reflector->module, inst->id, DecorationArrayStride);
        type->element = list_type(reflector, inst->operands[TYPE_ELEMENT]);
        type->length = default_array_length(&reflector->defaults, inst);
        type->stride = stride ? *stride : 0;
        return SMELT_TYPE_ARRAY;
    }
    case OpTypePointer:
        type->element = list_type(reflector, inst->operands[POINTER_POINTEE]);
        return SMELT_TYPE_POINTER;
    case OpTypeStruct: describe_struct(reflector, inst, type); return SMELT_TYPE_STRUCT;
    case OpTypeImage: describe_image(reflector, inst, type); return SMELT_TYPE_IMAGE;
    default: return SMELT_TYPE_OTHER;
    }
}

// ---- Entry points ----

static Extent workgroup_extent(Reflector *reflector, Id type) {
    CExtent in_c = reflector->c_layout ? c_extent(reflector->c_layout, type) : (CExtent){0};
    if (in_c.alignment) return (Extent){.size = in_c.size, .alignment = in_c.alignment};
    return layout_of(&reflector->layouts, type)->natural;
}

// Marks what the entry point's functions mention, and returns the bytes of workgroup memory among that.
static uint64_t mark_uses(Reflector *reflector, const Inst *entry) {
    const Module *module = reflector->module;
    uint64_t workgroup_memory = 0;
    Ids functions = {0};
    VEC_PUSH(reflector->arena, &functions, entry->operands[ENTRY_FUNCTION]);
    while (functions.count) {
        const Function *function = ir_function(module, VEC_POP(&functions));
        FOR_EACH_INST_IN(inst, module, function) {
            if (ext_set_is_debug_info(inst->ext_set)) continue;
            FOR_EACH_USE(use, inst) {
                if (reflector->used_by[*use] == entry->id) continue;
                reflector->used_by[*use] = entry->id;
                const Inst *used = ir_get(module, *use);
                if (used->op == OpFunction) VEC_PUSH(reflector->arena, &functions, *use);
                if (!op_is_variable(used->op) || used->operands[VARIABLE_STORAGE] != StorageClassWorkgroup) continue;
                Extent extent = workgroup_extent(reflector, variable_data_type(module, used));
                workgroup_memory = round_up(workgroup_memory, MAX(extent.alignment, 1)) + extent.size;
            }
        }
    }
    return workgroup_memory;
}

static void reflect_resources(Reflector *reflector, const Inst *entry, smelt_entry_point *entry_point) {
    const smelt_resource **list = NEW_UNSET(reflector->kept, const smelt_resource *, reflector->resources.count);
    for (uint32_t i = 0; i < reflector->resources.count; i++) {
        const Resource *found = &reflector->resources.data[i];
        smelt_resource *resource = NEW(reflector->kept, smelt_resource);
        *resource = (smelt_resource){.name = keep_name(reflector, found->traits.name),
                                     .kind = found->kind,
                                     .set = found->traits.set,
                                     .binding = found->traits.binding,
                                     .count = found->count,
                                     .input_attachment_index = found->traits.attachment,
                                     .is_used = reflector->used_by[found->variable] == entry->id,
                                     .is_writable = !(found->traits.flags & TRAIT_NON_WRITABLE),
                                     .type = list_type(reflector, found->element)};
        list[i] = resource;
    }
    entry_point->resources = list;
    entry_point->resource_count = reflector->resources.count;
}

static void add_stage_variable(Reflector *reflector, StageVariables *list, Id type, const Traits *traits) {
    smelt_stage_variable *variable = NEW(reflector->kept, smelt_stage_variable);
    *variable = (smelt_stage_variable){.name = keep_name(reflector, traits->name),
                                       .type = list_type(reflector, type),
                                       .location = traits->location,
                                       .component = traits->component,
                                       .index = traits->index};
    if (traits->built_in != UNDECORATED) variable->built_in = grammar_enumerant_name(KindBuiltIn, traits->built_in);
    VEC_PUSH(reflector->kept, list, variable);
}

static StageVariables reflect_stage(Reflector *reflector, const Inst *entry, StorageClass storage) {
    const Module *module = reflector->module;
    StageVariables list = {0};
    for (uint32_t i = entry_interface(entry); i < entry->count; i++) {
        const Inst *variable = ir_operand(module, entry, i);
        if (!op_is_variable(variable->op) || variable->operands[VARIABLE_STORAGE] != (uint32_t)storage) continue;
        const Inst *type = ir_get(module, variable_data_type(module, variable));
        Traits traits = traits_of(module, variable->id);
        if (type->op != OpTypeStruct || !ir_decoration(module, type->id, DecorationBlock)) {
            add_stage_variable(reflector, &list, type->id, &traits);
            continue;
        }
        Traits *members = member_traits(reflector->arena, module, type);
        uint32_t location = traits.location;
        for (uint32_t member = 0; member < type->count; member++) {
            if (members[member].location == UNDECORATED) members[member].location = location;
            add_stage_variable(reflector, &list, type->operands[member], &members[member]);
            location = members[member].location;
            if (location != UNDECORATED) location += layout_of(&reflector->layouts, type->operands[member])->locations;
        }
    }
    return list;
}

static void reflect_arguments(Reflector *reflector, const Inst *entry, smelt_entry_point *entry_point) {
    const Module *module = reflector->module;
    VEC(const smelt_argument *) list = {0};
    FOR_EACH_INST(parameter, module, ir_function(module, entry->operands[ENTRY_FUNCTION])->parameters) {
        smelt_argument *argument = NEW(reflector->kept, smelt_argument);
        *argument = describe_argument(reflector->c_layout, parameter);
        argument->name = keep_name(reflector, ir_name(module, parameter->id));
        argument->type = list_type(reflector, argument_type(module, parameter));
        VEC_PUSH(reflector->kept, &list, argument);
    }
    entry_point->arguments = list.data;
    entry_point->argument_count = list.count;
}

static smelt_entry_point *reflect_entry_point(Reflector *reflector, const Inst *entry) {
    smelt_entry_point *entry_point = NEW(reflector->kept, smelt_entry_point);
    entry_point->name = keep_name(reflector, inst_string(entry, ENTRY_NAME));
    entry_point->stage = grammar_enumerant_name(KindExecutionModel, entry->operands[ENTRY_MODEL]);
    entry_point->workgroup_memory = mark_uses(reflector, entry);
    reflect_resources(reflector, entry, entry_point);
    if (reflector->c_layout) reflect_arguments(reflector, entry, entry_point);

    StageVariables inputs = reflect_stage(reflector, entry, StorageClassInput);
    StageVariables outputs = reflect_stage(reflector, entry, StorageClassOutput);
    entry_point->inputs = inputs.data;
    entry_point->input_count = inputs.count;
    entry_point->outputs = outputs.data;
    entry_point->output_count = outputs.count;

    WorkgroupSize workgroup =
        find_workgroup_size(reflector->module, &reflector->defaults, reflector->workgroup_size, entry);
    memcpy(entry_point->workgroup_size, workgroup.size, sizeof workgroup.size);
    memcpy(entry_point->workgroup_size_ids, workgroup.spec_ids, sizeof workgroup.spec_ids);
    return entry_point;
}

// ---- The whole ----

static void reflect_constants(Reflector *reflector, Reflection *reflection) {
    const Module *module = reflector->module;
    VEC(smelt_constant *) constants = {0};
    Ids ids = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        const uint32_t *id = op_is_spec_constant(inst->op) ? ir_decoration(module, inst->id, DecorationSpecId) : NULL;
        if (!id) continue;
        smelt_constant *constant = NEW(reflector->kept, smelt_constant);
        constant->name = keep_name(reflector, ir_name(module, inst->id));
        constant->type = list_type(reflector, inst->type);
        constant->id = *id;
        default_value(&reflector->defaults, inst->id, &constant->default_bits);
        VEC_PUSH(reflector->kept, &constants, constant);
        VEC_PUSH(reflector->kept, &ids, inst->id);
    }
    reflection->constants = constants.data;
    reflection->constant_ids = ids.data;
    reflection->whole->constants = (const smelt_constant *const *)constants.data;
    reflection->whole->constant_count = constants.count;
}

Reflection reflect_module(const Module *module) {
    Arena *arena = arena_open(module->job), *kept = module->job->kept;
    Reflector reflector = {.module = module, .arena = arena, .kept = kept};
    reflector.defaults = defaults_evaluate(arena, module);
    reflector.layouts = layouts_measure(arena, module, &reflector.defaults);
    reflector.resources = find_resources(arena, module, &reflector.defaults);
    reflector.workgroup_size = workgroup_size_constant(module);
    reflector.used_by = NEW_ARRAY(arena, uint32_t, module->id_count);
    CLayout c_layout;
    if (ir_has_capability(module, CapabilityKernel)) {
        c_layout = c_layout_build(arena, module);
        reflector.c_layout = &c_layout;
    }

    VEC(smelt_entry_point *) entry_points = {0};
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        if (entry->op == OpEntryPoint) VEC_PUSH(kept, &entry_points, reflect_entry_point(&reflector, entry));
    }
    Reflection reflection = {.whole = NEW(kept, smelt_reflection), .entry_points = entry_points.data};
    reflection.whole->entry_points = (const smelt_entry_point *const *)entry_points.data;
    reflection.whole->entry_point_count = entry_points.count;
    reflect_constants(&reflector, &reflection);

    for (uint32_t i = 0; i < reflector.types.count; i++) {
        smelt_type *type = reflector.types.data[i];
        const Inst *inst = ir_get(module, reflector.type_ids.data[i]);
        type->kind = describe_type(&reflector, inst, type);
        if (reflector.c_layout) lay_out_as_c(reflector.c_layout, inst, type);
    }
    reflection.whole->types = (const smelt_type *const *)reflector.types.data;
    reflection.whole->type_count = reflector.types.count;
    arena_close(arena);
    return reflection;
}
