#include "api/call.h"
#include "external/tool.h"

const char *smelt_version(void) { return SMELT_VERSION; }

static const char *const *keep_list(Job *job, const char *const *list) {
    if (!list) return NULL;
    Strings copy = {0};
    for (; *list; list++) VEC_PUSH(job->kept, &copy, job_keep(job, *list));
    VEC_PUSH(job->kept, &copy, NULL);
    return copy.data;
}

static const smelt_tools *keep_tools(Job *job, const smelt_tools *theirs) {
    smelt_tools *tools = NEW(job->kept, smelt_tools);
    READ_STRUCT(job, *tools, theirs);
    api_check_flags(job, tools->installed, SMELT_INSTALLED_OPTIMIZER);
    api_check_reserved(job, tools->reserved);
    const char *const **lists[] = {&tools->metal_compiler, &tools->metal_linker, &tools->spirv_as,   &tools->spirv_val,
                                   &tools->spirv_opt,      &tools->glslang,      &tools->environment};
    for (size_t i = 0; i < COUNT_OF(lists); i++) *lists[i] = keep_list(job, *lists[i]);
    tools->temporary_folder = job_keep(job, tools->temporary_folder);
    return tools;
}

typedef struct Making {
    const smelt_context_options *given;
    smelt_context_options *settings;
} Making;

static void keep_settings(Job *job, void *argument) {
    const Making *making = argument;
    smelt_context_options *settings = making->settings, known;
    const smelt_tools *theirs = settings->tools;
    settings->tools = NULL;
    settings->result_cache = job_keep(job, settings->result_cache);
    READ_STRUCT(job, known, making->given); // which refuses what this version lacks
    if (theirs) settings->tools = keep_tools(job, theirs);
}

smelt_context *smelt_context_create(const smelt_context_options *options) {
    smelt_context_options given = {0};
    if (options) memcpy(&given, options, MIN(sizeof given, options->struct_size));
    smelt_context_options settings = job_settings(&given);
    smelt_context *context = settings.allocator.reallocate(settings.allocator.user, NULL, 0, sizeof *context);
    if (!context) return NULL;
    context->settings = settings;
    job_init(&context->copies, &(smelt_context_options){.allocator = settings.allocator});
    if (!settings.tools && !settings.result_cache && given.struct_size <= sizeof given) return context;
    if (job_run(&context->copies, keep_settings, &(Making){options, &context->settings}) != SMELT_OUT_OF_MEMORY)
        return context;
    smelt_context_destroy(context);
    return NULL;
}

void smelt_context_destroy(smelt_context *context) {
    if (!context) return;
    job_release(&context->copies);
    context->settings.allocator.reallocate(context->settings.allocator.user, context, sizeof *context, 0);
}
