// Decides which values get a name, and which are written out where they are used; and drops those that nothing uses.
//
// A value may move down to its only use, within one list of statements, unless something on the way writes what it
// reads.
#include "msl/raise/expressions.h"
#include "msl/raise/raise.h"

// ---- Effects ----

static uint32_t variable_bit(Id id) { return 1U << (FIRST_VARIABLE_BIT + id % (READ_BITS - FIRST_VARIABLE_BIT)); }

static const Inst *root_of(const Module *module, Id pointer) {
    const Inst *inst = ir_get(module, pointer);
    while (inst->op == OpAccessChain) inst = ir_operand(module, inst, CHAIN_BASE);
    return inst;
}

// What a pointer may point into; 0 if that never changes.
static uint32_t memory_bits(const Module *module, Id pointer) {
    const Inst *root = root_of(module, pointer);
    if (root->op == OpVariable && !inst_is_global(root)) return variable_bit(root->id);
    switch (storage_of(module, root->id)) {
    case StorageClassUniformConstant:
    case StorageClassUniform:
    case StorageClassPushConstant:
    case StorageClassInput: return 0;
    case StorageClassFunction:
    case StorageClassPrivate:
        return root->op == OpVariable || root->op == OpFunctionParameter ? READS_MEMORY : ~(uint32_t)READS_THREADS;
    default: return READS_MEMORY;
    }
}

static inline uint32_t effects_of(const Former *former, const Inst *inst) {
    switch (inst->op) {
    case OpMslForm: return form_of(former->msl, inst)->flags;
    case OpFunctionCall: return routine_of(former->msl, inst->operands[CALL_FUNCTION])->effects | FORM_READS;
    case OpStore:
    case OpMslAssign:
    case OpMslDeclare:
    case OpReturn:
    case OpReturnValue: return FORM_WRITES;
    default: return 0;
    }
}

static void note_write(Former *former, uint32_t bits) {
    for (; bits; bits &= bits - 1) former->last_writes[__builtin_ctz(bits)] = former->position;
}

static void note_variable_write(Former *former, Id variable) {
    Value *value = &former->values[variable];
    if (!value->first_write) value->first_write = former->position;
    value->writes += ir_get(former->module, variable)->op != OpMslMutable; // whose writes are counted with its uses
}

static bool is_overwritten(const Former *former, const Value *value) {
    for (uint32_t bits = value->reads; bits; bits &= bits - 1) {
        if (former->last_writes[__builtin_ctz(bits)] > value->position) return true;
    }
    return false;
}

// Notes what the instruction itself writes, and returns what it reads.
static uint32_t access_memory(Former *former, const Inst *inst, uint32_t effects) {
    const Module *module = former->module;
    if (inst->op == OpLoad) return memory_bits(module, inst->operands[LOAD_POINTER]);
    if (is_assignment(inst)) {
        Id target = inst->operands[STORE_POINTER];
        uint32_t bits = inst->op == OpMslAssign ? variable_bit(target) : memory_bits(module, target);
        note_variable_write(former, root_of(module, target)->id);
        note_write(former, bits);
        if (bits & READS_MEMORY) former->routine->effects |= FORM_WRITES;
        return 0;
    }
    if (inst->op != OpMslForm && inst->op != OpFunctionCall) return 0;
    uint32_t reached = effects & (FORM_READS | FORM_WRITES) ? READS_MEMORY : 0;
    for (uint32_t i = CALL_ARGUMENTS; inst->op == OpFunctionCall && i < inst->count; i++) {
        if (!is_pointer(module, inst->operands[i])) continue;
        reached |= memory_bits(module, inst->operands[i]);
        if (effects & FORM_WRITES) note_variable_write(former, root_of(module, inst->operands[i])->id);
    }
    if (effects & FORM_WRITES) note_write(former, reached);
    former->routine->effects |= effects & (FORM_WRITES | FORM_CONVERGENT);
    return reached | (effects & FORM_CONVERGENT ? READS_THREADS : 0);
}

