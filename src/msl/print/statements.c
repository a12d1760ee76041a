#include "msl/print/printer.h"

// Metal's compiler takes brackets 256 deep, of all kinds together; expressions need some.
enum { MAX_BRACES = 200, INDENT = 4 };

static void print_statements(Printer *printer, const Statement *list);

static void start_line(Printer *printer) { text_spaces(printer->text, (size_t)printer->depth * INDENT); }

static void open_brace(Printer *printer) {
    if (++printer->depth > MAX_BRACES) {
        job_fail(printer->module->job, SMELT_LIMIT_EXCEEDED, "blocks nest deeper than the limit for Metal, %d",
                 MAX_BRACES);
    }
    put(printer, "{\n");
}

static void close_brace(Printer *printer) {
    printer->depth--;
    start_line(printer);
    text_char(printer->text, '}');
}

void print_block(Printer *printer, const Statement *list) {
    open_brace(printer);
    print_statements(printer, list);
    close_brace(printer);
}

// ---- Declarations ----

void print_new_name(Printer *printer, Id id) {
    const char *wish = wished_name(printer, id),
               *name = wish ? claim_name(&printer->msl->names, wish, NULL, printer->scope) : NULL;
    if (name) {
        put(printer, name);
    } else {
        size_t start = printer->text->length;
        text_char(printer->text, '_');
        text_unsigned(printer->text, ++printer->temporaries);
        name = arena_string(printer->msl->arena, printer->text->data + start, printer->text->length - start);
    }
    printer->spellings[id] = name;
}

static void print_declaration(Printer *printer, Id id) {
    const Inst *inst = ir_get(printer->module, id);
    if (inst->op == OpVariable) print_alignment(printer, printer->text, id);
    put(printer, spell_type(printer, inst->op == OpVariable ? pointee_of(printer->module, id) : inst->type));
    text_char(printer->text, ' ');
    print_new_name(printer, id);
}

// SPIR-V lets a variable be read before it is written, and C++ does not. Clearing arrays and structs costs, so that
// is only for shaders that are not trusted.
static void print_hoisted(Printer *printer, Id id) {
    Id type = ir_op(printer->module, id) == OpVariable ? pointee_of(printer->module, id) : 0;
    start_line(printer);
    print_declaration(printer, id);
    if (type && (!is_aggregate(ir_get(printer->module, type)) || has_option(printer->msl, SMELT_MSL_CHECK_BOUNDS))) {
        put(printer, " = ");
        put(printer, spell_zero(printer, type));
    }
    put(printer, ";\n");
}

static void print_global(Printer *printer, const Inst *inst) {
    Id variable = inst->operands[DECLARE_VARIABLE];
    bool is_reference = inst->count > DECLARE_REFERENT;
    const Shape *shape = shape_of(printer->msl, ir_type_of(printer->module, variable));
    print_alignment(printer, printer->text, variable);
    if (shape && shape->is_const) put(printer, "const ");
    print_in_space(printer, printer->text, pointee_of(printer->module, variable), storage_of(printer->module, variable),
                   is_reference ? "& " : " ");
    print_new_name(printer, variable);
    if (!is_reference) return;
    put(printer, " = ");
    print_place(printer, inst->operands[DECLARE_REFERENT], Loosest);
}

// ---- Instructions ----

// "name = " or "type name = ".
static void print_definition(Printer *printer, const Statement *statement, Id id) {
    if (statement->declares) print_declaration(printer, id);
    else put(printer, printer->spellings[id]);
    put(printer, " = ");
}

static void print_assignment(Printer *printer, const Statement *statement, const Inst *inst) {
    Id target = inst->operands[STORE_POINTER], value = inst->operands[STORE_VALUE];
    if (statement->declares) print_declaration(printer, target);
    else if (inst->op == OpMslAssign) put(printer, printer->spellings[target]);
    else print_place(printer, target, Loosest);
    if (statement->is_compound) {
        const Inst *form = ir_get(printer->module, value);
        const char *text = form_of(printer->msl, form)->text;
        text_bytes(printer->text, text + 1, strlen(text) - strlen("$ $"));
        value = form->operands[FORM_ARGUMENTS + 1];
    }
    put(printer, statement->is_compound ? "= " : " = ");
    bool is_cleared =
        ir_op(printer->module, value) == OpConstantNull && is_aggregate(ir_type_of(printer->module, value));
    if (statement->declares && is_cleared) put(printer, "{}");
    else print_value(printer, value, Loosest);
}

