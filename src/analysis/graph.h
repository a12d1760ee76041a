// Directed graphs on the nodes 0 to count - 1, and their dominator trees.
#pragma once

#include "base/vec.h"

#define NO_NODE UINT32_MAX

// The edges of node n are targets[starts[n]] up to targets[starts[n + 1]].
typedef struct Graph {
    uint32_t count;
    uint32_t *starts, *targets;
} Graph;

#define FOR_EACH_EDGE(target, graph, node) \
    for (const uint32_t *target = &(graph).targets[(graph).starts[node]], \
                        *target##_end = &(graph).targets[(graph).starts[(node) + 1]]; \
         target != target##_end; target++)

static inline uint32_t graph_degree(const Graph *graph, uint32_t node) {
    return graph->starts[node + 1] - graph->starts[node];
}

// The same graph with every edge turned round. Each node's edges come in rising order.
Graph graph_reverse(Arena *arena, const Graph *graph);

// The nodes that `root` reaches, in the reverse of the order in which a depth-first search leaves them.
Words graph_reverse_postorder(Arena *arena, const Graph *graph, uint32_t root);

typedef struct Dominators {
    uint32_t *parent;       // the immediate dominator; NO_NODE for the root and for nodes out of reach
    uint32_t *enter, *size; // a subtree is `size` nodes from `enter` in a preorder; size 0 if out of reach
} Dominators;

// The root is node 0, and `reversed` is graph_reverse(graph).
Dominators graph_dominators(Arena *arena, const Graph *graph, const Graph *reversed);

static inline bool is_reachable(const Dominators *tree, uint32_t node) { return tree->size[node] != 0; }

// A node dominates itself. One that is out of reach neither dominates nor is dominated.
static inline bool dominates(const Dominators *tree, uint32_t above, uint32_t below) {
    return tree->enter[below] - tree->enter[above] < tree->size[above];
}