// ---- Uses ----

static void count_uses(Former *former, Statement *list) {
    for (Statement *statement = list; statement; statement = statement->next) {
        if (statement->kind == StatementInst) {
            VEC_PUSH(former->msl->arena, &former->statements, statement);
            const Inst *inst = ir_get(former->module, statement->value);
            FOR_EACH_USE(use, inst) former->values[*use].uses++;
            if (inst->op == OpMslAssign) former->values[inst->operands[STORE_POINTER]].writes++;
        } else if (has_body(statement)) {
            former->values[statement->value].uses++;
            count_uses(former, compound(statement)->body);
            count_uses(former, compound(statement)->other);
        }
    }
}

static void drop_unused(Former *former) {
    while (former->statements.count) {
        Statement *statement = VEC_POP(&former->statements);
        const Inst *inst = ir_get(former->module, statement->value);
        if (former->values[inst->id].uses || effects_of(former, inst) & FORM_WRITES) continue;
        FOR_EACH_USE(use, inst) former->values[*use].uses--;
        statement->value = 0;
    }
}

// ---- Placing ----

// Makes a value one that can be used anywhere below its statement.
static void pin(Former *former, Id id) {
    Value *value = &former->values[id];
    if (value->placement == Inlined) value->placement = Named;
    if (value->placement != Repeated || value->is_pinned) return;
    value->is_pinned = true;
    if (!value->holds_inlined) return;
    value->holds_inlined = false;
    FOR_EACH_USE(use, ir_get(former->module, id)) pin(former, *use);
}

inline void absorb_operand(Former *former, Value *user, Id id) {
    const Value *value = &former->values[id];
    if (!is_written_out(former->msl, id)) {
        uint32_t op = value->position ? OpNop : ir_get(former->module, id)->op;
        if (op == OpMslMutable) user->reads |= variable_bit(id);
        user->weight = MIN(user->weight + (op == OpConstantComposite ? 2 : 1), MAX_WEIGHT);
        return;
    }
    user->reads |= value->reads;
    user->weight = MIN(user->weight + value->weight, MAX_WEIGHT);
    user->holds_inlined |= value->placement == Inlined || value->holds_inlined;
    user->has_effect |= value->has_effect;
}

static inline bool can_move(const Former *former, const Value *value, const Value *user, Use use) {
    if (value->uses != 1 || value->list != user->list || use == UseNamed || is_overwritten(former, value)) return false;
    if (value->has_effect)
        return (use == UseWhole || use == UseMove) && value->position + 1 == former->position && !user->uses;
    return use != UseSkipped || !(value->reads & READS_THREADS);
}

inline void take_operand(Former *former, Value *user, Id id, Use use) {
    Value *value = &former->values[id];
    if (value->placement == Repeated) {
        if (!can_move(former, value, user, use)) pin(former, id);
    } else if (value->position && value->placement == Named && !value->is_shared &&
               can_move(former, value, user, use)) {
        const Inst *inst = ir_get(former->module, id);
        bool keeps_name = use != UseMove && inst->annotations && ir_name(former->module, id);
        bool fits = value->weight <= MAX_INLINED_WEIGHT || ((use == UseWhole || use == UseMove) && !user->uses);
        if (fits && !keeps_name && !is_insertion(inst)) value->placement = Inlined;
    }
    absorb_operand(former, user, id);
}

static Use use_of(const Former *former, const Inst *inst, uint32_t index, uint32_t effects) {
    if (inst->op == OpMslAssign || (inst->op == OpMslForm && effects & FORM_MOVE)) return UseMove;
    if ((is_assignment(inst) && index == STORE_VALUE) || inst->op == OpReturnValue) return UseWhole;
    if (inst->op != OpMslForm || !(effects & FORM_LAZY) || index == FORM_ARGUMENTS) return UsePlain;
    return is_aggregate(ir_get(former->module, inst->type)) ? UseNamed : UseSkipped; // both sides in one address space
}

