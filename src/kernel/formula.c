#include "kernel/formula.h"

enum { MOST_DEPTH = 12 };

// An id, or a constant that has no type yet.
typedef struct Value {
    Id id;
    uint32_t term, number;
} Value;

typedef struct Machine {
    Builder *builder;
    Module *module;
    Id set, result_type;
    Id names[D - X + 1];
    Value stack[MOST_DEPTH];
    uint32_t depth;
} Machine;

static uint64_t constant_bits(Value constant, uint32_t width, bool is_float) {
    uint32_t fraction = width == 16 ? 10 : width == 32 ? 23 : 52;
    uint64_t sign = (uint64_t)1 << (width - 1), bias = width == 16 ? 15 : width == 32 ? 127 : 1023;
    switch (constant.term) {
    case TermNumber: return is_float ? constant.number * (bias << fraction) : constant.number; // floats: 0 and 1 only
    case TermPattern: return constant.number;
    case TermDistance: return constant.number % width;
    case SIGN_BIT: return sign;
    case MAGNITUDE: return sign - 1;
    case TOP: return width - 1;
    case HALF_WIDTH: return width / 2;
    case LOW_HALF: return truncate_bits(UINT64_MAX, width / 2);
    case FRACTION_WIDTH: return fraction;
    case BIAS: return bias;
    case INFINITE: return (2 * bias + 1) << fraction;
    case QUIET_NAN: return (4 * bias + 3) << (fraction - 1);
    case ONE_HALF: return (bias - 1) << fraction;
    case BELOW_ONE: return (bias << fraction) - 1;
    case NO_FRACTION: return (bias + fraction) << fraction;
    default: return UINT64_MAX;
    }
}

static void push(Machine *machine, Value value) {
    JOB_ASSERT(machine->module->job, machine->depth < MOST_DEPTH);
    machine->stack[machine->depth++] = value;
}

// Returns the type of the last that is no constant.
static Id pop(Machine *machine, Id *operands, uint32_t count) {
    Module *module = machine->module;
    machine->depth -= count;
    const Value *values = &machine->stack[machine->depth];
    Id type = 0;
    for (uint32_t i = 0; i < count; i++) type = values[i].id ? ir_type_id(module, values[i].id) : type;
    bool is_float = type_is_float(module, type);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = values[i].id;
        if (!operands[i])
            operands[i] = constant_splat(module, type, constant_bits(values[i], type_width(module, type), is_float));
    }
    return type;
}

static bool gives_truth(Op op) { return op >= OpIsNan && op <= OpFUnordGreaterThanEqual && op != OpSelect; }

static void apply_opcode(Machine *machine, Op op) {
    Module *module = machine->module;
    Id operands[3];
    uint32_t count = grammar_op(op)->least_operands;
    Id type = pop(machine, operands, count);
    if (gives_truth(op)) type = type_vector(module, type_bool(module), type_components(module, type));
    Id result = build(machine->builder, op, op == OpStore ? 0 : type, operands, count);
    mark_exact(module, ir_get(module, result));
    if (op != OpStore) push(machine, (Value){.id = result});
}

static void apply_standard(Machine *machine, OpenclOp number, uint32_t count) {
    Id operands[EXT_ARGUMENTS + 2] = {machine->set, number};
    Id type = pop(machine, &operands[EXT_ARGUMENTS], count);
    push(machine, (Value){.id = build(machine->builder, OpExtInst, type, operands, EXT_ARGUMENTS + count)});
}

static void convert(Machine *machine, uint32_t term, Op op) {
    Id value, from = pop(machine, &value, 1), to = machine->result_type;
    uint32_t width = type_width(machine->module, from);
    if (term == TermBits || term == TermWiden) to = type_int_like(machine->module, from, width << (term == TermWiden));
    if (term == TermResize && op != OpConvertUToF)
        to = type_int_like(machine->module, to, type_width(machine->module, to));
    push(machine, (Value){.id = from == to ? value : BUILD(machine->builder, op, to, value)});
}

// Returns the next term.
static const uint32_t *step(Machine *machine, const uint32_t *term) {
    switch (*term) {
    case TermLet: pop(machine, &machine->names[term[1] - X], 1); return term + 2;
    case TermStandard: apply_standard(machine, term[1], term[2]); return term + 3;
    case TermBits:
    case TermAsResult: convert(machine, *term, OpBitcast); return term + 1;
    case TermWiden:
    case TermResize: convert(machine, *term, term[1]); return term + 2;
    case TermNumber:
    case TermPattern:
    case TermDistance: push(machine, (Value){0, *term, term[1]}); return term + 2;
    default: break;
    }
    if (*term < X) apply_opcode(machine, *term);
    else push(machine, *term <= D ? (Value){.id = machine->names[*term - X]} : (Value){.term = *term});
    return term + 1;
}

Id build_formula(Builder *builder, Id set, const uint32_t *terms, Id result_type, const Id *arguments, uint32_t count) {
    Machine machine = {.builder = builder, .module = builder->module, .set = set, .result_type = result_type};
    memcpy(machine.names, arguments, count * sizeof *arguments);
    while (*terms) terms = step(&machine, terms);
    return machine.stack[0].id;
}

void mark_exact(Module *module, Inst *inst) {
    switch (inst->op) {
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
    case OpFRem:
    case OpFMod:
        ir_remove_decoration(module, inst->id, DecorationFPFastMathMode);
        ir_decorate(module, inst->id, NO_MEMBER, WORDS(DecorationFPFastMathMode, 0));
        break;
    default: break;
    }
}
