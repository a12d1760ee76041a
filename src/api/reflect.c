// smelt_reflect.
#include "analysis/reflect.h"
#include "api/call.h"
#include "api/input.h"

typedef struct Arguments {
    const smelt_input *input;
    const smelt_validate_options *options;
} Arguments;

static void reflect(smelt_result *result, const void *untyped) {
    const Arguments *arguments = untyped;
    Job *job = &result->job;
    smelt_validate_options rules = read_validate_options(job, arguments->options);
    smelt_input input = api_read_input(job, arguments->input);
    result->reflection = reflect_module(valid_module(job, &input, rules, ValidateAll, true)).whole;
}

smelt_result *smelt_reflect(const smelt_context *context, const smelt_input *input,
                            const smelt_validate_options *options) {
    return api_call(context, reflect, &(Arguments){input, options});
}

const smelt_reflection *smelt_result_reflection(const smelt_result *result) {
    return result && result->job.status == SMELT_OK ? result->reflection : NULL;
}
