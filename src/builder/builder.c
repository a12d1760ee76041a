// A builder's life: its making, its first error, and its way into the pipeline.
#include "api/call.h"
#include "builder/draft.h"

static void set_up(Draft *draft, const smelt_context *context, const smelt_builder_options *given) {
    Job *job = &draft->job;
    draft->arena = job->kept = arena_open(job);
    api_check_context(job, context);
    smelt_builder_options options;
    READ_STRUCT(job, options, given);
    api_check_flags(job, options.flags, SMELT_BUILDER_EXPLICIT_CAPABILITIES);
    bool asks_for_kernel = options.flags & SMELT_BUILDER_KERNEL;
    if (!options.target_env) options.target_env = asks_for_kernel ? "opencl2.0" : "vulkan1.1";
    draft->environment = environment_named(job, options.target_env);
    draft->is_kernel = asks_for_kernel || draft->environment->api == ApiOpencl;
    draft->infers_capabilities = !(options.flags & SMELT_BUILDER_EXPLICIT_CAPABILITIES);
    EXPECT(draft, !asks_for_kernel || IS_ONE_OF(draft->environment->api, ApiOpencl, ApiUniversal), "%s has no kernels",
           options.target_env);
    draft_new_id(draft, OpNop, 0); // id 0
    note_enumerant(draft, KindCapability, draft->is_kernel ? CapabilityKernel : CapabilityShader);
    if (draft->is_kernel) note_enumerant(draft, KindCapability, CapabilityAddresses);
}

smelt_builder *smelt_builder_create(const smelt_context *context, const smelt_builder_options *options) {
    smelt_context_options settings = job_settings(context ? &context->settings : NULL);
    Draft *draft = settings.allocator.reallocate(settings.allocator.user, NULL, 0, sizeof *draft);
    if (!draft) return NULL;
    *draft = (Draft){.context = smelt_context_create(&settings)};
    job_init(&draft->job, draft->context ? &draft->context->settings : &settings);
    if (!draft->context) {
        smelt_builder_destroy(draft);
        return NULL;
    }
    BEGIN_CALL(draft, draft);
    set_up(draft, context, options);
    return draft;
}

void smelt_builder_destroy(smelt_builder *builder) {
    if (!builder) return;
    smelt_allocator allocator = builder->job.settings.allocator;
    job_release(&builder->job);
    smelt_context_destroy(builder->context);
    allocator.reallocate(allocator.user, builder, sizeof *builder, 0);
}

smelt_status smelt_builder_status(const smelt_builder *builder) {
    return builder ? builder->job.status : SMELT_OUT_OF_MEMORY;
}

smelt_diagnostic draft_where(const Draft *draft, Line line) {
    if (!line.file) return (smelt_diagnostic){0};
    Place name = draft->definitions.data[line.file]->operands;
    return (smelt_diagnostic){
        .file = (const char *)&name.code->words.data[name.offset], .line = line.line, .column = line.column};
}

// What smelt_compile is given.
typedef struct Handover {
    smelt_compile_options options;
    smelt_validate_options rules;
} Handover;

typedef struct Arguments {
    const Draft *draft;
    const smelt_compile_options *options;
    Handover *handover;
} Arguments;

static _Noreturn void repeat_error(const Draft *draft, Job *job) {
    const Job *failed = &draft->job;
    const char *message = failed->last_words ? failed->last_words : failed->diagnostics.data[0].message;
    job_fail_at(job, failed->status, draft_where(draft, draft->line), "%s: %s", draft->call, message);
}

static void finish(smelt_result *result, const void *untyped) {
    const Arguments *arguments = untyped;
    const Draft *draft = arguments->draft;
    Job *job = &result->job;
    if (draft->job.status) repeat_error(draft, job);
    Handover *handover = arguments->handover;
    if (handover) {
        READ_STRUCT(job, handover->options, arguments->options);
        READ_STRUCT(job, handover->rules, handover->options.validate);
        if (!handover->rules.target_env) handover->rules.target_env = draft->environment->name;
        handover->rules.struct_size = sizeof handover->rules;
        handover->options.struct_size = sizeof handover->options;
        handover->options.validate = &handover->rules;
    }
    result_set_words(result, draft_write(draft, job));
}

smelt_result *smelt_builder_finish(const smelt_builder *builder) {
    if (!builder) return NULL;
    return api_call(builder->context, finish, &(Arguments){.draft = builder});
}

smelt_result *smelt_builder_compile(const smelt_builder *builder, const smelt_compile_options *options) {
    if (!builder) return NULL;
    Handover handover;
    smelt_result *module = api_call(builder->context, finish, &(Arguments){builder, options, &handover});
    if (smelt_result_status(module) != SMELT_OK) return module;
    smelt_input input = {.struct_size = sizeof input, .data = module->data, .size = module->size};
    smelt_result *result = smelt_compile(builder->context, &input, 1, &handover.options);
    smelt_result_destroy(module);
    return result;
}
