#include "call.h"
#include "reflection_json.h"

#include <jansson.h>
#include <stdlib.h>

// One time in `rarity`, one of the flags between the bars.
typedef struct Choice {
    uint32_t rarity;
    const char *flags;
} Choice;

static const Choice relaxations[] = {
    {8, "--relax-logical-pointer|--relax-struct-store|--before-hlsl-legalization"},
    {4, "--relax-block-layout|--uniform-buffer-standard-layout|--scalar-block-layout|--skip-block-layout"},
    {4, "--workgroup-scalar-block-layout|--allow-localsizeid|--allow-offset-texture-operand|"
        "--allow-vulkan-32-bit-bitwise"},
    {8, "--buffer-descriptor-layout=16:16 --image-descriptor-layout=32:8 --sampler-descriptor-layout=8:4"},
    {32, "--max-id-bound=40|--max-struct-depth=1|--max-control-flow-nesting-depth=1|--max-access-chain-indexes=1"},
};

static const Choice optimizations[] = {
    {2, "-O0|-Os"},
    {4, "--fast-math"},
    {4, "--preserve-bindings|--preserve-interface|--preserve-spec-constants"},
    {4, "--strip-debug|--strip-nonsemantic|--strip-debug --strip-nonsemantic"},
    {6, "--trim-capabilities"},
    {4, "--skip-validation"},
};

static const Choice demands[] = {
    {8, "--entry=main"},
    {8, "--spec=0=0|--spec=0=3|--spec=1=1|--spec=1=true|--spec=0=-1|--spec=2=0.5"},
    {12, "--legalize-hlsl"},
    {16, "--no-repair"},
};

static const Choice metal[] = {
    {2, "--msl-version=2.0|--msl-version=2.1|--msl-version=2.2|--msl-version=2.3|--msl-version=2.4|"
        "--msl-version=3.1|--msl-version=3.2|--msl-version=3.2"},
    {5, "--msl-platform=ios"},
    {3, "--robust"},
    {3, "--argument-buffers|--argument-buffers|--bind-preset=sdl3|--bind-preset=sokol"},
    {4, "--framebuffer-fetch"},
    {5, "--no-function-constants"},
    {8, "--strip-names"},
    {6, "--emit-point-size|--drop-point-size"},
    {6, "--sample-mask=5|--clamp-depth|--sample-mask=0 --clamp-depth"},
    {6, "--flip-y|--fix-clip-space|--flip-y --fix-clip-space"},
    {6, "--multiview"},
    {4, "--global-offset"},
    {2, "--fp64=demote"},
};

static const Choice linking[] = {
    {3, "--create-library"},
    {2, "--allow-partial-linkage"},
    {1, "--use-highest-version|--use-highest-version|"},
    {2, "--allow-pointer-mismatch"},
};

void open_call(Call *call, uint64_t *dice, smelt_emit emit) {
    *call = (Call){.cli.command = "smelt",
                   .dice = dice,
                   .compile = {.struct_size = sizeof call->compile,
                               .emit = emit,
                               .validate = &call->validate,
                               .optimize = &call->optimize,
                               .msl = &call->metal,
                               .link = &call->link.options},
                   .validate.struct_size = sizeof call->validate,
                   .optimize.struct_size = sizeof call->optimize,
                   .metal.struct_size = sizeof call->metal,
                   .link.options.struct_size = sizeof call->link.options};
}

void close_call(Call *call) {
    release_optimize_flags(&call->compile, &call->optimize);
    release_msl_flags(&call->metal);
    release_link_flags(&call->link);
    release_owned(&call->cli);
}

