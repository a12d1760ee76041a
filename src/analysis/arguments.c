#include "analysis/arguments.h"

#include "ir/annotations.h"
#include "ir/types.h"

static bool has_attribute(const Module *module, const Inst *parameter, FunctionParameterAttribute attribute) {
    FOR_EACH_ANNOTATION(note, module, parameter) {
        if (annotation_is(note, DecorationFuncParamAttr) && annotation_value(note) == attribute) return true;
    }
    return false;
}

Id argument_type(const Module *module, const Inst *parameter) {
    Id pointee = type_pointee(module, parameter->type);
    return pointee && has_attribute(module, parameter, FunctionParameterAttributeByVal) ? pointee : parameter->type;
}

static smelt_address_space address_space_of(StorageClass storage) {
    switch (storage) {
    case StorageClassFunction: return SMELT_ADDRESS_PRIVATE;
    case StorageClassUniformConstant: return SMELT_ADDRESS_CONSTANT;
    case StorageClassWorkgroup: return SMELT_ADDRESS_LOCAL;
    case StorageClassGeneric: return SMELT_ADDRESS_GENERIC;
    default: return SMELT_ADDRESS_GLOBAL;
    }
}

// LLVM's types do not say that they are over-aligned, and its pointers often have the wrong type. The decoration is
// what the source said.
static uint32_t pointee_alignment(const CLayout *layout, const Inst *parameter) {
    const uint32_t *declared = ir_decoration(layout->module, parameter->id, DecorationAlignment);
    return MAX(declared ? *declared : c_extent(layout, type_pointee(layout->module, parameter->type)).alignment, 1);
}

static smelt_argument describe_pointer(const CLayout *layout, const Inst *parameter, StorageClass storage) {
    const Module *module = layout->module;
    bool is_untouched = has_attribute(module, parameter, FunctionParameterAttributeNoReadWrite);
    return (smelt_argument){.kind = SMELT_ARGUMENT_POINTER,
                            .address_space = address_space_of(storage),
                            .size = layout->pointer_size,
                            .alignment = layout->pointer_size,
                            .pointee_alignment = pointee_alignment(layout, parameter),
                            .is_readable = !is_untouched,
                            .is_writable = !is_untouched && storage != StorageClassUniformConstant &&
                                           !has_attribute(module, parameter, FunctionParameterAttributeNoWrite)};
}

static smelt_argument describe_image(const Inst *image) {
    AccessQualifier access = image->count > IMAGE_ACCESS ? image->operands[IMAGE_ACCESS] : AccessQualifierReadOnly;
    return (smelt_argument){.kind = SMELT_ARGUMENT_IMAGE,
                            .address_space = SMELT_ADDRESS_GLOBAL,
                            .is_readable = access != AccessQualifierWriteOnly,
                            .is_writable = access != AccessQualifierReadOnly};
}

smelt_argument describe_argument(const CLayout *layout, const Inst *parameter) {
    const Inst *type = ir_get(layout->module, argument_type(layout->module, parameter));
    bool is_by_value = type->id != parameter->type;
    if (type->op == OpTypeImage) return describe_image(type);
    if (type->op == OpTypeSampler) return (smelt_argument){.kind = SMELT_ARGUMENT_SAMPLER};
    if (!is_by_value && op_is_pointer_type(type->op)) {
        return describe_pointer(layout, parameter, type->operands[POINTER_STORAGE]);
    }
    CExtent extent = c_extent(layout, type->id);
    if (!extent.alignment || extent.size > UINT32_MAX) return (smelt_argument){.kind = SMELT_ARGUMENT_OTHER};
    return (smelt_argument){.kind = SMELT_ARGUMENT_VALUE,
                            .size = (uint32_t)extent.size,
                            .alignment = is_by_value ? pointee_alignment(layout, parameter) : extent.alignment};
}
