#include "validate/rules.h"

static const uint32_t no_operands[8];

const Type no_type = {.shape = ShapeOther,
                      .storage = NO_STORAGE,
                      .element = &no_type,
                      .scalar = &no_type,
                      .innermost = &no_type,
                      .operands = no_operands};

static void digest_number(Type *type, const Inst *inst) {
    uint32_t width = type->width = type->widest = inst->operands[NUMBER_WIDTH];
    type->bytes = width / 8;
    if (inst->op == OpTypeInt) {
        type->shape = ShapeScalar | (inst->operands[INT_SIGNEDNESS] ? ShapeSigned : ShapeUnsigned);
        type->contents = HoldsInt | (width == 8 ? HoldsInt8 : width == 16 ? HoldsInt16 : 0);
    } else if (inst->count > FLOAT_ENCODING) {
        type->shape = ShapeScalar | ShapeEncoded;
        type->contents = width == 16 ? HoldsBfloat16 : HoldsFloat8;
    } else {
        type->shape = FloatScalar;
        type->contents = width == 16 ? HoldsHalf : width == 64 ? HoldsDouble : 0;
    }
}

static void hold(Type *type, const Type *part, uint32_t count) {
    type->bytes = (uint32_t)MIN(type->bytes + (uint64_t)part->bytes * count, UINT32_MAX);
    type->contents |= part->contents;
    type->depth = MAX(type->depth, part->depth);
    type->widest = MAX(type->widest, part->widest);
}

static void digest_repetition(const Validator *v, Type *type, Shape form, uint32_t count) {
    const Type *element = type->element = as_type(v, type->operands[TYPE_ELEMENT]);
    hold(type, element, count);
    type->shape = form;
    type->count = count;
    type->innermost = without_arrays(element);
    if (form & ShapeArrays) return;
    type->shape |= element->shape & (ShapeNumber | ShapeBool);
    type->scalar = element->scalar;
    type->width = element->width;
    if (form == ShapeVector && count > 4) type->contents |= HoldsLongVector;
}

static uint32_t length_of(const Validator *v, Id constant) {
    uint64_t length = 0;
    return known_integer(v, constant, &length) ? (uint32_t)MIN(length, UINT32_MAX) : 0;
}

static void digest_pointer(const Validator *v, Type *type, StorageClass storage) {
    type->shape = ShapePointer;
    type->storage = storage;
    bool is_physical = storage == StorageClassPhysicalStorageBuffer;
    type->contents = is_physical ? HoldsPhysicalPointer | HoldsNoNull : HoldsLogicalPointer;
    type->widest = v->addressing == AddressingModelPhysical32 ? 32 : 64;
}

static uint32_t marks_of(const Validator *v, const Inst *type) {
    static const uint8_t marks[] = {
        [DecorationBlock] = MarkBlock,         [DecorationBufferBlock] = MarkBufferBlock,
        [DecorationBuiltIn] = MarkBuiltIn,     [DecorationLocation] = MarkLocation,
        [DecorationInvariant] = MarkInvariant, [DecorationOffset] = MarkLayout,
        [DecorationArrayStride] = MarkLayout,  [DecorationMatrixStride] = MarkLayout,
    };
    uint32_t found = 0;
    FOR_EACH_ANNOTATION(note, v->module, type) {
        uint32_t decoration = note->operands[annotation_payload(note)];
        if (!annotation_is_name(note) && decoration < COUNT_OF(marks)) found |= marks[decoration];
    }
    return found;
}

static void digest_composite(const Validator *v, Type *type, const Inst *inst) {
    switch (inst->op) {
    case OpTypeVector: digest_repetition(v, type, ShapeVector, inst->operands[TYPE_LENGTH]); break;
    case OpTypeVectorIdEXT:
        digest_repetition(v, type, ShapeVector, length_of(v, inst->operands[TYPE_LENGTH]));
        if (!type->count) type->contents |= HoldsSpecializedVector;
        if (!has(v, CapabilityLongVectorEXT)) type->contents |= HoldsCooperative;
        break;
    case OpTypeMatrix:
        digest_repetition(v, type, ShapeMatrix, inst->operands[TYPE_LENGTH]);
        type->contents |= HoldsMatrix;
        break;
    case OpTypeArray:
        digest_repetition(v, type, ShapeArray, length_of(v, inst->operands[TYPE_LENGTH]));
        type->contents |= (type->count ? 0 : HoldsSpecializedArray);
        break;
    case OpTypeRuntimeArray:
    case OpTypeNodePayloadArrayAMDX:
        digest_repetition(v, type, ShapeRuntimeArray, 0);
        type->contents |= HoldsRuntimeArray | HoldsNoNull;
        break;
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV:
        digest_repetition(v, type, ShapeCooperative, 0);
        type->contents |= HoldsCooperative;
        break;
    case OpTypeStruct:
        type->shape = ShapeStruct;
        type->count = inst->count;
        for (uint32_t i = 0; i < inst->count; i++) hold(type, member_type(v, type, i), 1);
        type->depth++;
        break;
    case OpTypeImage:
    case OpTypeSampledImage:
    case OpTypeTensorARM: type->element = as_type(v, inst->operands[TYPE_ELEMENT]); FALLTHROUGH;
    case OpTypeSampler:
    case OpTypeAccelerationStructureKHR:
    case OpTypeBufferEXT: type->contents = HoldsDescriptor | (inst->op == OpTypeTensorARM ? 0 : HoldsNoNull); break;
    case OpTypeEvent:
    case OpTypeDeviceEvent:
    case OpTypeReserveId:
    case OpTypeQueue: type->contents = HoldsOpaque; break;
    case OpTypeFunction:
    case OpTypeTensorLayoutNV:
    case OpTypeTensorViewNV: type->contents = HoldsNoNull; break;
    default: type->contents = HoldsOpaque | HoldsNoNull; break;
    }
}

