// The faults that lie within one instruction.
#include "ir/annotations.h"
#include "kernel/repairer.h"

static void repair_wrap(Repairer *repairer, const Inst *inst, Decoration decoration) {
    uint32_t count = 0;
    FOR_EACH_ANNOTATION(annotation, repairer->module, inst) count += annotation_is(annotation, decoration);
    if (count < 2) return;
    note(repairer, FaultRepeatedWrap, inst);
    ir_remove_decoration(repairer->module, inst->id, decoration);
    ir_decorate(repairer->module, inst->id, NO_MEMBER, WORDS(decoration));
}

// LLVM has a pair for each edge, and SPIR-V for each block. A label's scratch is the place of its pair.
static void repair_phi(Repairer *repairer, Inst *phi) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i + 1 < phi->count; i += 2) {
        Inst *label = ir_operand(repairer->module, phi, i + PHI_BLOCK);
        uint32_t earlier = label->scratch;
        if (earlier < kept && earlier % 2 == 0 &&
            memcmp(&phi->operands[earlier], &phi->operands[i], 2 * sizeof(Id)) == 0) {
            note(repairer, FaultRepeatedParent, phi);
            continue;
        }
        label->scratch = kept;
        memmove(&phi->operands[kept], &phi->operands[i], 2 * sizeof(Id));
        kept += 2;
    }
    if (kept < phi->count) ir_erase_operands(phi, kept, phi->count - kept);
}

static void repair_all_or_any(Repairer *repairer, Inst *inst) {
    Module *module = repairer->module;
    Id value = inst->operands[0], type = ir_type_id(module, value);
    if (type_scalar(module, type)->op != OpTypeInt) return;
    note(repairer, FaultIntegerAll, inst);
    uint32_t count = type_components(module, type);
    Id zero = constant_null(module, type), booleans = type_vector(module, type_bool(module), count);
    Builder builder = builder_before(module, inst);
    if (count == 1) ir_rewrite(module, inst, OpSLessThan, WORDS(value, zero));
    else inst->operands[0] = BUILD(&builder, OpSLessThan, booleans, value, zero);
}

static Id declare_half(Module *module) {
    if (!ir_has_capability(module, CapabilityFloat16) && !ir_has_capability(module, CapabilityFloat16Buffer)) {
        ir_insert_global(module, SectionCapabilities, 0,
                         ir_new(module, OpCapability, 0, WORDS(CapabilityFloat16Buffer)));
    }
    return type_float(module, 16);
}

// The offset counts vectors of the type that is loaded or stored, whatever the pointer is said to point to.
static void repair_element_pointer(Repairer *repairer, Inst *inst) {
    Module *module = repairer->module;
    OpenclOp number = inst->operands[EXT_NUMBER];
    bool is_load = IS_ONE_OF(number, OpenclVloadn, OpenclVloadHalf, OpenclVloadHalfn, OpenclVloadaHalfn);
    bool is_of_halves = number != OpenclVloadn && number != OpenclVstoren;
    uint32_t place = EXT_ARGUMENTS + (is_load ? 1 : 2);
    if (number < OpenclVloadn || number > OpenclVstoreaHalfnR || inst->count <= place) return;
    const Inst *pointer = ir_type_of(module, inst->operands[place]);
    if (pointer->op != OpTypePointer) return;
    Id pointee = pointer->operands[POINTER_POINTEE];
    if (is_of_halves && ir_op(module, pointee) == OpTypeFloat && type_width(module, pointee) == 16) return;
    Id data = is_load ? inst->type : ir_type_id(module, inst->operands[EXT_ARGUMENTS]);
    Id component = is_of_halves ? declare_half(module) : type_scalar(module, data)->id;
    if (pointee == component || (!is_of_halves && ir_op(module, data) != OpTypeVector)) return;
    note(repairer, FaultElementPointer, inst);
    Id wanted = type_pointer(module, pointer->operands[POINTER_STORAGE], component);
    Builder builder = builder_before(module, inst);
    inst->operands[place] = BUILD(&builder, OpBitcast, wanted, inst->operands[place]);
}

static void repair_same_width(Repairer *repairer, Inst *inst) {
    const Module *module = repairer->module;
    if (ir_type_id(module, inst->operands[0]) != inst->type || type_scalar(module, inst->type)->op != OpTypeInt) return;
    note(repairer, FaultSameWidth, inst);
    ir_remove_decoration(repairer->module, inst->id, DecorationSaturatedConversion);
    inst->op = OpCopyObject;
}

