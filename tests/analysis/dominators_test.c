// Dominator trees, against the definition: without a node, the root no longer reaches what that dominates.
#include "analysis/graph.h"
#include "harness/unit.h"

enum { MOST_NODES = 12, MOST_EDGES = 3, ROUNDS = 20000, NONE_LEFT_OUT = MOST_NODES };

static uint32_t draw(uint64_t *state, uint32_t limit) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 33) % limit;
}

// An orderly graph mostly goes forward, and each node to the next.
static Graph random_graph(Arena *arena, uint64_t *state, bool is_orderly) {
    uint32_t count = 1 + draw(state, MOST_NODES), edge = 0;
    Graph graph = {count, NEW_UNSET(arena, uint32_t, count + 1), NEW_UNSET(arena, uint32_t, (size_t)count *MOST_EDGES)};
    for (uint32_t node = 0; node < count; node++) {
        graph.starts[node] = edge;
        uint32_t later = count - node - 1;
        if (is_orderly && later && draw(state, 8)) graph.targets[edge++] = node + 1;
        for (uint32_t more = draw(state, MOST_EDGES); more; more--) {
            bool goes_forward = is_orderly && later && draw(state, 6);
            graph.targets[edge++] = goes_forward ? node + 1 + draw(state, later) : draw(state, count);
        }
    }
    graph.starts[count] = edge;
    return graph;
}

// A bit for each node.
static uint32_t reached_without(const Graph *graph, uint32_t left_out) {
    uint32_t reached = left_out != 0;
    for (uint32_t round = 0; round < graph->count; round++) {
        for (uint32_t node = 0; node < graph->count; node++) {
            FOR_EACH_EDGE(target, *graph, node) reached |= (reached >> node & (*target != left_out)) << *target;
        }
    }
    return reached;
}

static void check_tree(Arena *arena, const Graph *graph) {
    Graph reversed = graph_reverse(arena, graph);
    Dominators tree = graph_dominators(arena, graph, &reversed);
    uint32_t reached = reached_without(graph, NONE_LEFT_OUT);
    for (uint32_t above = 0; above < graph->count; above++) {
        uint32_t lost = reached & ~reached_without(graph, above), children = 1;
        for (uint32_t below = 0; below < graph->count; below++) {
            assert_int_equal(dominates(&tree, above, below), lost >> below & 1);
            if (tree.parent[below] != above) continue;
            assert_true(lost >> below & 1);
            children += tree.size[below];
        }
        assert_int_equal(tree.size[above], lost ? children : 0);
    }
}

JOB_TEST(small_graphs_of_every_sort, SMELT_OK) {
    uint64_t state = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Graph graph = random_graph(arena, &state, round % 2);
        check_tree(arena, &graph);
    }
}

// The first half is a chain. Each of the others has an edge from its end and from the root, which are far apart.
JOB_TEST(joins_of_distant_nodes, SMELT_OK) {
    enum { HALF = 1000, COUNT = 2 * HALF };
    Words starts = {0}, targets = {0};
    for (uint32_t node = 0; node <= COUNT; node++) {
        VEC_PUSH(arena, &starts, targets.count);
        if (node < HALF - 1) VEC_PUSH(arena, &targets, node + 1);
        for (uint32_t join = HALF; join < COUNT && (node == 0 || node == HALF - 1); join++)
            VEC_PUSH(arena, &targets, join);
    }
    Graph graph = {COUNT, starts.data, targets.data}, reversed = graph_reverse(arena, &graph);
    Dominators tree = graph_dominators(arena, &graph, &reversed);
    for (uint32_t node = 1; node < COUNT; node++) assert_int_equal(tree.parent[node], node < HALF ? node - 1 : 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_graphs_of_every_sort),
        cmocka_unit_test(joins_of_distant_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
