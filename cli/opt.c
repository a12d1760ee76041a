// smelt opt, which takes the flags of spirv-opt. docs/optimizer.md has the same table.
#include <stdlib.h>

#include "flags.h"

enum { MOST_PASSES = 3, RECIPE_COUNT = 3 };

typedef struct PeerFlag {
    const char *name;
    const char *passes[MOST_PASSES];
} PeerFlag;

// The recipes come first.
static const PeerFlag peer_flags[] = {
    {"-O", {"speed"}},
    {"-Os", {"size"}},
    {"--legalize-hlsl", {"legalize-hlsl"}},
    {"--ccp", {"simplify"}},
    {"--cfg-cleanup", {"branches"}},
    {"--combine-access-chains", {"simplify"}},
    {"--convert-local-access-chains", {"split"}},
    {"--copy-propagate-arrays", {"copies"}},
    {"--eliminate-dead-branches", {"branches"}},
    {"--eliminate-dead-code-aggressive", {"dead-code", "dead-functions", "dead-globals"}},
    {"--eliminate-dead-const", {"dead-constants"}},
    {"--eliminate-dead-functions", {"dead-functions"}},
    {"--eliminate-dead-inserts", {"dead-code", "simplify"}},
    {"--eliminate-dead-members", {"dead-members"}},
    {"--eliminate-dead-variables", {"dead-variables"}},
    {"--eliminate-insert-extract", {"simplify"}},
    {"--eliminate-local-multi-store", {"ssa"}},
    {"--eliminate-local-single-block", {"ssa"}},
    {"--eliminate-local-single-store", {"ssa"}},
    {"--flatten-decorations", {NULL}}, // as they always are
    {"--fold-spec-const-op-composite", {"constants"}},
    {"--freeze-spec-const", {"freeze"}},
    {"--if-conversion", {"if-convert"}},
    {"--inline-entry-points-exhaustive", {"inline-all"}},
    {"--local-redundancy-elimination", {"simplify"}},
    {"--loop-invariant-code-motion", {"hoist"}},
    {"--loop-unroll", {"unroll-marked"}},
    {"--merge-blocks", {"blocks"}},
    {"--merge-return", {"returns"}},
    {"--private-to-local", {"privates"}},
    {"--redundancy-elimination", {"simplify"}},
    {"--scalar-replacement", {"split"}},
    {"--simplify-instructions", {"simplify"}},
    {"--ssa-rewrite", {"ssa"}},
    {"--strip-debug", {"strip-debug"}},
    {"--strip-nonsemantic", {"strip-nonsemantic"}},
    {"--strip-reflect", {"strip-nonsemantic"}},
    {"--trim-capabilities", {"trim-capabilities"}},
    {"--unify-const", {"constants"}},
    {"--vector-dce", {"dead-code", "simplify"}},
};

// Only spirv-opt has these. One that is also in the table above is here for its form with a value.
static const char *const refused_flags[] = {
    "--amd-ext-to-khr",
    "--canonicalize-ids",
    "--convert-relaxed-to-half",
    "--convert-to-sampled-image",
    "--descriptor-array-scalar-replacement",
    "--descriptor-composite-scalar-replacement",
    "--descriptor-scalar-replacement",
    "--eliminate-dead-input-components",
    "--fix-func-call-param",
    "--graphics-robust-access",
    "--legalize-multidim-array",
    "--loop-fission",
    "--loop-fusion",
    "--loop-peeling",
    "--loop-peeling-threshold",
    "--loop-unroll-partial",
    "--loop-unswitch",
    "--modify-maximal-reconvergence",
    "--reduce-load-size",
    "--relax-float-ops",
    "--remove-duplicates",
    "--remove-unused-interface-variables",
    "--replace-desc-array-access-using-var-index",
    "--replace-invalid-opcode",
    "--resolve-binding-conflicts",
    "--scalar-replacement",
    "--split-combined-image-sampler",
    "--spread-volatile-semantics",
    "--strength-reduction",
    "--struct-packing",
    "--switch-descriptorset",
    "--upgrade-memory-model",
    "--workaround-1209",
    "--wrap-opkill",
};

typedef struct Request {
    smelt_compile_options options;
    smelt_optimize_options details;
    smelt_validate_options rules;
    const char *path, *output;
    bool has_config;
    smelt_optimize_options theirs; // the passes as spirv-opt would run them
    const char *refused;           // the first flag that only it has
} Request;

static const char blanks[] = " \t\r\n";

static void add_their_pass(Cli *cli, Request *request, const char *flag) {
    add_pass(cli, &request->theirs, owned(cli, formatted(cli, SMELT_INSTALLED_PASS "%s", flag)));
}

static bool take_peer_flag(Cli *cli, Request *request) {
    smelt_optimize_options *details = &request->details;
    for (size_t i = 0; i < COUNT_OF(peer_flags); i++) {
        if (!take_flag(cli, peer_flags[i].name)) continue;
        for (size_t k = 0; k < MOST_PASSES && peer_flags[i].passes[k]; k++)
            add_pass(cli, details, peer_flags[i].passes[k]);
        // The library knows what a recipe asks of its input, and gives spirv-opt the same flag.
        if (i < RECIPE_COUNT) add_pass(cli, &request->theirs, peer_flags[i].passes[0]);
        else add_their_pass(cli, request, peer_flags[i].name);
        return true;
    }
    return false;
}