// LLVM 22 folds a truncation and an extension into a mask, and forgets that the two ends may differ in width.
static void repair_masked(Repairer *repairer, Inst *inst) {
    Module *module = repairer->module;
    const Inst *wide = ir_type_of(module, inst->operands[0]);
    if (wide->op != OpTypeInt || ir_op(module, inst->type) != OpTypeInt ||
        ir_type_id(module, inst->operands[1]) != inst->type ||
        type_width(module, wide->id) <= type_width(module, inst->type))
        return;
    note(repairer, FaultWideMasked, inst);
    Builder builder = builder_before(module, inst);
    inst->operands[0] = BUILD(&builder, OpUConvert, inst->type, inst->operands[0]);
}

static void repair_rounding(Repairer *repairer, const Inst *inst) {
    if (!IS_ONE_OF(inst->op, OpUConvert, OpSConvert, OpSatConvertSToU, OpSatConvertUToS) ||
        !ir_decoration(repairer->module, inst->id, DecorationFPRoundingMode)) {
        return;
    }
    note(repairer, FaultIntegerRounding, inst);
    ir_remove_decoration(repairer->module, inst->id, DecorationFPRoundingMode);
}

static void repair_exponent(Repairer *repairer, Inst *inst) {
    enum { EXPONENT = EXT_ARGUMENTS + 1 };
    Module *module = repairer->module;
    uint32_t count = type_components(module, inst->type);
    if (inst->count <= EXPONENT || count < 2 || count > MOST_COMPONENTS) return;
    const Inst *type = ir_type_of(module, inst->operands[EXPONENT]);
    if (type->op != OpTypeInt) return;
    note(repairer, FaultScalarExponent, inst);
    Id parts[MOST_COMPONENTS];
    for (uint32_t i = 0; i < count; i++) parts[i] = inst->operands[EXPONENT];
    Builder builder = builder_before(module, inst);
    inst->operands[EXPONENT] =
        build(&builder, OpCompositeConstruct, type_vector(module, type->id, count), parts, count);
}

static void repair_stride(Repairer *repairer, Inst *inst) {
    enum { COUNT = 3, STRIDE };
    Module *module = repairer->module;
    const Inst *wide = ir_type_of(module, inst->operands[COUNT]), *narrow = ir_type_of(module, inst->operands[STRIDE]);
    if (wide->op != OpTypeInt || narrow->op != OpTypeInt ||
        type_width(module, narrow->id) >= type_width(module, wide->id))
        return;
    note(repairer, FaultNarrowStride, inst);
    Builder builder = builder_before(module, inst);
    inst->operands[STRIDE] = BUILD(&builder, OpUConvert, wide->id, inst->operands[STRIDE]);
}

static void repair_weak_exchange(Repairer *repairer, Inst *inst) {
    if (repairer->module->version <= SPIRV_1_3) return;
    note(repairer, FaultWeakExchange, inst);
    inst->op = OpAtomicCompareExchange;
}

static void repair_instruction(Repairer *repairer, Inst *inst) {
    if (inst->annotations) {
        repair_wrap(repairer, inst, DecorationNoSignedWrap);
        repair_wrap(repairer, inst, DecorationNoUnsignedWrap);
        repair_rounding(repairer, inst);
    }
    if (inst->op == OpPhi) repair_phi(repairer, inst);
    else if (inst->op == OpAll || inst->op == OpAny) repair_all_or_any(repairer, inst);
    else if (inst->op == OpUConvert || inst->op == OpSConvert) repair_same_width(repairer, inst);
    else if (inst->op == OpBitwiseAnd) repair_masked(repairer, inst);
    else if (inst->op == OpGroupAsyncCopy) repair_stride(repairer, inst);
    else if (inst->op == OpAtomicCompareExchangeWeak) repair_weak_exchange(repairer, inst);
    else if (inst_is_ext(inst, ExtSetOpencl, OpenclLdexp)) repair_exponent(repairer, inst);
    else if (inst->op == OpExtInst && inst->ext_set == ExtSetOpencl) repair_element_pointer(repairer, inst);
}

void repair_instructions(Repairer *repairer, const Function *function) {
    FOR_EACH_INST_IN(inst, repairer->module, function) repair_instruction(repairer, inst);
}
