// A generic pointer, as an integer, has its space in its top bits: see opt/tags.c. But for `pointer - array`, clang
// subtracts the integer of a private or a local pointer from that of a generic one, and programs make either sort of
// pointer from the other's integer. So in a module that converts between generic pointers and integers, the integer
// of a private or a local pointer has the tag, in memory too, and such a pointer that is made of an integer loses it.
#include "msl/kernel/kernel.h"
#include "opt/address_spaces.h"

static bool is_in_tagged_space(const Module *module, Id value) {
    return is_pointer(module, value) &&
           IS_ONE_OF(storage_of(module, value), StorageClassFunction, StorageClassWorkgroup);
}

static bool makes_number_of_pointer(const Module *module, const Inst *inst) {
    return inst->op == OpConvertPtrToU ||
           (inst->op == OpBitcast && !is_pointer(module, inst->id) && is_pointer(module, inst->operands[0]));
}

static bool converts_generic_pointers(const Module *module) {
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (makes_number_of_pointer(module, inst) && is_generic(module, inst->operands[0])) return true;
        if (makes_pointer_of_number(module, inst) && is_generic(module, inst->id)) return true;
    }
    return false;
}

// Whether it subtracts or compares the integers of two pointers into one space.
static bool relates_addresses(const Module *module, const Inst *inst) {
    if (inst->op != OpISub && (inst->op < OpIEqual || inst->op > OpSLessThanEqual)) return false;
    const Inst *left = ir_operand(module, inst, 0), *right = ir_operand(module, inst, 1);
    return makes_number_of_pointer(module, left) && makes_number_of_pointer(module, right) &&
           is_in_tagged_space(module, left->operands[0]) &&
           storage_of(module, left->operands[0]) == storage_of(module, right->operands[0]);
}

// There the tags would cancel, unless one pointer has the address 0, and is taken for null.
static void keep_relations_plain(Module *module) {
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (!relates_addresses(module, inst)) continue;
        Builder builder = builder_before(module, inst);
        FOR_EACH_USE(use, inst) {
            const Inst *conversion = ir_get(module, *use);
            *use = BUILD(&builder, conversion->op, conversion->type, conversion->operands[0]);
        }
    }
}

// By way of a generic pointer, so that both get their tag in the same way.
void tag_addresses(Msl *msl) {
    Module *module = msl->module;
    msl->has_tagged_addresses = converts_generic_pointers(module);
    if (!msl->has_tagged_addresses) return;
    Id first_plain = module->id_count;
    keep_relations_plain(module);
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (inst->id >= first_plain || !makes_number_of_pointer(module, inst)) continue;
        if (!is_in_tagged_space(module, inst->operands[0])) continue;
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
