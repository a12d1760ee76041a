#include "ir/builder.h"

#include "binary/decode.h"
#include "binary/stream.h"

Builder builder_before(Module *module, const Inst *inst) {
    return (Builder){module, ir_block(module, inst->parent), inst->id, inst->location};
}

Builder builder_after(Module *module, const Inst *inst) {
    return (Builder){module, ir_block(module, inst->parent), inst->next->id, inst->location};
}

Builder builder_at_start(Module *module, Block *block) {
    const Inst *inst = ir_get(module, block->insts.first);
    while (inst->op == OpPhi || op_is_variable(inst->op)) {
        inst = inst->next;
    }
    return (Builder){module, block, inst->id, inst->location};
}

Builder builder_at_end(Module *module, Block *block) {
    const Inst *last = ir_terminator(module, block), *merge = ir_merge(module, block);
    if (!op_is_terminator(last->op)) return (Builder){module, block, 0, last->location};
    return builder_before(module, merge ? merge : last);
}

Id build(Builder *builder, uint32_t op, Id type, const uint32_t *operands, uint32_t count) {
    Inst *inst = ir_new(builder->module, op, type, operands, count);
    inst->location = builder->location;
    ir_insert(builder->module, builder->block, builder->before, inst);
    return inst->id;
}

Id build_load(Builder *builder, Id pointer) {
    return BUILD(builder, OpLoad, type_pointee(builder->module, ir_type_id(builder->module, pointer)), pointer);
}

Id build_extract(Builder *builder, Id composite, uint32_t index) {
    Id type = type_part(builder->module, ir_type_id(builder->module, composite), index);
    return BUILD(builder, OpCompositeExtract, type, composite, index);
}

static Id import_of(Module *module, ExtSet set, const char *name) {
    FOR_EACH_INST(import, module, module->sections[SectionImports]) {
        if (import->ext_set == set) return import->id;
    }
    Inst *import = ir_new_with_string(module, OpExtInstImport, NULL, 0, name);
    ir_insert_global(module, SectionImports, 0, import);
    return import->id;
}

static Id build_extended(Builder *builder, Id set, uint32_t number, Id type, const Id *arguments, uint32_t count) {
    uint32_t operands[EXT_ARGUMENTS + 3] = {set, number};
    JOB_ASSERT(builder->module->job, EXT_ARGUMENTS + count <= COUNT_OF(operands));
    memcpy(&operands[EXT_ARGUMENTS], arguments, count * sizeof *arguments);
    return build(builder, OpExtInst, type, operands, EXT_ARGUMENTS + count);
}

Id build_glsl(Builder *builder, GlslOp number, Id type, const Id *arguments, uint32_t count) {
    return build_extended(builder, import_of(builder->module, ExtSetGlsl, "GLSL.std.450"), number, type, arguments,
                          count);
}

Id build_opencl(Builder *builder, OpenclOp number, Id type, const Id *arguments, uint32_t count) {
    return build_extended(builder, import_of(builder->module, ExtSetOpencl, "OpenCL.std"), number, type, arguments,
                          count);
}

Id ir_add_local(Module *module, Function *function, Id pointee) {
    Builder builder = {module, function->first, function->first->insts.first, 0};
    return BUILD(&builder, OpVariable, type_pointer(module, StorageClassFunction, pointee), StorageClassFunction);
}

Inst *ir_new_with_string(Module *module, Op op, const uint32_t *operands, uint32_t count, const char *string) {
    uint32_t total = count + string_words(string);
    uint32_t *words = NEW_ARRAY(module->arena, uint32_t, total);
    for (uint32_t i = 0; i < count; i++) words[i] = operands[i];
    memcpy(&words[count], string, strlen(string) + 1);
    return ir_new(module, op, 0, words, total);
}

Block *ir_cut_block(Module *module, Inst *first) {
    Block *head = ir_block(module, first->parent), *tail = ir_new_block(module);
    ir_insert_block(module, head->function, head, tail);
    tail->insts = (List){first->id, head->insts.last};
    head->insts.last = first->previous;
    if (first->previous) ir_get(module, first->previous)->next = ir_get(module, 0);
    else head->insts.first = 0;
    first->previous = 0;
    FOR_EACH_INST(inst, module, tail->insts) inst->parent = tail->id;
    return tail;
}

// In the phis of the blocks that `block` branches to, changes the predecessor `old` to `block`.
static void rename_predecessor(Module *module, Block *block, Id old) {
    FOR_EACH_TARGET(target, ir_terminator(module, block)) {
        FOR_EACH_PHI(phi, module, ir_block(module, *target)) {
            Id *pair = phi_value_from(phi, old);
            if (pair) pair[PHI_BLOCK] = block->id;
        }
    }
}

Block *ir_split_block(Module *module, Inst *first) {
    Id head = first->parent;
    Block *tail = ir_cut_block(module, first);
    rename_predecessor(module, tail, head);
    return tail;
}

void ir_move_instructions(Module *module, Block *source, Block *block, Id before) {
    for (Inst *inst = ir_get(module, source->insts.first), *next; inst->id; inst = next) {
        next = inst->next;
        ir_insert(module, block, before, inst);
    }
    source->insts = (List){0};
}

void phi_resize(Module *module, Inst *phi, uint32_t pair_count) {
    if (pair_count > MAX_OPERAND_WORDS / 2) {
        job_fail(module->job, SMELT_LIMIT_EXCEEDED, "an OpPhi would be longer than SPIR-V's limit of 65535 words");
    }
    if (2 * pair_count > phi->count) ir_allocate_operands(module, phi, 2 * pair_count);
    phi->count = (uint16_t)(2 * pair_count);
    memset(inst_kinds(phi), KindIdRef, phi->count);
    ir_mask_leading_ids(phi, phi->count);
}

Id *phi_value_from(const Inst *phi, Id predecessor) {
    for (uint32_t i = 0; i < phi->count; i += 2) {
        if (phi->operands[i + PHI_BLOCK] == predecessor) return &phi->operands[i + PHI_VALUE];
    }
    return NULL;
}
