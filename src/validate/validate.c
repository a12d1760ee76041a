// The order of the checks, and how a failed one is reported and abandoned.
#include "validate/validate.h"

#include "validate/precedents.h"
#include "validate/rules.h"

void refuse_by(Validator *v, const char *rule, const char *flag, const char *format, ...) {
    smelt_diagnostic where = ir_where(v->module, v->inst ? inst_of(v, v->inst->id) : NULL);
    where.rule = rule && v->is_vulkan ? arena_format(v->arena, "VUID-%s", rule) : NULL;
    where.flag = flag;
    va_list arguments;
    va_start(arguments, format);
    job_vreport(v->module->job, SMELT_INVALID_INPUT, where, format, arguments);
    va_end(arguments);
    v->has_faults = true;
    longjmp(*v->abandon, 1);
}

void advise(Validator *v, const char *rule, const char *format, ...) {
    enum { MOST_WARNINGS = 20 };
    if (!v->is_only || !v->is_vulkan || v->warning_count++ >= MOST_WARNINGS) return;
    smelt_diagnostic where = ir_where(v->module, v->inst);
    where.severity = SMELT_WARNING;
    where.rule = arena_format(v->arena, "VUID-%s", rule);
    va_list arguments;
    va_start(arguments, format);
    job_vreport(v->module->job, SMELT_OK, where, format, arguments);
    va_end(arguments);
}

void require_within(Validator *v, uint64_t count, uint32_t limit, const char *flag, const char *what) {
    if (count <= limit || !v->is_thorough) return;
    refuse_by(v, NULL, flag, "there are %llu %s, and the limit is %u", (unsigned long long)count, what, limit);
}

bool run_check(Validator *v, const Inst *inst, Check *check, const void *argument) {
    jmp_buf here, *outer = v->abandon;
    const Inst *outer_inst = v->inst;
    volatile bool passed = false;
    v->abandon = &here;
    v->inst = inst;
    if (!setjmp(here)) {
        check(v, argument);
        passed = true;
    }
    v->abandon = outer;
    v->inst = outer_inst;
    return passed;
}

// ---- Instructions ----

void check_operation_rules(Validator *v) {
    const OpInfo *info = grammar_op(v->inst->op);
    check_signature(v);
    switch (info->op_class) {
    case ClassMemory: check_memory(v); break;
    case ClassTypeDeclaration: check_type(v); break;
    case ClassConstantCreation: check_constant(v); break;
    case ClassArithmetic:
    case ClassBit: check_arithmetic(v); break;
    case ClassConversion: check_conversion(v); break;
    case ClassComposite: check_composite(v); break;
    case ClassRelationalAndLogical: check_select(v); break;
    case ClassFunction: check_function(v); break;
    case ClassControlFlow: check_branch(v); break;
    case ClassImage: check_image(v); break;
    case ClassAtomic: check_atomic(v); break;
    case ClassBarrier: check_barrier(v); break;
    case ClassGroup:
    case ClassNonUniform: check_group(v); break;
    case ClassTensor: check_tensor(v); break;
    case ClassGraph: check_graph(v); break;
    case ClassDerivative: require_derivatives(v); break;
    case ClassPrimitive: require_stages(v, StageGeometry, NULL, info->name); break;
    case ClassExtension: check_extension_use(v); break;
    case ClassAnnotation: check_annotation(v); break;
    case ClassDebug: check_name_or_line(v); break;
    case ClassModeSetting:
        if (info->opcode == OpCapability && v->is_thorough) check_capability(v);
        if (info->opcode == OpMemoryModel && v->is_thorough) check_memory_model(v);
        break;
    default:
        if (op_is_type(info->opcode)) check_type(v);
        else check_miscellany(v);
        break;
    }
    if (info->opcode <= OpPtrDiff) return;
    check_cooperative(v);
    check_image_processing(v);
}

static void check_instruction(Validator *v) {
    Likeness likeness = likeness_of(v, v->inst), *precedent = precedent_for(v, likeness);
    if (likeness.op && are_alike(*precedent, likeness)) return;
    check_operation_rules(v);
    if (v->is_thorough) check_uses(v);
    if (sets_precedent(v, likeness)) *precedent = likeness;
}

static Health health_of_operands(const Validator *v, const Inst *inst) {
    Health worst = v->health[inst->type];
    if (inst->op != OpLabel)
        FOR_EACH_USE(use, inst) worst = MAX(worst, v->health[*use]);
    return worst;
}

