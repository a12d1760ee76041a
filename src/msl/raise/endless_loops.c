// Proves that a loop ends, from a counter that moves by a constant and is tested in every turn.
#include "analysis/cfg.h"
#include "msl/raise/guards.h"
#include "msl/raise/rules.h"

enum { MOST_STORES = 15 };

// "Goes on while the counter is ... the limit".
typedef struct Test {
    int direction; // 1 for "below", -1 for "above", 0 for "not"
    bool or_equal, is_signed;
} Test;

static const struct {
    Op op, negation;
    Test test;
} tests[] = {
    {OpULessThan, OpUGreaterThanEqual, {1, false, false}},
    {OpSLessThan, OpSGreaterThanEqual, {1, false, true}},
    {OpULessThanEqual, OpUGreaterThan, {1, true, false}},
    {OpSLessThanEqual, OpSGreaterThan, {1, true, true}},
    {OpUGreaterThan, OpULessThanEqual, {-1, false, false}},
    {OpSGreaterThan, OpSLessThanEqual, {-1, false, true}},
    {OpUGreaterThanEqual, OpULessThan, {-1, true, false}},
    {OpSGreaterThanEqual, OpSLessThan, {-1, true, true}},
    {OpINotEqual, OpIEqual, {0, false, false}},
};

// The stores to a local variable that is only ever loaded and stored.
typedef struct Stores {
    Id list[MOST_STORES];
    uint32_t count; // past the room in the list if there are more, or if it has other uses
} Stores;

typedef struct Loop {
    Module *module;
    Cfg cfg;
    Dominators dominators;
    Map store_places; // by variable, from 1
    VEC(Stores) stores;

    const Block *header;
    Id merge, latch; // the latch is the block that branches back
} Loop;

static bool is_inside(const Loop *loop, const Inst *inst) {
    if (inst_is_global(inst) || inst->op == OpFunctionParameter) return false;
    uint32_t node = block_index_of(loop->module, inst);
    return dominates(&loop->dominators, loop->header->index, node) &&
           !dominates(&loop->dominators, ir_block(loop->module, loop->merge)->index, node);
}

static void find_stores(Arena *arena, Loop *loop, const Function *function) {
    FOR_EACH_INST_IN(inst, loop->module, function) {
        if (inst->op == OpVariable && type_width(loop->module, pointee_of(loop->module, inst->id))) {
            VEC_PUSH(arena, &loop->stores, (Stores){0});
            *map_at(arena, &loop->store_places, inst->id) = loop->stores.count;
        }
        if (inst->op == OpLoad || inst_is_remark(inst)) continue;
        FOR_EACH_USE(use, inst) {
            uint32_t place = map_get(&loop->store_places, *use);
            if (!place) continue;
            Stores *stores = &loop->stores.data[place - 1];
            bool is_store = inst->op == OpStore && use == &inst->operands[STORE_POINTER];
            if (is_store && stores->count < MOST_STORES) stores->list[stores->count++] = inst->id;
            else stores->count = MOST_STORES + 1;
        }
    }
}

// The latch runs once a turn, and so does a block that alone leads straight to it.
static bool runs_once_a_turn(const Loop *loop, Id block) {
    uint32_t latch = ir_block(loop->module, loop->latch)->index;
    const Inst *branch = ir_terminator(loop->module, ir_block(loop->module, block));
    return block == loop->latch || (branch->op == OpBranch && branch->operands[BRANCH_TARGET] == loop->latch &&
                                    graph_degree(&loop->cfg.predecessors, latch) == 1);
}

// The phi or the variable that `value` is a reading of in this turn; else 0.
static Id counter_of(const Loop *loop, Id value) {
    const Inst *inst = ir_get(loop->module, value);
    if (inst->op == OpPhi) return inst->parent == loop->header->id ? value : 0;
    return inst->op == OpLoad && is_inside(loop, inst) ? inst->operands[LOAD_POINTER] : 0;
}

// What the counter holds in the next turn; 0 if that is not one value.
static Id next_value(const Loop *loop, Id counter) {
    Module *module = loop->module;
    if (ir_op(module, counter) == OpPhi) return *phi_value_from(ir_get(module, counter), loop->latch);
    uint32_t place = map_get(&loop->store_places, counter);
    if (!place || loop->stores.data[place - 1].count > MOST_STORES) return 0;
    const Stores *stores = &loop->stores.data[place - 1];
    Id next = 0;
    for (uint32_t i = 0; i < stores->count; i++) {
        const Inst *store = ir_get(module, stores->list[i]);
        if (!is_inside(loop, store)) continue;
        if (next || !runs_once_a_turn(loop, store->parent)) return 0;
        next = store->operands[STORE_VALUE];
    }
    return next;
}