// Places, textures and the options of a texture's methods are no values in Metal.
static bool cannot_be_named(const Former *former, const Inst *inst) {
    if (inst->op == OpAccessChain || inst->op == OpImage) return true;
    if (inst->op == OpMslForm) return !inst->type && form_of(former->msl, inst)->flags & FORM_CHEAP;
    return (inst->op == OpLoad || inst->op == OpCompositeExtract) && is_handle(former->module, inst->type);
}

static bool is_cheap(const Former *former, const Inst *inst, uint32_t effects, uint32_t own_reads) {
    const Module *module = former->module;
    if (inst->op == OpMslConvert)
        return type_is_integer(module, inst->type) && type_is_integer(module, ir_type_id(module, inst->operands[0]));
    return inst->op == OpCompositeExtract || (inst->op == OpLoad && !own_reads) ||
           (inst->op == OpMslForm && effects & FORM_CHEAP);
}

static void place_instruction(Former *former, const Inst *inst, uint32_t list) {
    Value *value = &former->values[inst->id];
    uint32_t effects = effects_of(former, inst);
    value->position = former->position;
    value->list = list;
    value->weight = inst->op == OpLoad || inst->op == OpAccessChain || inst->op == OpCompositeExtract ? 0 : 1;
    FOR_EACH_USE(use, inst)
        take_operand(former, value, *use, use_of(former, inst, (uint32_t)(use - inst->operands), effects));
    uint32_t own_reads = access_memory(former, inst, effects);
    value->reads |= own_reads;
    value->has_effect |= (effects & FORM_WRITES) != 0;
    if (effects & FORM_NO_RESULT && value->uses)
        refuse(former->msl, inst, "Metal's 64-bit atomics do not return the old value");

    if (is_insertion(inst)) {
        Id whole = *inserted_into(inst);
        const Value *source = &former->values[whole];
        if (!is_insertion(ir_get(former->module, whole)) || source->uses != 1 || source->list != list) return;
        value->placement = Overwrites;
        value->home = home_of(former->msl, whole);
    } else if (cannot_be_named(former, inst)) {
        value->placement = Repeated;
    } else if (!value->holds_inlined && !value->is_shared && value->weight <= MAX_REPEATED_WEIGHT &&
               is_cheap(former, inst, effects, own_reads)) {
        if (!inst->annotations || !ir_name(former->module, inst->id)) value->placement = Repeated;
    }
}

static void place_list(Former *former, Statement *first) {
    uint32_t list = ++former->list_count;
    Statement *previous = NULL;
    for (Statement *statement = first; statement; statement = statement->next) {
        if (statement->kind == StatementInst && !statement->value) continue;
        former->position++;
        if (statement->kind == StatementInst) place_instruction(former, ir_get(former->module, statement->value), list);
        if (has_body(statement)) {
            Compound *whole = compound(statement);
            whole->first = former->position;
            take_operand(former, &(Value){.list = list}, statement->value, UseWhole);
            note_write(former, READS_THREADS);
            place_list(former, whole->body);
            place_list(former, whole->other);
            if (statement->kind == StatementIf) form_choice(former, previous, whole, list);
        }
        previous = statement;
    }
}

static void form_routine(Former *former, Routine *routine) {
    former->routine = routine;
    count_uses(former, routine->body);
    drop_unused(former);
    place_list(former, routine->body);
}

void form_expressions(Msl *msl) {
    reserve_values(msl);
    Former former = {.msl = msl, .module = msl->module, .values = msl->values};
    FOR_EACH_ITEM(Routine *, routine, msl->routines) form_routine(&former, *routine);
    FOR_EACH_INST_IN(inst, msl->module, msl->constants->function)
        msl->values[inst->id].is_shared = msl->values[inst->id].uses != 0;
    form_routine(&former, msl->constants);
}
