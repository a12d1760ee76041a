// The capabilities and extensions that follow from what is built.
//
// Needs are noted as the grammar's Availability records, and met only when the module is written: several capabilities
// may each meet one, and the caller or a later need may settle which.
#include "base/bytes.h"
#include "builder/draft.h"

// What a need is of, in the key that keeps it from being noted twice. Any other is of an OperandKind.
enum { OF_CORE_OP = KIND_COUNT, OF_EXTENDED_OP };

static void note(Draft *draft, uint32_t of, uint32_t value, const Availability *availability) {
    if (!availability->capabilities.count && !availability->extensions.count && of != KindCapability) return;
    uint32_t *is_known = map_at(draft->arena, &draft->known_needs, map_key(of, value));
    if (*is_known) return;
    *is_known = true;
    if (of == KindCapability) VEC_PUSH(draft->arena, &draft->capabilities, value);
    else VEC_PUSH(draft->arena, &draft->needs, availability);
}

void note_enumerant(Draft *draft, OperandKind kind, uint32_t value) {
    note(draft, kind, value, &grammar_enumerant(kind, value)->availability);
    if (kind == KindStorageClass && value == StorageClassPhysicalStorageBuffer) draft->has_device_addresses = true;
}

static void need(Draft *draft, Capability capability) { note_enumerant(draft, KindCapability, capability); }

// ---- What the grammar does not say ----

static const struct {
    Op op;
    uint32_t width;
    Capability capability;
} numbers[] = {
    {OpTypeInt, 8, CapabilityInt8},       {OpTypeInt, 16, CapabilityInt16},     {OpTypeInt, 64, CapabilityInt64},
    {OpTypeFloat, 16, CapabilityFloat16}, {OpTypeFloat, 64, CapabilityFloat64},
};

static const struct {
    StorageClass storage;
    uint32_t width;
    Capability capability;
} narrow_storage[] = {
    {StorageClassStorageBuffer, 8, CapabilityStorageBuffer8BitAccess},
    {StorageClassStorageBuffer, 16, CapabilityStorageBuffer16BitAccess},
    {StorageClassPhysicalStorageBuffer, 8, CapabilityStorageBuffer8BitAccess},
    {StorageClassPhysicalStorageBuffer, 16, CapabilityStorageBuffer16BitAccess},
    {StorageClassUniform, 8, CapabilityUniformAndStorageBuffer8BitAccess},
    {StorageClassUniform, 16, CapabilityUniformAndStorageBuffer16BitAccess},
    {StorageClassPushConstant, 8, CapabilityStoragePushConstant8},
    {StorageClassPushConstant, 16, CapabilityStoragePushConstant16},
    {StorageClassInput, 16, CapabilityStorageInputOutput16},
    {StorageClassOutput, 16, CapabilityStorageInputOutput16},
};

static void note_number(Draft *draft, Definition *type) {
    uint32_t width = operand_of(type, NUMBER_WIDTH);
    if (width == 8 || width == 16) type->narrow_widths = (uint8_t)width;
    if (type->op == OpTypeFloat && type->count > FLOAT_ENCODING) return; // the encoding has its own
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (numbers[i].op == type->op && numbers[i].width == width) need(draft, numbers[i].capability);
    }
}

static void note_pointer(Draft *draft, const Definition *type) {
    uint32_t widths = draft_get(draft, operand_of(type, POINTER_POINTEE))->narrow_widths;
    for (size_t i = 0; i < COUNT_OF(narrow_storage) && !draft->is_kernel; i++) {
        if (narrow_storage[i].storage == operand_of(type, POINTER_STORAGE) && narrow_storage[i].width & widths) {
            need(draft, narrow_storage[i].capability);
        }
    }
}

static void note_image(Draft *draft, const Definition *type) {
    if (draft->is_kernel) {
        need(draft, CapabilityImageBasic);
        return;
    }
    uint32_t dim = operand_of(type, IMAGE_DIM);
    bool is_storage = operand_of(type, IMAGE_SAMPLED) == SAMPLED_STORAGE, is_arrayed = operand_of(type, IMAGE_ARRAYED);
    if (dim == DimCube && is_arrayed) need(draft, is_storage ? CapabilityImageCubeArray : CapabilitySampledCubeArray);
    if (!is_storage || dim == DimSubpassData) return;
    if (dim == Dim1D) need(draft, CapabilityImage1D);
    if (dim == DimRect) need(draft, CapabilityImageRect);
    if (dim == DimBuffer) need(draft, CapabilityImageBuffer);
    if (operand_of(type, IMAGE_MULTISAMPLED)) need(draft, CapabilityStorageImageMultisample);
    if (operand_of(type, IMAGE_MULTISAMPLED) && is_arrayed) need(draft, CapabilityImageMSArray);
}

