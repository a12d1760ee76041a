#include "msl/raise/guards.h"

static Block *split_and_branch(Module *module, Inst *first) {
    Builder builder = {.module = module, .block = ir_block(module, first->parent)};
    Block *rest = ir_split_block(module, first);
    BUILD(&builder, OpBranch, 0, rest->id);
    return rest;
}

Block *isolate_header(Module *module, Block *header) {
    Inst *merge = ir_merge(module, header);
    ir_unlink(module, merge);
    Inst *first = ir_get(module, header->insts.first);
    while (first->op == OpPhi) first = first->next;
    Block *rest = split_and_branch(module, first);
    ir_insert(module, header, header->insts.last, merge);
    if (merge->operands[LOOP_CONTINUE] == header->id) {
        merge->operands[LOOP_CONTINUE] = split_and_branch(module, ir_terminator(module, rest))->id;
    }
    return rest;
}

void leave_loop_header(Module *module, const Inst *inst) {
    Block *block = ir_block(module, inst->parent);
    const Inst *merge = ir_merge(module, block);
    if (merge && merge->op == OpLoopMerge) isolate_header(module, block);
}

Builder insert_condition(Module *module, Inst *first, Id condition) {
    Builder builder = {.module = module, .block = ir_block(module, first->parent)};
    Block *rest = ir_split_block(module, first), *body = ir_new_block(module);
    ir_insert_block(module, rest->function, builder.block, body);
    BUILD(&builder, OpSelectionMerge, 0, rest->id, 0);
    BUILD(&builder, OpBranchConditional, 0, condition, body->id, rest->id);
    builder.block = body;
    builder.before = BUILD(&builder, OpBranch, 0, rest->id);
    return builder;
}

void return_if(Module *module, Inst *first, Id condition) {
    Inst *way_out = ir_get(module, insert_condition(module, first, condition).before);
    ir_rewrite(module, way_out, OpUnreachable, NULL, 0); // which tidying makes a return
}
