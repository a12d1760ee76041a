// A generic pointer, as an integer, has its space in its top bits: see opt/tags.c. But for `pointer - array`, clang
// subtracts the integer of a private or a local pointer from that of a generic one. So in a module that makes integers
// of both sorts, all of them have the tag, and each pointer that is made of an integer loses it.
#include "msl/kernel/kernel.h"
#include "opt/address_spaces.h"

static bool is_in_tagged_space(const Module *module, Id value) {
    return is_pointer(module, value) &&
           IS_ONE_OF(storage_of(module, value), StorageClassFunction, StorageClassWorkgroup);
}

bool tag_addresses(Msl *msl) {
    Module *module = msl->module;
    bool has_generic = false;
    VEC(Inst *) conversions = {0};
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (inst->op != OpConvertPtrToU) continue;
        has_generic |= is_generic(module, inst->operands[0]);
        if (is_in_tagged_space(module, inst->operands[0])) VEC_PUSH(msl->arena, &conversions, inst);
    }
    if (!has_generic) return false;
    FOR_EACH_ITEM(Inst *, conversion, conversions) {
        Builder builder = builder_before(module, *conversion);
        Id *pointer = (*conversion)->operands;
        *pointer = BUILD(&builder, OpPtrCastToGeneric,
                         type_pointer(module, StorageClassGeneric, pointee_of(module, *pointer)), *pointer);
    }
    return conversions.count;
}

void untag_addresses(Msl *msl) {
    Module *module = msl->module;
    Id word = type_int(module, 64, false), mask = constant_scalar(module, word, truncate_bits(UINT64_MAX, TAG_SHIFT));
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (!makes_pointer_of_number(module, inst) || !is_in_tagged_space(module, inst->id)) continue;
        Builder builder = builder_before(module, inst);
        Id number = inst->operands[0];
        if (ir_type_id(module, number) != word)
            number = BUILD(&builder, inst->op == OpBitcast ? OpBitcast : OpUConvert, word, number);
        ir_rewrite(module, inst, OpConvertUToPtr, WORDS(BUILD(&builder, OpBitwiseAnd, word, number, mask)));
    }
}