// Whether later rules would misread the module if this instruction had not passed its own.
static bool is_foundation(const Inst *inst) {
    return op_is_type(inst->op) || op_is_constant(inst->op) || op_is_terminator(inst->op) ||
           IS_ONE_OF(inst->op, OpFunction, OpSelectionMerge, OpLoopMerge, OpTypeForwardPointer, OpGraphARM) ||
           (is_variable(inst) && inst_is_global(inst));
}

static void set_health(Validator *v, const Inst *inst, Health health) {
    v->health[inst->id] = (uint8_t)health;
    v->is_unsound |= health == HealthUnsound;
}

// From the current instruction to the last, unless one fails.
static void check_instructions(Validator *v, const void *argument) {
    for (Id *next = (Id *)argument; *next < v->module->loaded_count; ++*next) {
        job_stop_at_times(v->module->job, *next);
        const Inst *inst = v->inst = inst_of(v, *next);
        if (inst->op == OpFunction) v->function = facts_of(v, inst->id);
        if (inst->op == OpFunctionEnd) v->function = NULL;
        Health health = v->has_faults ? MAX(v->health[inst->id], health_of_operands(v, inst)) : HealthSound;
        if (health == HealthSound) check_instruction(v);
        else if (health == HealthUnsound || is_foundation(inst)) set_health(v, inst, HealthUnsound);
    }
}

static void check_each_instruction(Validator *v) {
    for (Id next = 1; !run_check(v, NULL, check_ids_onward, &next); next++) {
        set_health(v, inst_of(v, next), HealthUnsound);
    }
    spread_stages(v);
    for (Id next = 1; v->is_thorough && !run_check(v, NULL, check_availability_onward, &next);) next++;
    v->function = NULL;
    for (Id next = 1; !run_check(v, NULL, check_instructions, &next); next++) {
        set_health(v, inst_of(v, next), is_foundation(inst_of(v, next)) ? HealthUnsound : HealthFaulty);
    }
    v->function = NULL;
}

// ---- The module ----

static smelt_validate_options with_defaults(smelt_validate_options options, ValidationScope scope) {
    if (scope == ValidateCore || (options.flags & SMELT_VALIDATE_BEFORE_HLSL_LEGALIZATION)) {
        options.flags |= SMELT_VALIDATE_RELAX_LOGICAL_POINTER;
    }
    if (!options.max_struct_members) options.max_struct_members = 16383;
    if (!options.max_struct_depth) options.max_struct_depth = 255;
    if (!options.max_local_variables) options.max_local_variables = 524287;
    if (!options.max_global_variables) options.max_global_variables = 65535;
    if (!options.max_switch_branches) options.max_switch_branches = 16383;
    if (!options.max_function_args) options.max_function_args = 255;
    if (!options.max_control_flow_nesting_depth) options.max_control_flow_nesting_depth = 1023;
    if (!options.max_access_chain_indexes) options.max_access_chain_indexes = 255;
    return options;
}

static void check_module(Validator *v) {
    for (uint32_t i = 0; i < v->module->functions.count; i++) check_control_flow(v, &v->functions[i]);
    if (v->is_thorough) {
        check_variable_pointers(v);
        check_decorations(v);
        check_resources(v);
        if (v->is_vulkan && !has_flag(v, SMELT_VALIDATE_SKIP_BLOCK_LAYOUT)) check_layouts(v);
    }
    check_entry_points(v);
}

void validate_module(Module *module, const smelt_validate_options *options, ValidationScope scope) {
    Arena *arena = arena_open(module->job);
    Validator *v = NEW(arena, Validator);
    v->module = module;
    v->arena = arena;
    v->options = with_defaults(*options, scope);
    v->is_thorough = scope != ValidateCore;
    v->is_only = scope == ValidateOnly;
    v->environment = environment_named(module->job, options->target_env);
    v->is_vulkan = v->is_thorough && v->environment->api == ApiVulkan;
    v->is_opencl = v->is_thorough && v->environment->api == ApiOpencl;
    v->types = NEW_UNSET(arena, const Type *, module->loaded_count);
    for (Id id = 0; id < module->loaded_count; id++) v->types[id] = &no_type;
    v->ranges = NEW_ARRAY(arena, Id, module->loaded_count);
    v->health = NEW_ARRAY(arena, uint8_t, module->loaded_count);
    v->functions = NEW_ARRAY(arena, FunctionFacts, module->functions.count);

    read_declarations(v);
    check_each_instruction(v);
    if (!v->is_unsound) check_module(v);
    job_stop_on_error(module->job);
    arena_close(arena);
}