static void print_insertion(Printer *printer, const Statement *statement, const Inst *inst) {
    bool is_dynamic = inst->op == OpVectorInsertDynamic;
    if (printer->msl->values[inst->id].placement != Overwrites) {
        print_definition(printer, statement, inst->id);
        print_value(printer, *inserted_into(inst), Loosest);
        put(printer, ";\n");
        start_line(printer);
    }
    print_value(printer, inst->id, Postfix);
    if (is_dynamic) {
        text_char(printer->text, '[');
        print_value(printer, inst->operands[inst->count - 1], Loosest);
        text_char(printer->text, ']');
    } else {
        print_literal_steps(printer, inst->type, &inst->operands[INSERT_INDEXES], inst->count - INSERT_INDEXES);
    }
    put(printer, " = ");
    print_value(printer, inst->operands[is_dynamic ? DYNAMIC_COMPONENT : INSERT_OBJECT], Loosest);
}

// Without its semicolon.
static void print_instruction(Printer *printer, const Statement *statement) {
    const Inst *inst = ir_get(printer->module, statement->value);
    switch (inst->op) {
    case OpStore:
    case OpMslAssign: print_assignment(printer, statement, inst); break;
    case OpCompositeInsert:
    case OpVectorInsertDynamic: print_insertion(printer, statement, inst); break;
    case OpMslDeclare: print_global(printer, inst); break;
    case OpReturn: put(printer, "return"); break;
    case OpReturnValue:
        put(printer, "return ");
        print_value(printer, inst->operands[0], Loosest);
        break;
    default:
        if (printer->msl->values[inst->id].uses) print_definition(printer, statement, inst->id);
        print_expression(printer, inst, Loosest);
    }
}

// ---- Control flow ----

static void print_condition(Printer *printer, const Statement *statement) {
    if (statement->is_negated) text_char(printer->text, '!');
    print_value(printer, statement->value, statement->is_negated ? Unary : Loosest);
}

static void print_if(Printer *printer, const Compound *statement) {
    for (;;) {
        put(printer, "if (");
        print_condition(printer, &statement->head);
        put(printer, ") ");
        print_block(printer, statement->body);
        const Statement *other = statement->other;
        if (!other) return;
        put(printer, " else ");
        if (other->kind != StatementIf || other->next || other->hoisted) break;
        statement = compound(other);
    }
    print_block(printer, statement->other);
}

static void print_loop_with_prelude(Printer *printer, const Compound *loop) {
    const char *again = claim_name(&printer->msl->names, "again", NULL, printer->scope);
    text_format(printer->text, "for (bool %s = false;; %s = true) ", again, again);
    open_brace(printer);
    start_line(printer);
    text_format(printer->text, "if (%s) ", again);
    print_block(printer, loop->other);
    text_char(printer->text, '\n');
    print_statements(printer, loop->body);
    close_brace(printer);
}

static void print_loop(Printer *printer, const Compound *loop) {
    put(printer, loop->other ? "for (" : "while (");
    if (loop->start) print_instruction(printer, loop->start);
    if (loop->other) put(printer, loop->head.value ? "; " : ";");
    if (loop->head.value) print_condition(printer, &loop->head);
    else if (!loop->other) put(printer, "true");
    for (const Statement *step = loop->other; step; step = step->next) {
        put(printer, step == loop->other ? "; " : ", ");
        print_instruction(printer, step);
    }
    put(printer, ") ");
    print_block(printer, loop->body);
}

static void print_do(Printer *printer, const Compound *loop) {
    put(printer, "do ");
    print_block(printer, loop->body);
    put(printer, " while (");
    if (loop->head.value) print_condition(printer, &loop->head);
    put(printer, loop->head.value ? ");" : "false);");
}

static void print_case(Printer *printer, const Compound *arm) {
    FOR_EACH_ITEM(Id, label, arm->labels) {
        put(printer, *label ? "case " : "default");
        if (*label) print_value(printer, *label, Loosest);
        put(printer, ": ");
    }
    print_block(printer, arm->body);
}

static void print_statement(Printer *printer, const Statement *statement) {
    const Compound *whole = compound(statement);
    switch ((StatementKind)statement->kind) {
    case StatementInst:
        print_instruction(printer, statement);
        text_char(printer->text, ';');
        break;
    case StatementIf: print_if(printer, whole); break;
    case StatementLoop:
        if (whole->tests_last) print_do(printer, whole);
        else if (whole->has_prelude) print_loop_with_prelude(printer, whole);
        else print_loop(printer, whole);
        break;
    case StatementSwitch:
        put(printer, "switch (");
        print_value(printer, statement->value, Loosest);
        put(printer, ") ");
        print_block(printer, whole->body);
        break;
    case StatementCase: print_case(printer, whole); break;
    case StatementOnce: print_do(printer, whole); break;
    case StatementBreak: put(printer, "break;"); break;
    case StatementContinue: put(printer, "continue;"); break;
    }
}

static void print_statements(Printer *printer, const Statement *list) {
    for (const Statement *statement = list; statement; statement = statement->next) {
        for (const Hoisted *hoisted = statement->hoisted; hoisted; hoisted = hoisted->next)
            print_hoisted(printer, hoisted->variable);
        start_line(printer);
        print_statement(printer, statement);
        text_char(printer->text, '\n');
    }
}
