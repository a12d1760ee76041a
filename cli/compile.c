// smelt compile
#include <stdlib.h>

#include "compile.h"

typedef struct Format {
    const char *name, *extension;
    smelt_emit emit;
} Format;

static const Format formats[] = {
    {"msl", ".metal", SMELT_EMIT_MSL},
    {"metallib", ".metallib", SMELT_EMIT_METALLIB},
    {"spv", ".spv", SMELT_EMIT_SPIRV},
    {"spvasm", ".spvasm", SMELT_EMIT_ASSEMBLY},
};

// The flags that only decide others.
typedef struct Choices {
    const char *format, *folder, *metal_flag;
    uint32_t thread_count;
} Choices;

// A header's is the one before its own: x.metal.h.
static bool has_extension(const Unit *unit, const char *wanted) {
    const char *name = base_name(unit->output), *end = unit->symbol ? strrchr(name, '.') : name + strlen(name);
    size_t length = strlen(wanted);
    return end && (size_t)(end - name) >= length && strncmp(end - length, wanted, length) == 0;
}

static const Format *choose_format(const Cli *cli, const char *name, const Unit *unit) {
    if (!name && !unit->output) return formats;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (name ? strcmp(name, formats[i].name) == 0 : has_extension(unit, formats[i].extension)) return &formats[i];
    }
    if (name) usage_error(cli, "--emit is spv, spvasm, msl or metallib, not '%s'", name);
    usage_error(cli, "cannot tell what to write to '%s': end it in %s, or give --emit", unit->output,
                unit->symbol ? ".spv.h, .spvasm.h, .metal.h or .metallib.h" : ".spv, .spvasm, .metal or .metallib");
}

static bool take_thread_count(Cli *cli, uint32_t *count) {
    const char *flag = *cli->next;
    if (!take_number(cli, "-j", count)) {
        if (!begins_with(flag, "-j") || !take_flag(cli, flag)) return false;
        *count = parse_number(cli, "-j", flag + strlen("-j"));
    }
    if (!*count) usage_error(cli, "-j needs a number above 0");
    return true;
}

static void take_argument(Cli *cli, Request *request, Unit *unit, Choices *choices) {
    const char *flag = *cli->next;
    bool is_check = take_flag(cli, "--check");
    if (is_check || take_msl_flag(cli, &request->metal)) {
        request->only_checks |= is_check;
        choices->metal_flag = flag;
        return;
    }
    if (take_value(cli, "-o", &unit->output) || take_value(cli, "--out-dir", &choices->folder) ||
        take_value(cli, "--emit", &choices->format) || take_value(cli, "--reflect", &unit->reflection) ||
        take_value(cli, "--embed", &unit->symbol) || take_value(cli, "--depfile", &unit->depfile) ||
        take_thread_count(cli, &choices->thread_count) ||
        take_command(cli, "--metal-compiler", &cli->tools.metal_compiler) ||
        take_command(cli, "--metal-linker", &cli->tools.metal_linker) ||
        take_optimize_flag(cli, &request->options, &request->details) || take_level(cli, &request->options) ||
        take_validate_flag(cli, &request->rules) || take_link_flag(cli, &request->linking) ||
        take_source_flag(cli, &request->sources) || take_tool_flag(cli)) {
        return;
    }
    take_input(cli, &unit->inputs);
}

// The output alone may replace an input, as when a module is optimized in place.
static void check_files_differ(const Cli *cli, const Unit *unit, const char *output) {
    const struct {
        const char *flag, *path;
    } files[] = {{"-o", output}, {"--reflect", unit->reflection}, {"--depfile", unit->depfile}};
    for (size_t i = 1; i < COUNT_OF(files); i++) {
        for (size_t k = 0; k < i; k++) {
            if (is_one_file(cli, files[k].path, files[i].path))
                usage_error(cli, "%s and %s both name '%s'", files[k].flag, files[i].flag, files[i].path);
        }
        for (size_t k = 0; k < unit->inputs.count; k++) {
            if (is_one_file(cli, files[i].path, unit->inputs.list[k].name))
                usage_error(cli, "%s would replace '%s'", files[i].flag, unit->inputs.list[k].name);
        }
    }
}

// By embedding nothing, so that a bad one is refused before any work.
static void check_symbol(const Cli *cli, const char *symbol) {
    smelt_input nothing = {.struct_size = sizeof nothing};
    smelt_embed_options options = {.struct_size = sizeof options, .symbol = symbol};
    smelt_result *trial = smelt_embed(NULL, &nothing, &options);
    int status = report(cli, trial);
    smelt_result_destroy(trial);
    if (status != EXIT_DONE) exit(status);
}

