// The control-flow graph of a function. Its nodes are the blocks in the function's order, the entry
// being 0, and building it sets each Block.index. It is a snapshot: after changing branches, build another.
#pragma once

#include "analysis/graph.h"
#include "ir/ir.h"

typedef enum CfgEdges {
    CfgBranches,   // what can run
    CfgStructural, // those, and first from each header to its merge block and continue target
} CfgEdges;

typedef struct Cfg {
    uint32_t count;
    Block **blocks;
    Graph successors, predecessors; // with no edge twice
} Cfg;

// The function must have a body, and all that its branches and merges name must be its own labels.
Cfg cfg_build(Arena *arena, const Module *module, const Function *function, CfgEdges edges);

static inline Dominators cfg_dominators(Arena *arena, const Cfg *cfg) {
    return graph_dominators(arena, &cfg->successors, &cfg->predecessors);
}

// The index of the block that holds an instruction.
static inline uint32_t block_index_of(const Module *module, const Inst *inst) {
    return ir_block(module, inst->parent)->index;
}
