// What each built-in means is in the OpenCL C specification, and its instruction in the OpenCL SPIR-V environment's.
#include "kernel/builtins.h"

#include <stdlib.h>

#include "kernel/libclc.h"

static const struct {
    const char *name;
    StorageClass storage;
} casts[] = {
    {"__to_global", StorageClassCrossWorkgroup},
    {"__to_local", StorageClassWorkgroup},
    {"__to_private", StorageClassFunction},
};

enum { FENCE_FLAGS_SHIFT = 8 }; // from MemorySemantics to CLK_*_MEM_FENCE

static bool is_pointer_into(const Inst *type, StorageClass storage) {
    return type->op == OpTypePointer && type->operands[POINTER_STORAGE] == (uint32_t)storage;
}

Id builtin_pointer_to(BuiltinCall *call, Id pointee) {
    Module *module = call->builder.module;
    const Inst *type = ir_type_of(module, call->arguments[0]);
    if (type->operands[POINTER_POINTEE] == pointee) return call->arguments[0];
    Id wanted = type_pointer(module, type->operands[POINTER_STORAGE], pointee);
    return BUILD(&call->builder, OpBitcast, wanted, call->arguments[0]);
}

// ---- Built-ins of one argument ----

static bool supply_cast(BuiltinCall *call, const Inst *from, const Inst *to) {
    for (size_t i = 0; i < COUNT_OF(casts); i++) {
        if (strcmp(call->name, casts[i].name) != 0) continue;
        if (!is_pointer_into(from, StorageClassGeneric) || !is_pointer_into(to, casts[i].storage)) return false;
        Id pointer = builtin_pointer_to(call, to->operands[POINTER_POINTEE]);
        ir_rewrite(call->builder.module, call->inst, OpGenericCastToPtrExplicit, WORDS(pointer, casts[i].storage));
        return true;
    }
    return false;
}

static bool supply_query(BuiltinCall *call, const Inst *from, const Inst *to) {
    Module *module = call->builder.module;
    if (to->op != OpTypeInt || type_width(module, to->id) != 32) return false;
    if (strcmp(call->name, "get_fence") == 0 && is_pointer_into(from, StorageClassGeneric)) {
        Id semantics = BUILD(&call->builder, OpGenericPtrMemSemantics, to->id, call->arguments[0]);
        ir_rewrite(module, call->inst, OpShiftRightLogical,
                   WORDS(semantics, constant_uint32(module, FENCE_FLAGS_SHIFT)));
        return true;
    }
    bool is_order = strcmp(call->name, "get_image_channel_order") == 0;
    if ((!is_order && strcmp(call->name, "get_image_channel_data_type") != 0) || from->op != OpTypeImage) return false;
    Id number = BUILD(&call->builder, is_order ? OpImageQueryOrder : OpImageQueryFormat, to->id, call->arguments[0]);
    Id first = constant_uint32(module, is_order ? FIRST_CHANNEL_ORDER : FIRST_CHANNEL_TYPE);
    ir_rewrite(module, call->inst, OpIAdd, WORDS(number, first));
    return true;
}

// The fourth component is 0.
static bool supply_volume_size(BuiltinCall *call, const Inst *from, const Inst *to) {
    Module *module = call->builder.module;
    Id word = type_scalar(module, to->id)->id;
    if (strcmp(call->name, "get_image_dim") != 0 || from->op != OpTypeImage || from->operands[IMAGE_DIM] != Dim3D ||
        ir_op(module, word) != OpTypeInt || type_components(module, to->id) != 4)
        return false;
    Id triple = type_vector(module, word, 3);
    Id size = BUILD(&call->builder, OpImageQuerySizeLod, triple, call->arguments[0], constant_uint32(module, 0));
    ir_rewrite(module, call->inst, OpVectorShuffle, WORDS(size, constant_null(module, triple), 0, 1, 2, 3));
    return true;
}

// The width in llvm.bitreverse.i32, llvm.bitreverse.v4i8 and the like, if an integer of SPIR-V holds it; else 0.
static uint32_t bits_reversed_by(const char *symbol) {
    const char *type = after_prefix(symbol, "llvm.bitreverse."), *width = type ? strchr(type, 'i') : NULL;
    unsigned long bits = width ? strtoul(width + 1, NULL, 10) : 0;
    return bits <= 64 ? (uint32_t)bits : 0;
}