static uint64_t count_locations(const Validator *v, const Type *type) {
    if (is(type, BasicNumber)) return type->width == 64 && type->count > 2 ? 2 : 1;
    if (is(type, AnyMatrix | ShapeArray)) return (uint64_t)type->element->locations * MAX(type->count, 1);
    uint64_t sum = 0;
    for (uint32_t i = 0; is(type, ShapeStruct) && i < type->count; i++) {
        if (!member_type(v, type, i)->locations) return 0;
        sum += member_type(v, type, i)->locations;
    }
    return sum;
}

void digest_type(Validator *v) {
    const Inst *inst = v->inst;
    Id id = inst->op == OpTypeForwardPointer ? operand(v, FORWARD_POINTER) : inst->id;
    // A pointer that was declared forward keeps the record that its users hold.
    Type *type = v->types[id]->id ? (Type *)v->types[id] : NEW_UNSET(v->arena, Type, 1);
    v->types[id] = type;
    *type = no_type;
    type->id = id;
    type->op = op_of(v, id);
    type->operands = inst->operands;
    switch (inst->op) {
    case OpTypeVoid:
        type->shape = ShapeVoid;
        type->contents = HoldsNoNull;
        break;
    case OpTypeBool:
        type->shape = BoolScalar;
        type->contents = HoldsBool;
        break;
    case OpTypeInt:
    case OpTypeFloat: digest_number(type, inst); break;
    case OpTypeForwardPointer: digest_pointer(v, type, operand(v, FORWARD_STORAGE)); break;
    case OpTypePointer: type->element = as_type(v, operand(v, POINTER_POINTEE)); FALLTHROUGH;
    case OpTypeUntypedPointerKHR: digest_pointer(v, type, operand(v, POINTER_STORAGE)); break;
    default: digest_composite(v, type, inst); break;
    }
    if (is(type, ShapeStruct | ShapeArrays)) type->marks = marks_of(v, inst);
    type->contents |= (type->marks & MarkAnyBlock ? HoldsBlock : 0) | (type->marks & MarkLayout ? HoldsLayout : 0);
    if (type->shape & ShapeScalar) {
        type->scalar = type;
        type->count = 1;
    }
    uint64_t locations = count_locations(v, type);
    type->locations = (uint32_t)MIN(locations, UINT32_MAX);
}

static bool offsets_agree(const Validator *v, const Type *first, const Type *second) {
    Arena *arena = arena_open(v->module->job);
    const Inst **offsets = NEW_ARRAY(arena, const Inst *, first->count);
    bool agree = true;
    const Type *both[] = {first, second};
    for (uint32_t i = 0; i < COUNT_OF(both); i++) {
        FOR_EACH_ANNOTATION(note, v->module, inst_of(v, both[i]->id)) {
            uint32_t member = annotation_member(note);
            if (member >= first->count || !annotation_is(note, DecorationOffset)) continue;
            if (offsets[member]) agree &= annotation_value(offsets[member]) == annotation_value(note);
            offsets[member] = note;
        }
    }
    arena_close(arena);
    return agree;
}

bool types_match_logically(Validator *v, const Type *first, const Type *second, bool same_offsets) {
    Arena *arena = arena_open(v->module->job);
    Ids work = {0};
    Map seen = {0};
    bool match = true;
    VEC_PUSH(arena, &work, first->id);
    VEC_PUSH(arena, &work, second->id);
    while (match && work.count) {
        second = as_type(v, VEC_POP(&work));
        first = as_type(v, VEC_POP(&work));
        if (first == second || (*map_at(arena, &seen, map_key(first->id, second->id)))++) continue;
        bool is_struct = first->op == OpTypeStruct;
        match = first->op == second->op && first->count == second->count &&
                (is_struct ? !same_offsets || offsets_agree(v, first, second)
                           : first->op == OpTypeArray && first->operands[TYPE_LENGTH] == second->operands[TYPE_LENGTH]);
        for (uint32_t i = 0; match && i < (is_struct ? first->count : 1); i++) {
            VEC_PUSH(arena, &work, first->operands[i]);
            VEC_PUSH(arena, &work, second->operands[i]);
        }
    }
    arena_close(arena);
    return match;
}