static void check_usage(const Cli *cli, const Request *request, const Unit *unit, const Choices *choices) {
    if (!unit->inputs.count) usage_error(cli, "no input file");
    if (unit->output && choices->folder) usage_error(cli, "give -o or --out-dir, not both");
    if (!unit->output && !choices->folder && !request->only_checks)
        usage_error(cli, "no output file: give -o FILE, or --out-dir DIR");
    if (choices->folder && !*choices->folder) usage_error(cli, "--out-dir needs a folder");
    if (unit->depfile && (request->only_checks || (unit->output && is_standard_stream(unit->output))))
        usage_error(cli, "--depfile needs an output that is a file");
    if (!choices->folder) check_files_differ(cli, unit, request->only_checks ? NULL : unit->output);
    if (unit->symbol) check_symbol(cli, unit->symbol);
}

static void settle_format(Cli *cli, Request *request, const Unit *unit, const Choices *choices) {
    const Format *format = choose_format(cli, choices->format, unit);
    request->options.emit = format->emit;
    request->extension = format->extension;
    bool is_metal = format->emit == SMELT_EMIT_MSL || format->emit == SMELT_EMIT_METALLIB;
    if (choices->metal_flag && !is_metal) usage_error(cli, "%s is only for Metal output", choices->metal_flag);

    // Metal is bound to no version of Vulkan, and keeps none of the lines that its refusals will cite.
    smelt_glsl_options *glsl = &request->sources.glsl;
    const char *lines = "-g";
    glsl->target_env = is_metal && !request->rules.target_env ? "vulkan1.2" : request->rules.target_env;
    if (is_metal) APPEND(cli, glsl->arguments, glsl->argument_count, lines);

    if (format->emit != SMELT_EMIT_METALLIB || request->only_checks) return;
    if (!cli->tools.metal_compiler)
        usage_error(cli, "a metallib needs Apple's compiler: give --metal-compiler \"xcrun -sdk macosx metal\"");
    locate_command(cli, &cli->tools.metal_compiler, NULL);
    locate_command(cli, &cli->tools.metal_linker, NULL);
}

static int run(Cli *cli) {
    Request request = {.rules.struct_size = sizeof request.rules,
                       .details.struct_size = sizeof request.details,
                       .metal.struct_size = sizeof request.metal};
    request.options = (smelt_compile_options){.struct_size = sizeof request.options,
                                              .validate = &request.rules,
                                              .optimize = &request.details,
                                              .msl = &request.metal};
    Unit unit = {0};
    Choices choices = {0};
    while (*cli->next) take_argument(cli, &request, &unit, &choices);
    check_usage(cli, &request, &unit, &choices);
    settle_format(cli, &request, &unit, &choices);
    request.makes_rules = unit.depfile != NULL;
    if (unit.reflection) request.options.flags |= SMELT_COMPILE_REFLECT;
    request.sources.clang.optimization = request.options.optimization;
    settle_source_flags(cli, &request.sources, unit.inputs);
    CacheChoice results = choose_result_cache(cli, &request.linking, choices.folder != NULL);
    settle_link_flags(cli, &request.linking);
    open_context(cli, &request.details, &results);

    if (choices.folder) unit.output = choices.folder;
    int status = choices.folder
                     ? run_batch(cli, &request, &unit, choices.thread_count ? choices.thread_count : processor_count())
                     : translate(cli, &request, &unit);
    release_inputs(&unit.inputs);
    free(unit.rule.data);
    release_source_flags(&request.sources);
    release_link_flags(&request.linking);
    release_optimize_flags(&request.options, &request.details);
    release_msl_flags(&request.metal);
    return status;
}

const Command compile_command = {
    .name = "compile",
    .summary = "validate, optimize, and write SPIR-V or Metal",
    .help =
        "[options] [validation options] INPUT... -o OUTPUT | --out-dir DIR\n\n"
        "Validates SPIR-V modules, binary or text, links and optimizes them, and writes SPIR-V or Metal.\n"
        "OpenCL C and LLVM IR go through clang first, and GLSL through glslang.\n\n"
        "  -o FILE                    the output\n"
        "  --out-dir DIR              compile each input on its own: x.frag.spv gives DIR/x.frag.metal.\n"
        "                             A folder stands for the .spv files in it, at any depth\n"
        "  -j N                       N of them at a time; default: the number of processors\n"
        "  --emit spv|spvasm|msl|metallib\n"
        "                             default: from the extension of -o (.spv, .spvasm, .metal, .metallib), or msl\n"
        "  --embed SYMBOL             write the output as a C header, such as x.metal.h; in a batch, a prefix\n"
        "  --reflect FILE             write the output's reflection, as JSON; in a batch, a folder\n"
        "  --depfile FILE             write the files that each output depends on, for Make or Ninja\n"
        "  --check                    only say whether it can be Metal, and all the reasons why not\n"
        "  -O, -Os, -O0               optimize for speed (the default), for size, or not at all\n" OPTIMIZE_FLAGS_HELP
            LINK_FLAGS_HELP SOURCE_FLAGS_HELP MSL_FLAGS_HELP
        "  --metal-compiler CMD       for a metallib, such as \"xcrun -sdk macosx metal\"; no shell sees it\n"
        "  --metal-linker CMD         such as \"xcrun -sdk macosx metallib\"; default: the compiler\n" TOOL_FLAGS_HELP,
    .run = run,
};
