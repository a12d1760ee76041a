#include "msl/print/printer.h"

static bool open_group(Printer *printer, Precedence own, Precedence loosest) {
    if (own > loosest) text_char(printer->text, '(');
    return own > loosest;
}

static void close_group(Printer *printer, bool is_open) {
    if (is_open) text_char(printer->text, ')');
}

// ---- Places ----

bool is_pointer_parameter(const Msl *msl, Id type) {
    StorageClass storage = ir_get(msl->module, type)->operands[POINTER_STORAGE];
    return storage == StorageClassPhysicalStorageBuffer || has_kernels(msl) ||
           (msl->has_variable_pointers && (storage == StorageClassStorageBuffer || storage == StorageClassWorkgroup));
}

// Whether Metal names what it points to, rather than holding its address.
static inline bool is_place(const Printer *printer, const Inst *inst) {
    if (inst->op != OpFunctionParameter) return inst->op == OpVariable || inst->op == OpAccessChain;
    return is_pointer(printer->module, inst->id) && !is_pointer_parameter(printer->msl, inst->type);
}

// One step into `type`, by the value `index`, or if that is 0 by `literal`.
static Id print_step(Printer *printer, Id type_id, Id index, uint64_t literal) {
    const Inst *type = ir_get(printer->module, type_id);
    const Shape *shape = shape_of(printer->msl, type);
    bool is_known = !index || constant_value(printer->module, index, &literal);
    if (type->op == OpTypeStruct) {
        text_char(printer->text, '.');
        put(printer, member_name(printer, type, (uint32_t)literal));
    } else if (type->op == OpTypeVector && is_known && !shape) {
        text_char(printer->text, '.');
        text_char(printer->text, "xyzw"[MIN(literal, type->operands[TYPE_LENGTH] - 1)]);
    } else {
        text_char(printer->text, '[');
        if (is_known) text_unsigned(printer->text, MIN(literal, INT32_MAX));
        else print_value(printer, index, Loosest);
        put(printer, shape && (shape->stride || shape->is_descriptors) ? "].value" : "]");
    }
    return type_part(printer->module, type_id, (uint32_t)literal);
}

void print_literal_steps(Printer *printer, Id type, const uint32_t *indexes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) type = print_step(printer, type, 0, indexes[i]);
}

static void print_chain(Printer *printer, const Inst *chain) {
    const Inst *base = ir_operand(printer->module, chain, CHAIN_BASE);
    Id type = pointee_of(printer->module, base->id);
    uint32_t next = CHAIN_INDEXES;
    uint64_t member;
    if (!is_place(printer, base) && ir_op(printer->module, type) == OpTypeStruct && next < chain->count) {
        constant_value(printer->module, chain->operands[next++], &member);
        print_value(printer, base->id, Postfix);
        put(printer, "->");
        put(printer, member_name(printer, ir_get(printer->module, type), (uint32_t)member));
        type = type_part(printer->module, type, (uint32_t)member);
    } else {
        print_place(printer, base->id, Postfix);
    }
    for (; next < chain->count; next++) type = print_step(printer, type, chain->operands[next], 0);
}

static bool is_pointer_sum(const Printer *printer, const Inst *pointer) {
    return pointer->op == OpMslForm && is_written_out(printer->msl, pointer->id) &&
           strcmp(form_of(printer->msl, pointer)->text, "$ + $") == 0;
}

void print_place(Printer *printer, Id pointer, Precedence loosest) {
    const Inst *inst = ir_get(printer->module, pointer);
    if (inst->op == OpAccessChain) {
        print_chain(printer, inst);
    } else if (is_place(printer, inst)) {
        JOB_ASSERT(printer->module->job, printer->spellings[pointer]);
        put(printer, printer->spellings[pointer]);
    } else if (is_pointer_sum(printer, inst)) {
        print_value(printer, inst->operands[FORM_ARGUMENTS], Postfix);
        text_char(printer->text, '[');
        print_value(printer, inst->operands[FORM_ARGUMENTS + 1], Loosest);
        text_char(printer->text, ']');
    } else {
        bool is_open = open_group(printer, Unary, loosest);
        text_char(printer->text, '*');
        print_value(printer, pointer, Unary);
        close_group(printer, is_open);
    }
}

// ---- Forms ----

// An operator between two holes. Operands that C++ would take bare are still grouped where a reader might doubt.
static Precedence operand_limit(Precedence own, bool is_left) {
    switch (own) {
    case Product:
    case Sum: return is_left ? own : own - 1;
    case Relation:
    case Equality: return Sum;
    case And:
    case Or: return is_left && own == And ? And : Equality;
    case Ternary: return Or;
    default: return Unary;
    }
}

