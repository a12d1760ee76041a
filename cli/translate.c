// From a unit's inputs to its files.
#include <stdlib.h>

#include "compile.h"
#include "reflection_json.h"

// Returns the worst of the exit statuses.
static int read_modules(const Cli *cli, const Request *request, Unit *unit, Names *dependencies) {
    int worst = EXIT_DONE;
    for (size_t i = 0; i < unit->inputs.count; i++) {
        worst = worse_status(worst, read_module(cli, &request->sources, &unit->inputs.list[i], dependencies));
    }
    return worst;
}

static smelt_result *compile(const Cli *cli, const Request *request, Inputs inputs) {
    smelt_compile_options options = request->options;
    smelt_link_options link = request->linking.options;
    options.link = &link;
    for (size_t i = 0; i < inputs.count; i++) {
        // LLVM's pointers have no types, and its back end guesses them for each file apart.
        if (is_for_clang(inputs.list[i].name)) link.flags |= SMELT_LINK_ALLOW_POINTER_MISMATCH;
    }
    return UNINTERRUPTED(
        (request->only_checks ? smelt_msl_check : smelt_compile)(cli->context, inputs.list, inputs.count, &options));
}

// All of them or none. `made` has the output's bytes.
static int write_files(const Cli *cli, const Request *request, const Unit *unit, const smelt_result *made,
                       const smelt_reflection *reflection) {
    Output outputs[3];
    size_t count = 0;
    char *json = unit->reflection ? reflection_json(cli, reflection) : NULL;
    if (json) outputs[count++] = (Output){unit->reflection, json, strlen(json)};
    if (unit->depfile) outputs[count++] = (Output){unit->depfile, unit->rule.data, unit->rule.length};
    if (!request->only_checks)
        outputs[count++] = (Output){unit->output, smelt_result_data(made), smelt_result_size(made)};
    int status = write_outputs(cli, outputs, count);
    free(json);
    return status;
}

static int write_as_header(const Cli *cli, const Request *request, const Unit *unit, const smelt_result *result) {
    smelt_input bytes = {
        .struct_size = sizeof bytes, .data = smelt_result_data(result), .size = smelt_result_size(result)};
    smelt_embed_options options = {.struct_size = sizeof options, .symbol = unit->symbol};
    smelt_result *header = smelt_embed(cli->context, &bytes, &options);
    int status = report(cli, header);
    if (status == EXIT_DONE) status = write_files(cli, request, unit, header, smelt_result_reflection(result));
    smelt_result_destroy(header);
    return status;
}

int translate(const Cli *cli, const Request *request, Unit *unit) {
    Names dependencies = {0};
    int status = read_modules(cli, request, unit, request->makes_rules ? &dependencies : NULL);
    if (status == EXIT_DONE && request->makes_rules) status = make_rule(cli, unit, dependencies);
    release_names(&dependencies);
    if (status != EXIT_DONE) return status;

    smelt_result *result = compile(cli, request, unit->inputs);
    say(cli, "%s", smelt_result_report(result));
    status = report(cli, result);
    if (status == EXIT_DONE) {
        status = unit->symbol ? write_as_header(cli, request, unit, result)
                              : write_files(cli, request, unit, result, smelt_result_reflection(result));
    }
    smelt_result_destroy(result);
    return status;
}