void add_flags(Call *call, const char *flags) {
    size_t length = strlen(call->line);
    snprintf(call->line + length, sizeof call->line - length, " %s", flags);
    snprintf(call->words + length + 1, sizeof call->words - length - 1, "%s", flags);
    Cli *cli = &call->cli;
    for (char *rest, *word = strtok_r(call->words + length + 1, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        char *arguments[] = {word, NULL};
        cli->next = arguments;
        bool is_taken = take_level(cli, &call->compile) || take_optimize_flag(cli, &call->compile, &call->optimize) ||
                        take_validate_flag(cli, &call->validate) || take_msl_flag(cli, &call->metal) ||
                        take_link_flag(cli, &call->link);
        cli->next = NULL;
        expect(is_taken, "the program has each flag that the dice choose", NULL);
    }
}

static void choose(Call *call, const Choice *choices, size_t count) {
    for (const Choice *choice = choices; choice < choices + count; choice++) {
        if (!one_in(call->dice, choice->rarity)) continue;
        const char *flags = choice->flags;
        uint32_t bars = 0;
        for (const char *at = flags; *at; at++) bars += *at == '|';
        for (uint32_t skipped = roll(call->dice, bars + 1); skipped; flags++) skipped -= *flags == '|';
        char chosen[256];
        snprintf(chosen, sizeof chosen, "%.*s", (int)strcspn(flags, "|"), flags);
        add_flags(call, chosen);
    }
}

void choose_relaxations(Call *call) { choose(call, relaxations, COUNT_OF(relaxations)); }
void choose_demands(Call *call) { choose(call, demands, COUNT_OF(demands)); }
void choose_metal(Call *call) { choose(call, metal, COUNT_OF(metal)); }
void choose_linking(Call *call) { choose(call, linking, COUNT_OF(linking)); }

void choose_rules(Call *call, const smelt_input *module) {
    static const char *const environments[] = {"vulkan1.4", "vulkan1.4", "vulkan1.4", "vulkan1.3", "vulkan1.2",
                                               "vulkan1.1", "vulkan1.0", "opencl2.2", "opencl1.2", "opengl4.5"};
    if (one_in(call->dice, module ? 2 : 4)) return;
    smelt_validate_options rules = call->validate;
    rules.target_env = environments[roll(call->dice, COUNT_OF(environments))];
    smelt_result *verdict = module ? smelt_validate(NULL, module, &rules) : NULL;
    char flag[64];
    snprintf(flag, sizeof flag, "--target-env=%s", rules.target_env);
    if (!module || smelt_result_status(verdict) == SMELT_OK) add_flags(call, flag);
    smelt_result_destroy(verdict);
}

void choose_optimization(Call *call) {
    choose(call, optimizations, COUNT_OF(optimizations));
    size_t pass_count = 1;
    while (smelt_pass_name(pass_count)) pass_count++;
    for (uint32_t count = one_in(call->dice, 4) ? 1 + roll(call->dice, 4) : 0; count; count--) {
        char flag[64];
        snprintf(flag, sizeof flag, "--pass=%s", smelt_pass_name(roll(call->dice, pass_count)));
        add_flags(call, flag);
    }
}

void explain_call(const Call *call, const char *command) {
    char step[2 * MOST_LINE_BYTES];
    snprintf(step, sizeof step, "smelt %s%s", command, call->line);
    explain(step);
}

smelt_result *compile_call(const Call *call, const smelt_context *context, const smelt_input *inputs, size_t count) {
    char command[128];
    snprintf(command, sizeof command, "compile %s %s %s --emit %s -o -", inputs[0].name,
             count > 1 ? inputs[1].name : "", count > 2 ? inputs[2].name : "",
             call->compile.emit == SMELT_EMIT_MSL ? "msl" : "spvasm");
    explain_call(call, command);
    return smelt_compile(context, inputs, count, &call->compile);
}

void expect_json(const Call *call, const smelt_result *result) {
    if (!smelt_result_reflection(result)) return;
    char *text = reflection_json(&call->cli, smelt_result_reflection(result));
    json_t *value = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    expect(value, "the reflection is JSON", result);
    json_decref(value);
    free(text);
}