// How loosely what fills the hole at `hole` may bind, from the characters round it.
static Precedence hole_limit(const Form *form, const char *hole) {
    char before = hole == form->text ? '\0' : hole[-1], after = hole[1];
    if (after == '.' || after == '[' || after == '+' || after == '-' || before == '-') return Postfix;
    bool opens = before == '(' || before == '[' || before == '<' || (before == ' ' && hole[-2] == ',');
    if (opens && after != ' ') return Loosest;
    bool is_operator = form->precedence > Unary && form->text[0] == '$' && form->text[1] == ' ' &&
                       (form->precedence == Ternary || strlen(form->text) <= strlen("$ && $"));
    return is_operator ? operand_limit(form->precedence, hole == form->text) : Unary;
}

static void print_list(Printer *printer, const Id *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i) put(printer, ", ");
        print_value(printer, values[i], Loosest);
    }
}

static void print_form(Printer *printer, const Inst *inst, Precedence loosest) {
    const Form *form = form_of(printer->msl, inst);
    const Id *next = &inst->operands[FORM_ARGUMENTS];
    if (form->text[0] == '$' && !form->text[1]) {
        print_value(printer, *next, loosest);
        return;
    }
    bool is_open = open_group(printer, form->precedence, loosest);
    for (const char *at = form->text; *at; at++) {
        if (*at == '@') {
            put(printer, spell_type(printer, inst->type));
        } else if (*at != '$') {
            text_char(printer->text, *at);
        } else if (at[1] == '.' && at[2] == '.') {
            print_list(printer, next, (uint32_t)(inst->operands + inst->count - next));
            at += strlen("...");
        } else {
            print_value(printer, *next++, hole_limit(form, at));
        }
    }
    close_group(printer, is_open);
}

// ---- What is left of SPIR-V ----

static void print_call(Printer *printer, const Inst *call) {
    const Module *module = printer->module;
    const Inst *parameter = ir_get(module, ir_function(module, call->operands[CALL_FUNCTION])->parameters.first);
    put(printer, printer->spellings[call->operands[CALL_FUNCTION]]);
    text_char(printer->text, '(');
    for (uint32_t i = CALL_ARGUMENTS; i < call->count; i++) {
        if (i > CALL_ARGUMENTS) put(printer, ", ");
        if (!parameter->id || is_place(printer, parameter))
            print_place(printer, call->operands[i], Loosest); // globals come last
        else print_value(printer, call->operands[i], Loosest);
        parameter = parameter->next;
    }
    text_char(printer->text, ')');
}

// A replicated composite has the one operand.
static void print_construction(Printer *printer, const Inst *inst) {
    const Inst *type = ir_get(printer->module, inst->type);
    uint32_t count = type->op == OpTypeVector ? inst->count : type_part_count(printer->module, type->id);
    put(printer, spell_type(printer, type->id));
    text_char(printer->text, is_aggregate(type) ? '{' : '(');
    for (uint32_t i = 0; i < count; i += inst->count) {
        if (i) put(printer, ", ");
        print_list(printer, inst->operands, inst->count);
    }
    text_char(printer->text, is_aggregate(type) ? '}' : ')');
}

void print_expression(Printer *printer, const Inst *inst, Precedence loosest) {
    switch (inst->op) {
    case OpMslForm: print_form(printer, inst, loosest); break;
    case OpLoad: print_place(printer, inst->operands[LOAD_POINTER], loosest); break;
    case OpImage: print_value(printer, inst->operands[ACCESS_IMAGE], loosest); break;
    case OpFunctionCall: print_call(printer, inst); break;
    case OpCompositeConstruct: print_construction(printer, inst); break;
    case OpCompositeExtract:
        print_value(printer, inst->operands[EXTRACT_COMPOSITE], Postfix);
        print_literal_steps(printer, ir_type_id(printer->module, inst->operands[EXTRACT_COMPOSITE]),
                            &inst->operands[EXTRACT_INDEXES], inst->count - EXTRACT_INDEXES);
        break;
    case OpMslConvert:
        put(printer, spell_type(printer, inst->type));
        text_char(printer->text, '(');
        print_value(printer, inst->operands[0], Loosest);
        text_char(printer->text, ')');
        break;
    default:
        job_fail(printer->module->job, SMELT_UNSUPPORTED, "this use of %s is not translated to Metal",
                 grammar_op_name(inst->op));
    }
}

void print_value(Printer *printer, Id id, Precedence loosest) {
    const Inst *inst = ir_get(printer->module, id);
    if (is_place(printer, inst)) {
        bool is_open = open_group(printer, Unary, loosest);
        text_char(printer->text, '&');
        print_place(printer, id, Unary);
        close_group(printer, is_open);
    } else if (is_written_out(printer->msl, id)) {
        print_expression(printer, inst, loosest);
    } else if (!inst->type) {
        put(printer, spell_type(printer, id));
    } else {
        const char *spelling =
            inst_is_global(inst) ? spell_constant(printer, inst) : printer->spellings[home_of(printer->msl, id)];
        JOB_ASSERT(printer->module->job, spelling);
        bool is_open = open_group(printer, *spelling == '-' ? Unary : Postfix, loosest);
        put(printer, spelling);
        close_group(printer, is_open);
    }
}
