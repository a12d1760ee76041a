#include "analysis/graph.h"

Graph graph_reverse(Arena *arena, const Graph *graph) {
    uint32_t edge_count = graph->starts[graph->count];
    // Counted two places up and summed, starts[n + 1] is where node n begins; filling moves it to the end.
    Graph reversed = {graph->count, NEW_ARRAY(arena, uint32_t, graph->count + 2),
                      NEW_UNSET(arena, uint32_t, edge_count)};
    for (uint32_t edge = 0; edge < edge_count; edge++) reversed.starts[graph->targets[edge] + 2]++;
    for (uint32_t node = 2; node <= graph->count; node++) reversed.starts[node] += reversed.starts[node - 1];
    for (uint32_t node = 0; node < graph->count; node++) {
        FOR_EACH_EDGE(target, *graph, node) reversed.targets[reversed.starts[*target + 1]++] = node;
    }
    return reversed;
}

// A depth-first search. All but `number` is indexed by number, which counts from 1 in order of entry.
typedef struct Search {
    uint32_t count;
    uint32_t *number, *node, *parent;
    uint32_t *finished; // the nodes, last left first, at the end of an array of graph->count
} Search;

static Search search_from(Arena *arena, const Graph *graph, uint32_t root) {
    uint32_t size = graph->count + 1, *next_edge = NEW_UNSET(arena, uint32_t, size);
    Search search = {1, NEW_ARRAY(arena, uint32_t, size), NEW_UNSET(arena, uint32_t, size),
                     NEW_UNSET(arena, uint32_t, size), NEW_UNSET(arena, uint32_t, size) + graph->count};
    search.number[root] = 1;
    search.node[1] = root;
    search.parent[1] = 0;
    next_edge[1] = graph->starts[root];
    for (uint32_t current = 1; current;) {
        if (next_edge[current] == graph->starts[search.node[current] + 1]) {
            *--search.finished = search.node[current];
            current = search.parent[current];
            continue;
        }
        uint32_t target = graph->targets[next_edge[current]++];
        if (search.number[target]) continue;
        search.parent[++search.count] = current;
        current = search.number[target] = search.count;
        search.node[current] = target;
        next_edge[current] = graph->starts[target];
    }
    return search;
}

Words graph_reverse_postorder(Arena *arena, const Graph *graph, uint32_t root) {
    Search search = search_from(arena, graph, root);
    return (Words){search.finished, search.count, search.count};
}

// Lengauer and Tarjan's algorithm, in its simple form. Unlike the iterative ones, it has no quadratic case.
typedef struct Vertex {
    uint32_t semi, best, ancestor, dominator;
    uint32_t bucket, next_in_bucket;
} Vertex;

