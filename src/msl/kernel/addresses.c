// A generic pointer, as an integer, has its space in its top bits: see opt/tags.c. But for `pointer - array`, clang
// subtracts the integer of a private or a local pointer from that of a generic one, and programs make either sort of
// pointer from the other's integer. So in a module that keeps generic pointers, every such integer has the tag, in
// memory too, and each private or local pointer that is made of an integer loses it.
#include "msl/kernel/kernel.h"
#include "opt/address_spaces.h"

static bool is_in_tagged_space(const Module *module, Id value) {
    return is_pointer(module, value) &&
           IS_ONE_OF(storage_of(module, value), StorageClassFunction, StorageClassWorkgroup);
}

// By way of a generic pointer, so that both get their tag in the same way.
void tag_addresses(Msl *msl) {
    Module *module = msl->module;
    msl->has_tagged_addresses = true;
    FOR_EACH_INST_IN_MODULE(inst, module) {
        bool makes_number = inst->op == OpConvertPtrToU || (inst->op == OpBitcast && !is_pointer(module, inst->id));
        if (!makes_number || !is_in_tagged_space(module, inst->operands[0])) continue;
        Builder builder = builder_before(module, inst);
        Id generic = type_in_space(module, ir_type_id(module, inst->operands[0]), StorageClassGeneric);
        inst->operands[0] = BUILD(&builder, OpPtrCastToGeneric, generic, inst->operands[0]);
    }
}

void untag_addresses(Msl *msl) {
    Module *module = msl->module;
    Id word = type_int(module, 64, false);
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (!makes_pointer_of_number(module, inst) || !is_in_tagged_space(module, inst->id)) continue;
        Builder builder = builder_before(module, inst);
        Id number = inst->operands[0];
        if (ir_type_id(module, number) != word)
            number = BUILD(&builder, inst->op == OpBitcast ? OpBitcast : OpUConvert, word, number);
        ir_rewrite(module, inst, OpConvertUToPtr, WORDS(build_untagged(&builder, number)));
    }
}