// What each turn adds to `value`, which is a counter or its next value; 0 if that is not a constant.
static int64_t step_of(const Loop *loop, Id value) {
    Module *module = loop->module;
    Id read = counter_of(loop, value);
    const Inst *next = ir_get(module, read ? next_value(loop, read) : value);
    for (uint32_t side = 0; side < (next->op == OpIAdd ? 2U : next->op == OpISub); side++) {
        Id counter = counter_of(loop, next->operands[side]);
        uint64_t bits;
        if (!counter || (read && counter != read) || next_value(loop, counter) != next->id) continue;
        if (!constant_value(module, next->operands[!side], &bits)) continue;
        return sign_extend(next->op == OpISub ? 0 - bits : bits, type_width(module, next->type));
    }
    return 0;
}

// Whether the counter must fail the test before it can wrap around.
static bool counts_out(const Loop *loop, Test test, Id counter, Id limit) {
    Module *module = loop->module;
    int64_t step = step_of(loop, counter);
    // An odd step meets every value, so the limit need only stand still.
    if (!test.direction) return step % 2 && !is_inside(loop, ir_get(module, limit));
    if (!step || (step > 0) != (test.direction > 0)) return false;
    uint32_t width = type_width(module, ir_type_id(module, counter));
    uint64_t stride = step > 0 ? (uint64_t)step : 0 - (uint64_t)step, bits, room = 0; // from the limit to the wrap
    if (constant_value(module, limit, &bits)) {
        bits ^= (uint64_t)test.is_signed << (width - 1);
        room = truncate_bits(step > 0 ? ~bits : bits, width);
    }
    return stride - !test.or_equal <= room;
}

static bool is_counted_exit(const Loop *loop, const Inst *branch) {
    if (branch->op != OpBranchConditional) return false;
    bool leaves_if_true = branch->operands[BRANCH_TRUE] == loop->merge;
    if (!leaves_if_true && branch->operands[BRANCH_FALSE] != loop->merge) return false;
    const Inst *condition = ir_operand(loop->module, branch, BRANCH_CONDITION);
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (condition->op != (leaves_if_true ? tests[i].negation : tests[i].op)) continue;
        Test mirrored = {-tests[i].test.direction, tests[i].test.or_equal, tests[i].test.is_signed};
        return counts_out(loop, tests[i].test, condition->operands[0], condition->operands[1]) ||
               counts_out(loop, mirrored, condition->operands[1], condition->operands[0]);
    }
    return false;
}

// Looks at the blocks that every turn must pass: the latch, and those from the header to the first real choice.
static bool must_end(const Loop *loop) {
    Module *module = loop->module;
    if (!loop->latch || is_counted_exit(loop, ir_terminator(module, ir_block(module, loop->latch)))) return true;
    for (const Block *block = loop->header;;) {
        const Inst *branch = ir_terminator(module, block), *merge = ir_merge(module, block);
        if (block != loop->header && merge && merge->op == OpLoopMerge) return false;
        if (is_counted_exit(loop, branch)) return true;
        const Block *next = NULL;
        FOR_EACH_TARGET(target, branch) {
            if (*target == loop->merge) continue;
            if (next) return false;
            next = ir_block(module, *target);
        }
        if (!next) return true;
        if (next->index <= block->index) return false;
        block = next;
    }
}

static bool has_loops(const Module *module, const Function *function) {
    FOR_EACH_BLOCK(block, function) {
        const Inst *merge = ir_merge(module, block);
        if (merge && merge->op == OpLoopMerge) return true;
    }
    return false;
}

Ids find_endless_loops(Arena *arena, Module *module, const Function *function) {
    if (!has_loops(module, function)) return (Ids){0};
    Loop loop = {.module = module, .cfg = cfg_build(arena, module, function, CfgBranches)};
    loop.dominators = cfg_dominators(arena, &loop.cfg);
    find_stores(arena, &loop, function);
    Ids headers = {0};
    FOR_EACH_BLOCK(block, function) {
        const Inst *merge = ir_merge(module, block);
        if (!merge || merge->op != OpLoopMerge) continue;
        loop.header = block;
        loop.merge = merge->operands[MERGE_BLOCK];
        loop.latch = 0;
        FOR_EACH_EDGE(source, loop.cfg.predecessors, block->index) {
            if (dominates(&loop.dominators, block->index, *source)) loop.latch = loop.cfg.blocks[*source]->id;
        }
        if (!must_end(&loop)) VEC_PUSH(arena, &headers, block->id);
    }
    return headers;
}
