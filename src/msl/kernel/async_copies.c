// Asynchronous copies, which the whole group does at once. Waiting for one is a barrier, and an event is a number
// that means nothing.
#include "msl/kernel/kernel.h"

enum { ASYNC_TARGET = GROUP_SCOPE + 1, ASYNC_SOURCE, ASYNC_COUNT, ASYNC_STRIDE, ASYNC_EVENT };

static Id build_group_size(Msl *msl, Builder *builder) {
    Id size = build_built_in(msl, builder, BuiltInWorkgroupSize, 3), product = build_extract(builder, size, 0);
    for (uint32_t i = 1; i < 3; i++)
        product = BUILD(builder, OpIMul, type_uint32(msl->module), product, build_extract(builder, size, i));
    return product;
}

// OpenCL copies a vector of three as one of four.
static Id build_padded(Builder *builder, Id pointer) {
    Module *module = builder->module;
    Id element = pointee_of(module, pointer);
    if (type_components(module, element) != 3) return pointer;
    Id padded = type_vector(module, type_scalar(module, element)->id, 4);
    return BUILD(builder, OpBitcast, type_pointer(module, storage_of(module, pointer), padded), pointer);
}

// The stride is that of the side in global memory.
static Id build_element(Builder *builder, const Inst *copy, uint32_t side, Id index) {
    Module *module = builder->module;
    Id pointer = build_padded(builder, copy->operands[side]), type = ir_type_id(module, index);
    if (storage_of(module, pointer) != StorageClassWorkgroup)
        index = BUILD(builder, OpIMul, type, index, build_resize(builder, type, copy->operands[ASYNC_STRIDE]));
    return BUILD(builder, OpPtrAccessChain, ir_type_id(module, pointer), pointer, index);
}

// Each work-item takes every so many elements.
static void expand_copy(Msl *msl, Inst *copy) {
    Module *module = msl->module;
    bool is_subgroup = is_for_subgroup(msl, copy);
    Builder head = builder_before(module, copy);
    Id count = copy->operands[ASYNC_COUNT], type = ir_type_id(module, count);
    Id first =
        build_built_in(msl, &head, is_subgroup ? BuiltInSubgroupLocalInvocationId : BuiltInLocalInvocationIndex, 1);
    Id step = is_subgroup ? build_built_in(msl, &head, BuiltInSubgroupSize, 1) : build_group_size(msl, &head);
    first = build_resize(&head, type, first);
    step = build_resize(&head, type, step);
    Block *tail = ir_split_block(module, copy);
    Builder test = builder_at_end(module, append_block(module, head.block));
    Builder body = builder_at_end(module, append_block(module, test.block));
    head.before = 0;
    BUILD(&head, OpBranch, 0, test.block->id);

    Id index = BUILD(&test, OpPhi, type, first, head.block->id, first, body.block->id);
    BUILD(&test, OpBranchConditional, 0, BUILD(&test, OpULessThan, type_bool(module), index, count), body.block->id,
          tail->id);
    Id value = build_load(&body, build_element(&body, copy, ASYNC_SOURCE, index));
    BUILD(&body, OpStore, 0, build_element(&body, copy, ASYNC_TARGET, index), value);
    *phi_value_from(ir_get(module, index), body.block->id) = BUILD(&body, OpIAdd, type, index, step);
    BUILD(&body, OpBranch, 0, test.block->id);
    ir_rewrite(module, copy, OpCopyObject, WORDS(copy->operands[ASYNC_EVENT]));
}

void expand_async_copies(Msl *msl) {
    enum {
        ALL_MEMORY =
            MemorySemanticsAcquireRelease | MemorySemanticsWorkgroupMemory | MemorySemanticsCrossWorkgroupMemory
    };
    Module *module = msl->module;
    bool has_events = false;
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op != OpTypeEvent) continue;
        ir_rewrite(module, type, OpTypeInt, WORDS(64, false));
        has_events = true;
    }
    if (!has_events) return;
    ir_forget_interned(module);
    VEC(Inst *) copies = {0};
    FOR_EACH_INST_IN_MODULE(inst, module) {
        if (inst->op == OpGroupAsyncCopy) VEC_PUSH(msl->arena, &copies, inst);
        if (inst->op != OpGroupWaitEvents) continue;
        Id scope = inst->operands[GROUP_SCOPE];
        ir_rewrite(module, inst, OpControlBarrier, WORDS(scope, scope, constant_uint32(module, ALL_MEMORY)));
    }
    while (copies.count) expand_copy(msl, VEC_POP(&copies)); // last first, to cut each block once
}
