#include "analysis/resources.h"

#include <stdlib.h>

static smelt_resource_kind opaque_kind(const Module *module, const Inst *type) {
    if (type->op == OpTypeSampler) return SMELT_RESOURCE_SAMPLER;
    if (type->op == OpTypeAccelerationStructureKHR) return SMELT_RESOURCE_ACCELERATION_STRUCTURE;
    const Inst *image = type->op == OpTypeSampledImage ? ir_operand(module, type, TYPE_ELEMENT) : type;
    if (image->op != OpTypeImage) return SMELT_RESOURCE_OTHER;
    bool is_storage = image->operands[IMAGE_SAMPLED] == SAMPLED_STORAGE;
    if (image->operands[IMAGE_DIM] == DimBuffer) {
        return is_storage ? SMELT_RESOURCE_STORAGE_TEXEL_BUFFER : SMELT_RESOURCE_UNIFORM_TEXEL_BUFFER;
    }
    if (image != type) return SMELT_RESOURCE_COMBINED_IMAGE_SAMPLER;
    if (image->operands[IMAGE_DIM] == DimSubpassData) return SMELT_RESOURCE_INPUT_ATTACHMENT;
    return is_storage ? SMELT_RESOURCE_STORAGE_IMAGE : SMELT_RESOURCE_SAMPLED_IMAGE;
}

static smelt_resource_kind kind_of(const Module *module, StorageClass storage, const Inst *type) {
    if (storage == StorageClassUniformConstant) return opaque_kind(module, type);
    if (type->op != OpTypeStruct) return SMELT_RESOURCE_OTHER;
    if (storage == StorageClassPushConstant) return SMELT_RESOURCE_PUSH_CONSTANTS;
    bool is_storage = storage == StorageClassStorageBuffer || ir_decoration(module, type->id, DecorationBufferBlock);
    return is_storage ? SMELT_RESOURCE_STORAGE_BUFFER : SMELT_RESOURCE_UNIFORM_BUFFER;
}

static bool has_writable_member(Arena *arena, const Module *module, const Inst *block) {
    const Traits *members = member_traits(arena, module, block);
    for (uint32_t i = 0; i < block->count; i++) {
        if (!(members[i].flags & TRAIT_NON_WRITABLE)) return true;
    }
    return false;
}

static Resource describe(Arena *arena, const Module *module, const Defaults *defaults, const Inst *variable) {
    Resource resource = {.variable = variable->id, .count = 1, .traits = traits_of(module, variable->id)};
    const Inst *type = ir_get(module, variable_data_type(module, variable));
    for (; op_is_array_type(type->op); type = ir_operand(module, type, TYPE_ELEMENT)) {
        resource.count = (uint32_t)MIN((uint64_t)resource.count * default_array_length(defaults, type), UINT32_MAX);
        resource.rank++;
    }
    resource.element = type->id;
    resource.kind = kind_of(module, variable->operands[VARIABLE_STORAGE], type);
    bool can_be_written = resource.kind == SMELT_RESOURCE_STORAGE_IMAGE ||
                          resource.kind == SMELT_RESOURCE_STORAGE_TEXEL_BUFFER ||
                          (resource.kind == SMELT_RESOURCE_STORAGE_BUFFER && has_writable_member(arena, module, type));
    if (!can_be_written) resource.traits.flags |= TRAIT_NON_WRITABLE;
    return resource;
}

static int compare_resources(const void *left, const void *right) {
    const Resource *a = left, *b = right;
    const uint32_t keys[][2] = {{a->kind == SMELT_RESOURCE_PUSH_CONSTANTS, b->kind == SMELT_RESOURCE_PUSH_CONSTANTS},
                                {a->traits.set, b->traits.set},
                                {a->traits.binding, b->traits.binding},
                                {a->variable, b->variable}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

Resources find_resources(Arena *arena, const Module *module, const Defaults *defaults) {
    Resources resources = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!op_is_variable(inst->op)) continue;
        StorageClass storage = inst->operands[VARIABLE_STORAGE];
        if (storage == StorageClassUniformConstant || storage == StorageClassUniform ||
            storage == StorageClassStorageBuffer || storage == StorageClassPushConstant) {
            VEC_PUSH(arena, &resources, describe(arena, module, defaults, inst));
        }
    }
    if (resources.count) qsort(resources.data, resources.count, sizeof *resources.data, compare_resources);
    return resources;
}

const Inst *workgroup_size_constant(const Module *module) {
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) {
        if (!inst->annotations || !op_is_constant(inst->op)) continue;
        const uint32_t *built_in = ir_decoration(module, inst->id, DecorationBuiltIn);
        if (built_in && *built_in == BuiltInWorkgroupSize && type_components(module, inst->type) == 3) return inst;
    }
    return NULL;
}

// The vector itself, if it is computed.
static Id component_of(const Inst *vector, uint32_t index) {
    if (IS_ONE_OF(vector->op, OpConstantComposite, OpSpecConstantComposite) && index < vector->count)
        return vector->operands[index];
    bool is_replicated = IS_ONE_OF(vector->op, OpConstantCompositeReplicateEXT, OpSpecConstantCompositeReplicateEXT);
    return is_replicated ? vector->operands[0] : vector->id;
}

WorkgroupSize find_workgroup_size(const Module *module, const Defaults *defaults, const Inst *built_in,
                                  const Inst *entry) {
    WorkgroupSize found = {.spec_ids = {SMELT_NONE, SMELT_NONE, SMELT_NONE}};
    ExecutionModel model = entry->operands[ENTRY_MODEL];
    if (model < ExecutionModelGLCompute) return found;
    FOR_EACH_INST(mode, module, module->sections[SectionExecutionModes]) {
        if (mode->operands[MODE_FUNCTION] != entry->operands[ENTRY_FUNCTION]) continue;
        const uint32_t *values = &mode->operands[MODE_VALUES];
        if (mode->operands[MODE_MODE] == ExecutionModeLocalSize) memcpy(found.size, values, sizeof found.size);
        if (mode->operands[MODE_MODE] == ExecutionModeLocalSizeId) memcpy(found.constants, values, sizeof found.size);
    }
    for (uint32_t i = 0; i < 3; i++) {
        if (built_in) found.constants[i] = component_of(built_in, i);
        Lanes lanes;
        if (!found.constants[i] || !default_lanes(defaults, found.constants[i], &lanes)) continue;
        const uint32_t *spec_id = ir_decoration(module, found.constants[i], DecorationSpecId);
        found.size[i] = (uint32_t)lanes.bits[built_in && found.constants[i] == built_in->id ? i : 0];
        found.spec_ids[i] = spec_id ? *spec_id : SMELT_NONE;
    }
    return found;
}