// Exchanges halves, then the halves of each half, and so on. OpBitReverse would need an extension.
static bool supply_bit_reversal(BuiltinCall *call, const Inst *from, const Inst *to) {
    Builder *builder = &call->builder;
    Module *module = builder->module;
    uint32_t reversed = bits_reversed_by(call->name), width = type_width(module, to->id);
    if (!reversed || reversed > width || width > 64 || from != to || type_scalar(module, to->id)->op != OpTypeInt)
        return false;
    Id type = to->id, value = call->arguments[0];
    uint64_t low_parts = truncate_bits(UINT64_MAX, width);
    for (uint32_t bits = width / 2; bits; bits /= 2) {
        low_parts ^= low_parts << bits;
        Id mask = constant_splat(module, type, low_parts), distance = constant_splat(module, type, bits);
        Id low = BUILD(builder, OpBitwiseAnd, type, BUILD(builder, OpShiftRightLogical, type, value, distance), mask);
        Id high = BUILD(builder, OpShiftLeftLogical, type, BUILD(builder, OpBitwiseAnd, type, value, mask), distance);
        value = BUILD(builder, OpBitwiseOr, type, high, low);
    }
    // LLVM has widened an integer of an odd width.
    ir_rewrite(module, call->inst, OpShiftRightLogical, WORDS(value, constant_splat(module, type, width - reversed)));
    return true;
}

// ---- Finding the calls ----

const char *split_symbol(Arena *arena, const char *symbol, const char **parameters) {
    char *name = NULL;
    size_t length = after_prefix(symbol, "_Z") ? strtoul(symbol + strlen("_Z"), &name, 10) : 0;
    bool is_mangled = length && length <= strlen(name);
    *parameters = is_mangled ? name + length : "";
    return is_mangled ? arena_string(arena, name, length) : symbol;
}

// A conversion between integers takes its sign from the result alone, the channel type lacks its first enumerant, a
// volume's fourth dimension is its width, and a reversal of bits stops the back end.
bool is_mistranslated(Arena *arena, const char *symbol) {
    return is_conversion(arena, symbol) || after_prefix(symbol, "_Z27get_image_channel_data_type") ||
           after_prefix(symbol, "_Z13get_image_dim14ocl_image3d") || bits_reversed_by(symbol);
}

static bool supply_call(Arena *arena, Module *module, Inst *inst, const char *symbol) {
    BuiltinCall call = {.builder = builder_before(module, inst),
                        .inst = inst,
                        .arguments = &inst->operands[CALL_ARGUMENTS],
                        .count = inst->count - CALL_ARGUMENTS};
    const char *hidden = after_prefix(symbol, HIDDEN_BUILTIN);
    call.name = split_symbol(arena, hidden ? hidden : symbol, &call.parameters);
    if (*call.parameters && call.count && supply_synchronization(&call)) return true;
    if (call.count != 1) return false;
    const Inst *from = ir_type_of(module, call.arguments[0]), *to = ir_get(module, inst->type);
    return supply_cast(&call, from, to) || supply_bit_reversal(&call, from, to) ||
           (*call.parameters && (supply_conversion(&call, from, to) || supply_query(&call, from, to) ||
                                 supply_volume_size(&call, from, to)));
}

static bool has_imported_function(const Module *module) {
    FOR_EACH_FUNCTION(function, module) {
        if (!function->first) return true;
    }
    return false;
}

void supply_builtins(Module *module) {
    if (!ir_has_capability(module, CapabilityKernel) || !has_imported_function(module)) return;
    Arena *arena = arena_open(module->job);
    Map is_supplied = {0}, is_still_used = {0};
    for (Id id = 1; id < module->id_count; id++) {
        Inst *inst = ir_get(module, id);
        if (!inst_is_in_module(inst)) continue;
        Id callee = inst->op == OpFunctionCall ? inst->operands[CALL_FUNCTION] : 0;
        const char *symbol = callee && !ir_function(module, callee)->first ? symbol_name(module, callee) : NULL;
        if (symbol && supply_call(arena, module, inst, symbol)) *map_at(arena, &is_supplied, callee) = true;
        FOR_EACH_USE(use, inst) {
            if (ir_op(module, *use) == OpFunction) *map_at(arena, &is_still_used, *use) = true;
        }
    }
    FOR_EACH_FUNCTION(function, module) {
        if (map_get(&is_supplied, function->id) && !map_get(&is_still_used, function->id)) {
            ir_remove_function(module, function);
        }
    }
    arena_close(arena);
}