static void note_type(Draft *draft, Definition *type) {
    switch (type->op) {
    case OpTypeInt:
    case OpTypeFloat: note_number(draft, type); return;
    case OpTypePointer: note_pointer(draft, type); return;
    case OpTypeImage: note_image(draft, type); return;
    default: break;
    }
    if (type->op == OpTypeVector && draft->is_kernel && operand_of(type, TYPE_LENGTH) > 4) {
        need(draft, CapabilityVector16);
    }
    uint32_t parts = IS_ONE_OF(type->op, OpTypeVector, OpTypeMatrix, OpTypeArray, OpTypeRuntimeArray);
    if (type->op == OpTypeStruct) parts = type->count;
    for (uint32_t i = 0; i < parts; i++) type->narrow_widths |= draft_get(draft, operand_of(type, i))->narrow_widths;
}

// The type of the first operand of the instruction in hand; that of id 0 if it has none.
static const Definition *first_operand_type(const Draft *draft) {
    return draft->definitions.data[draft->definitions.data[draft->resolved.data[0]]->type];
}

static void note_image_access(Draft *draft, Op op) {
    const Definition *image = first_operand_type(draft);
    if (draft->is_kernel || image->op != OpTypeImage || operand_of(image, IMAGE_DIM) == DimSubpassData) return;
    if (operand_of(image, IMAGE_FORMAT) != ImageFormatUnknown) return;
    need(draft,
         op == OpImageWrite ? CapabilityStorageImageWriteWithoutFormat : CapabilityStorageImageReadWithoutFormat);
}

static void note_atomic(Draft *draft, Op op) {
    const Definition *pointer = first_operand_type(draft);
    if (pointer->op != OpTypePointer) return;
    const Definition *number = draft_get(draft, operand_of(pointer, POINTER_POINTEE));
    uint32_t width = IS_ONE_OF(number->op, OpTypeInt, OpTypeFloat) ? operand_of(number, NUMBER_WIDTH) : 0;
    if (number->op == OpTypeInt && width == 64) need(draft, CapabilityInt64Atomics);
    if (number->op != OpTypeFloat) return;
    if (op == OpAtomicFAddEXT) {
        need(draft, width == 16   ? CapabilityAtomicFloat16AddEXT
                    : width == 32 ? CapabilityAtomicFloat32AddEXT
                                  : CapabilityAtomicFloat64AddEXT);
    } else if (op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT) {
        need(draft, width == 16   ? CapabilityAtomicFloat16MinMaxEXT
                    : width == 32 ? CapabilityAtomicFloat32MinMaxEXT
                                  : CapabilityAtomicFloat64MinMaxEXT);
    }
}

static void note_import(Draft *draft, const char *name) {
    if (!draft->infers_capabilities) return;
    if (ext_set_is_non_semantic(grammar_find_ext_set(name))) {
        if (draft->environment->spirv_version >= SPIRV_1_6) return;
        name = "SPV_KHR_non_semantic_info";
    } else if (!begins_with(name, "SPV_")) { // AMD's sets are named after their extensions
        return;
    }
    gather_first(draft, NULL, 0);
    gather_string(draft, name);
    add_gathered(draft, OpExtension, 0);
}

void note_needs(Draft *draft, const OpInfo *info, Definition *result, ExtSet set) {
    if (info->opcode == OpCapability) return; // enabling.c reads those from their section
    const uint32_t *operands = draft->resolved.data;
    note(draft, OF_CORE_OP, info->opcode, &info->availability);
    for (uint32_t i = 0; i < draft->resolved.count; i++) {
        OperandKind kind = draft->kinds.data[i];
        Category category = grammar_kinds[kind].category;
        if (category == CategoryEnum) note_enumerant(draft, kind, operands[i]);
        for (uint32_t bits = operands[i]; category == CategoryMask && bits; bits &= bits - 1) {
            note_enumerant(draft, kind, bits & (0 - bits));
        }
    }
    const OpInfo *extended = set ? grammar_ext_op(set, operands[EXT_NUMBER]) : NULL;
    if (extended) note(draft, OF_EXTENDED_OP + set, extended->opcode, &extended->availability);
    if (op_is_type(info->opcode)) note_type(draft, result);
    if (info->op_class == ClassAtomic) note_atomic(draft, info->opcode);
    if (IS_ONE_OF(info->opcode, OpImageRead, OpImageSparseRead, OpImageWrite)) note_image_access(draft, info->opcode);
    if (info->opcode == OpExtInstImport) note_import(draft, (const char *)operands);
}
