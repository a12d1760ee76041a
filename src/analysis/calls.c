#include "analysis/calls.h"

#include "ir/annotations.h"

typedef struct Frame {
    uint32_t node, next_edge;
} Frame;

// Of the commentary in a function, only its own definition may name one, and that goes with it.
static bool may_name_function(const Inst *inst) {
    return inst->op == OpFunctionCall || (inst->op >= OpEnqueueMarker && !op_is_extended(inst->op));
}

// `opcodes` gets that of each edge's instruction.
static Graph find_references(Arena *arena, const Module *module, Words *opcodes) {
    uint32_t count = module->functions.count, *starts = NEW_UNSET(arena, uint32_t, count + 1);
    Words targets = {0};
    for (uint32_t node = 0; node < count; node++) {
        starts[node] = targets.count;
        FOR_EACH_INST_IN(inst, module, module->functions.data[node]) {
            if (!may_name_function(inst)) continue;
            FOR_EACH_USE(use, inst) {
                if (ir_op(module, *use) != OpFunction) continue;
                VEC_PUSH(arena, &targets, ir_get(module, *use)->function_index);
                VEC_PUSH(arena, opcodes, inst->op);
            }
        }
    }
    starts[count] = targets.count;
    VEC_RESERVE(arena, &targets, 1);
    return (Graph){count, starts, targets.data};
}

static void find_roots(const Module *module, CallGraph *graph) {
    static const Section sections[] = {SectionEntryPoints, SectionGlobals, SectionTrailing};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        FOR_EACH_INST(inst, module, module->sections[sections[i]]) {
            FOR_EACH_USE(use, inst) {
                if (ir_op(module, *use) == OpFunction) graph->is_named[ir_get(module, *use)->function_index] = true;
            }
        }
    }
    FOR_EACH_FUNCTION(function, module) {
        if (function->first && ir_decoration(module, function->id, DecorationLinkageAttributes)) {
            graph->is_named[ir_get(module, function->id)->function_index] = true;
        }
    }
}

CallGraph call_graph_build(Arena *arena, const Module *module) {
    uint32_t count = module->functions.count;
    Words opcodes = {0};
    CallGraph graph = {.references = find_references(arena, module, &opcodes),
                       .call_counts = NEW_ARRAY(arena, uint32_t, count),
                       .is_named = NEW_ARRAY(arena, bool, count),
                       .may_recurse = NEW_ARRAY(arena, bool, count)};
    find_roots(module, &graph);
    bool *is_entered = NEW_ARRAY(arena, bool, count), *is_left = NEW_ARRAY(arena, bool, count);
    Frame *stack = NEW_UNSET(arena, Frame, count);
    for (uint32_t root = 0; root < count; root++) {
        if (!graph.is_named[root] || is_entered[root]) continue;
        is_entered[root] = true;
        stack[0] = (Frame){root, graph.references.starts[root]};
        for (uint32_t depth = 1; depth;) {
            Frame *frame = &stack[depth - 1];
            if (frame->next_edge == graph.references.starts[frame->node + 1]) {
                is_left[frame->node] = true;
                VEC_PUSH(arena, &graph.callees_first, frame->node);
                depth--;
                continue;
            }
            uint32_t target = graph.references.targets[frame->next_edge], op = opcodes.data[frame->next_edge];
            frame->next_edge++;
            if (op == OpFunctionCall) graph.call_counts[target]++;
            else graph.is_named[target] = true;
            if (is_entered[target]) graph.may_recurse[target] |= !is_left[target];
            else stack[depth++] = (Frame){target, graph.references.starts[target]};
            is_entered[target] = true;
        }
    }
    return graph;
}

bool remove_unreached_functions(Module *module, const CallGraph *graph) {
    bool changed = false;
    FOR_EACH_FUNCTION(function, module) {
        uint32_t index = ir_get(module, function->id)->function_index;
        if (graph->call_counts[index] || graph->is_named[index]) continue;
        ir_remove_function(module, function);
        changed = true;
    }
    return changed;
}
