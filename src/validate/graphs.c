// SPV_ARM_graph: graphs of operators on tensors, which follow the functions.
#include "validate/rules.h"

enum { GRAPH_INPUT_COUNT, GRAPH_PORTS }; // of its type
enum { GRAPH_ENTRY_GRAPH, GRAPH_ENTRY_NAME };

void check_graph_type(Validator *v) {
    REQUIRE(v, v->inst->count - (uint32_t)GRAPH_PORTS > operand(v, GRAPH_INPUT_COUNT),
            "the type must list all the inputs, and at least one output");
    for (uint32_t i = GRAPH_PORTS; i < v->inst->count; i++) {
        REQUIRE(v, without_array(as_type(v, operand(v, i)))->op == OpTypeTensorARM,
                "%s is not a tensor type or an array of one", name_of(v, operand(v, i)));
    }
}

static const Inst *signature_of(Validator *v, const Inst *graph) {
    REQUIRE(v, graph->op == OpGraphARM && op_of(v, graph->type) == OpTypeGraphARM,
            "%s is not a graph, with an OpTypeGraphARM", name_of(v, graph->id));
    return inst_of(v, graph->type);
}

static void check_entry(Validator *v) {
    const Inst *signature = signature_of(v, inst_of(v, operand(v, GRAPH_ENTRY_GRAPH)));
    const char *name = inst_string(v->inst, GRAPH_ENTRY_NAME);
    uint32_t hash = hash_bytes(name, strlen(name));
    Probe probe = table_probe(&v->graph_names, hash);
    for (Id id; (id = probe_next(&probe));) {
        REQUIRE(v, strcmp(inst_string(inst_of(v, id), GRAPH_ENTRY_NAME), name) != 0,
                "another graph's entry point has this name");
    }
    table_insert(v->arena, &v->graph_names, hash, v->inst->id);
    uint32_t first = GRAPH_ENTRY_NAME + string_words(name), count = signature->count - (uint32_t)GRAPH_PORTS;
    REQUIRE(v, v->inst->count - first == count, "the graph has %u inputs and outputs, but the interface lists %u",
            count, v->inst->count - first);
    for (uint32_t i = 0; i < count; i++) {
        const Inst *variable = inst_of(v, operand(v, first + i));
        Id type = signature->operands[GRAPH_PORTS + i];
        REQUIRE(v,
                is_variable(variable) && variable->operands[VARIABLE_STORAGE] == StorageClassUniformConstant &&
                    variable_data(v, variable)->id == type,
                "%s must be a variable in UniformConstant that holds a %s", name_of(v, variable->id), name_of(v, type));
    }
}

static void check_port(Validator *v, bool is_output) {
    const char *what = is_output ? "output" : "input";
    REQUIRE(v, v->graph, "this instruction must be inside a graph");
    const Inst *signature = signature_of(v, inst_of(v, v->graph));
    uint32_t index = is_output, inputs = signature->operands[GRAPH_INPUT_COUNT];
    uint32_t count = is_output ? signature->count - GRAPH_PORTS - inputs : inputs;
    bool has_element = v->inst->count > index + 1;
    for (uint32_t i = index; i < v->inst->count; i++) {
        expect(v, i, Int32, "an index");
        if (is_output)
            REQUIRE_VULKAN(v, "OpGraphSetOutputARM-09932", is_constant(v, operand(v, i)),
                           "an index must be a constant");
        else REQUIRE_VULKAN(v, "OpGraphInputARM-09931", is_constant(v, operand(v, i)), "an index must be a constant");
    }
    uint64_t port = 0, element = 0;
    if (!known_integer(v, operand(v, index), &port)) return;
    REQUIRE(v, port < count, "there is no %s %u: the graph has %u", what, (unsigned)port, count);
    port += is_output ? inputs : 0;
    const Type *type = as_type(v, signature->operands[GRAPH_PORTS + port]);
    REQUIRE(v, !has_element || is(type, ShapeArrays), "this %s is not an array, so it has no elements", what);
    expect_type(v, is_output ? operand(v, 0) : v->inst->id, has_element ? type->element : type, "the value");
    if (has_element && !known_integer(v, operand(v, index + 1), &element)) return;
    REQUIRE(v, !has_element || !type->count || element < type->count, "this %s has only %u elements", what,
            type->count);
    uint32_t *user = map_at(v->arena, &v->graph_ports, map_key((uint32_t)port, (uint32_t)element));
    REQUIRE(v, *user != v->graph, "the graph already names this %s", what);
    *user = v->graph;
}

// The inputs come first, then the operators, then the outputs.
static void check_graph_order(Validator *v) {
    Op op = v->inst->op, previous = op_of(v, v->inst->previous), next = v->inst->next->op;
    REQUIRE(v, op != OpGraphInputARM || previous == OpGraphARM || previous == op, "a graph's inputs must come first");
    REQUIRE(v, op != OpGraphSetOutputARM || next == OpGraphEndARM || next == op,
            "a graph's outputs must come last, before its OpGraphEndARM");
    REQUIRE(v, op != OpGraphEndARM || previous == OpGraphSetOutputARM, "a graph must end by setting an output");
    REQUIRE(v, op == OpGraphEndARM || !v->graph || v->inst->next->id, "the graph has no OpGraphEndARM");
}

void check_graph(Validator *v) {
    Id outer = v->graph;
    switch (v->inst->op) {
    case OpGraphConstantARM:
        expect_result(v, Tensor);
        REQUIRE(v, !(*map_at(v->arena, &v->graph_constants, operand(v, 0)))++,
                "another graph constant has the number %u", operand(v, 0));
        return;
    case OpGraphEntryPointARM:
        REQUIRE(v, !outer, "an entry point cannot be inside a graph");
        check_entry(v);
        break;
    case OpGraphARM:
        v->graph = v->inst->id;
        REQUIRE(v, !outer, "a graph begins before the one above it has its OpGraphEndARM");
        signature_of(v, v->inst);
        break;
    case OpGraphEndARM: v->graph = 0; break;
    default: check_port(v, v->inst->op == OpGraphSetOutputARM); break;
    }
    check_graph_order(v);
}