static bool take_setting(Cli *cli, Request *request) {
    smelt_optimize_options *details = &request->details;
    const char *value;
    if (take_value(cli, "--pass", &value)) {
        add_pass(cli, details, value);
        add_pass(cli, &request->theirs, value);
    } else if (take_flag(cli, "--print-all")) {
        details->print_after = "all";
    } else if (take_value(cli, "--set-spec-const-default-value", &value)) {
        for (char *pair = strtok((char *)value, blanks); pair; pair = strtok(NULL, blanks)) {
            add_specialization(cli, &details->defaults, &details->default_count, "--set-spec-const-default-value", pair,
                               ':');
        }
    } else {
        return false;
    }
    return true;
}

static bool take_refused_flag(Cli *cli, Request *request) {
    size_t length = strcspn(*cli->next, "=");
    for (size_t i = 0; !cli->options_ended && i < COUNT_OF(refused_flags); i++) {
        if (strlen(refused_flags[i]) == length && strncmp(refused_flags[i], *cli->next, length) == 0) {
            if (!request->refused) request->refused = *cli->next;
            add_their_pass(cli, request, *cli->next++);
            return true;
        }
    }
    return false;
}

static bool take_option(Cli *cli, Request *request) {
    return take_peer_flag(cli, request) || take_setting(cli, request) || take_refused_flag(cli, request) ||
           take_optimize_flag(cli, &request->options, &request->details) || take_validate_flag(cli, &request->rules);
}

// The file holds flags, and comments from a # to the end of the line.
static void take_config(Cli *cli, Request *request, const char *path) {
    if (request->has_config) usage_error(cli, "-Oconfig may be given only once");
    request->has_config = true;
    char *text = read_text(cli, path), **rest = cli->next;
    char **words = cli->next = owned(cli, calloc(strlen(text) / 2 + 2, sizeof *words));
    for (char *comment = text; (comment = strchr(comment, '#'));) memset(comment, ' ', strcspn(comment, "\r\n"));
    for (char *word = strtok(text, blanks); word; word = strtok(NULL, blanks)) *words++ = word;
    while (*cli->next) {
        if (!take_option(cli, request))
            usage_error(cli, "'%s' in '%s' is not a flag of the optimizer", *cli->next, path);
    }
    cli->next = rest;
}

static void choose_optimizer(const Cli *cli, Request *request) {
    if (cli->tools.installed & SMELT_INSTALLED_OPTIMIZER) {
        free((void *)request->details.passes);
        request->details.passes = request->theirs.passes;
        request->details.pass_count = request->theirs.pass_count;
        return;
    }
    if (request->refused) {
        usage_error(cli,
                    "%s is not supported: no pass of Smelt's has that effect. --pass " SMELT_INSTALLED_PASS
                    "%s runs spirv-opt's",
                    request->refused, request->refused + strlen("--"));
    }
    free((void *)request->theirs.passes);
}

static int run(Cli *cli) {
    Request request = {.details.struct_size = sizeof request.details, .rules.struct_size = sizeof request.rules};
    request.options = (smelt_compile_options){.struct_size = sizeof request.options,
                                              .optimization = SMELT_OPTIMIZE_NONE,
                                              .validate = &request.rules,
                                              .optimize = &request.details};
    while (*cli->next) {
        const char *config;
        if (take_value(cli, "-Oconfig", &config)) take_config(cli, &request, config);
        else if (!take_value(cli, "-o", &request.output) && !take_option(cli, &request) && !take_tool_flag(cli))
            take_only_file(cli, &request.path);
    }
    choose_optimizer(cli, &request);
    request.details.flags |= SMELT_OPTIMIZE_NO_REPAIR; // spirv-opt refuses what is not valid
    if (!request.output) usage_error(cli, "no output file: give -o FILE");
    open_context(cli, &request.details, NULL);
    smelt_input input;
    int status = EXIT_SYSTEM;
    if (read_input(cli, request.path ? request.path : "-", &input)) {
        status = finish(cli, UNINTERRUPTED(smelt_compile(cli->context, &input, 1, &request.options)), request.output);
        free((void *)input.data);
    }
    release_optimize_flags(&request.options, &request.details);
    return status;
}

const Command opt_command = {
    .name = "opt",
    .peer = "spirv-opt",
    .summary = "run the passes named, with the flags of spirv-opt",
    .help = "[options] [validation options] [INPUT] -o OUTPUT\n\n"
            "Runs the passes named, in order, and writes SPIR-V. Each flag of spirv-opt runs a pass with the\n"
            "same effect, or is refused: docs/optimizer.md has the table.\n\n"
            "  -o FILE                    the output\n"
            "  -O, -Os                    optimize for speed, or for size\n"
            "  -Oconfig=FILE              take flags from a file\n" OPTIMIZE_FLAGS_HELP TOOL_FLAGS_HELP,
    .run = run,
};
