#include "ir/copy.h"

static void copy_records(Module *module, const Module *original) {
    while (module->records.count < original->id_count) ir_add_page(module);
    for (Id id = 0; id < original->id_count; id++) {
        Inst *inst = ir_get(module, id);
        *inst = *ir_get(original, id);
        inst->next = ir_get(module, inst->next->id);
        if (inst->op == OpLabel) inst->block = arena_copy(module->arena, inst->block, sizeof(Block));
        else inst->operands = arena_copy(module->arena, inst->operands, (size_t)inst->count * OPERAND_BYTES);
    }
}

Module *ir_copy(Job *job, const Module *original) {
    Arena *arena = arena_open(job);
    Module *module = arena_copy(arena, original, sizeof *original);
    module->job = job;
    module->arena = arena;
    module->interned = (Table){0};
    module->is_interned = false;
    memset(&module->records, 0, sizeof module->records);
    copy_records(module, original);

    module->locations.data = arena_copy(arena, original->locations.data, original->locations.count * sizeof(Location));
    module->locations.capacity = module->locations.count;
    memset(&module->functions, 0, sizeof module->functions);
    for (uint32_t i = 0; i < original->functions.count; i++) {
        const Function *model = original->functions.data[i];
        Function *function = ir_add_function(module, ir_get(module, model->id));
        function->parameters = model->parameters;
        function->removed = model->removed;
        FOR_EACH_BLOCK(block, model) ir_insert_block(module, function, function->last, ir_block(module, block->id));
    }
    return module;
}