// The vertex with the least semidominator on the forest's path to `start`, which it compresses.
static uint32_t evaluate(Vertex *vertices, uint32_t *path, uint32_t start) {
    uint32_t length = 0;
    for (uint32_t v = start; vertices[vertices[v].ancestor].ancestor; v = vertices[v].ancestor) path[length++] = v;
    while (length) {
        Vertex *vertex = &vertices[path[--length]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->best].semi < vertices[vertex->best].semi) vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static Vertex *find_dominators(Arena *arena, const Search *search, const Graph *reversed) {
    Vertex *vertices = NEW_UNSET(arena, Vertex, search->count + 1);
    uint32_t *path = NEW_UNSET(arena, uint32_t, search->count);
    for (uint32_t v = 0; v <= search->count; v++) vertices[v] = (Vertex){.semi = v, .best = v};
    for (uint32_t w = search->count; w > 1; w--) {
        Vertex *vertex = &vertices[w];
        FOR_EACH_EDGE(source, *reversed, search->node[w]) {
            if (!search->number[*source]) continue;
            uint32_t semi = vertices[evaluate(vertices, path, search->number[*source])].semi;
            vertex->semi = MIN(vertex->semi, semi);
        }
        vertex->next_in_bucket = vertices[vertex->semi].bucket;
        vertices[vertex->semi].bucket = w;
        uint32_t parent = vertex->ancestor = search->parent[w];
        for (uint32_t v = vertices[parent].bucket; v; v = vertices[v].next_in_bucket) {
            uint32_t best = evaluate(vertices, path, v);
            vertices[v].dominator = vertices[best].semi < vertices[v].semi ? best : parent;
        }
        vertices[parent].bucket = 0;
    }
    for (uint32_t w = 2; w <= search->count; w++) {
        if (vertices[w].dominator != vertices[w].semi)
            vertices[w].dominator = vertices[vertices[w].dominator].dominator;
    }
    return vertices;
}

// `order` has the nodes that are in reach, each after its parent. Children take their places in that order.
static void number_tree(Arena *arena, Dominators *tree, const uint32_t *order, uint32_t reached, uint32_t count) {
    tree->size = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t i = reached - 1; i > 0; i--) tree->size[tree->parent[order[i]]] += ++tree->size[order[i]];
    tree->size[0]++;
    uint32_t *next_place = NEW_UNSET(arena, uint32_t, count);
    tree->enter[0] = 0;
    next_place[0] = 1;
    for (uint32_t i = 1; i < reached; i++) {
        uint32_t node = order[i];
        tree->enter[node] = next_place[tree->parent[node]];
        next_place[tree->parent[node]] += tree->size[node];
        next_place[node] = tree->enter[node] + 1;
    }
}

// The nearest ancestor that the node's earlier predecessors share. NO_NODE if there are none, or if the steps run out.
static uint32_t shared_ancestor(const Dominators *tree, const Graph *reversed, uint32_t node, uint64_t *steps_left) {
    uint32_t shared = NO_NODE;
    FOR_EACH_EDGE(source, *reversed, node) {
        if (*source >= node) break;
        if (shared == NO_NODE) shared = *source;
        for (uint32_t other = *source; other != shared; --*steps_left) {
            if (!*steps_left) return NO_NODE;
            if (other > shared) other = tree->parent[other];
            else shared = tree->parent[shared];
        }
    }
    return shared;
}

// In most graphs every edge goes forward, or back to a dominator, and then the forward ones decide the tree. Returns
// false for the others, and where this would take more than linear time.
static bool find_in_one_pass(Arena *arena, Dominators *tree, const Graph *reversed) {
    enum { STEPS_PER_EDGE = 8 };
    uint64_t steps_left = (uint64_t)reversed->starts[reversed->count] * STEPS_PER_EDGE;
    uint32_t *order = NEW_UNSET(arena, uint32_t, reversed->count);
    for (uint32_t node = 0; node < reversed->count; node++) {
        order[node] = node;
        tree->parent[node] = shared_ancestor(tree, reversed, node, &steps_left);
        if (node && tree->parent[node] == NO_NODE) return false;
    }
    number_tree(arena, tree, order, reversed->count, reversed->count);
    for (uint32_t node = 1; node < reversed->count; node++) {
        for (uint32_t edge = reversed->starts[node + 1] - 1; reversed->targets[edge] >= node; edge--) {
            if (!dominates(tree, node, reversed->targets[edge])) return false;
        }
    }
    return true;
}

Dominators graph_dominators(Arena *arena, const Graph *graph, const Graph *reversed) {
    Dominators tree = {NEW_UNSET(arena, uint32_t, graph->count), NEW_UNSET(arena, uint32_t, graph->count), NULL};
    if (find_in_one_pass(arena, &tree, reversed)) return tree;
    Search search = search_from(arena, graph, 0);
    const Vertex *vertices = find_dominators(arena, &search, reversed);
    for (uint32_t node = 0; node < graph->count; node++) tree.parent[node] = tree.enter[node] = NO_NODE;
    for (uint32_t w = 2; w <= search.count; w++) tree.parent[search.node[w]] = search.node[vertices[w].dominator];
    number_tree(arena, &tree, search.finished, search.count, graph->count);
    return tree;
}
