// Inputs that go through clang or glslang: their flags, and where to find them.
#include <stdlib.h>

#include "programs.h"

// LLVM has built its SPIR-V target by default since version 20. Distributions name each version apart, and their
// plain `clang` is often older.
enum { OLDEST_CLANG = 20, NEWEST_CLANG = 40, CLANG_NAMES = NEWEST_CLANG - OLDEST_CLANG + 1 };

typedef struct Source {
    const char *extension;
    smelt_language language;
} Source;

static const Source sources[] = {
    {".cl", SMELT_LANGUAGE_OPENCL_C}, {".ll", SMELT_LANGUAGE_LLVM_IR}, {".bc", SMELT_LANGUAGE_LLVM_IR}};

static const Source *source_named(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(sources); i++) {
        if (strcmp(extension, sources[i].extension) == 0) return &sources[i];
    }
    return NULL;
}

bool is_for_clang(const char *path) { return source_named(path) != NULL; }

static void add_for_both(const Cli *cli, SourceFlags *flags, const char *argument) {
    APPEND(cli, flags->clang.arguments, flags->clang.argument_count, argument);
    APPEND(cli, flags->glsl.arguments, flags->glsl.argument_count, argument);
}

static bool take_preprocessor_flag(Cli *cli, SourceFlags *flags) {
    const char *argument = *cli->next;
    if (cli->options_ended || argument[0] != '-' || !argument[1] || !strchr("IDU", argument[1])) return false;
    add_for_both(cli, flags, *cli->next++);
    if (argument[2]) return true;
    if (!*cli->next) usage_error(cli, "%s needs a value", argument);
    add_for_both(cli, flags, *cli->next++);
    return true;
}

bool take_source_flag(Cli *cli, SourceFlags *flags) {
    const char *argument = *cli->next;
    if ((begins_with(argument, "-cl-") && take_flag(cli, argument)) || take_value(cli, "--clang-arg", &argument)) {
        APPEND(cli, flags->clang.arguments, flags->clang.argument_count, argument);
    } else if (take_value(cli, "--glslang-arg", &argument)) {
        APPEND(cli, flags->glsl.arguments, flags->glsl.argument_count, argument);
    } else if (take_flag(cli, "-m32") || take_flag(cli, "-m64")) {
        flags->clang.pointer_bits = parse_number(cli, argument, argument + strlen("-m"));
    } else {
        return take_preprocessor_flag(cli, flags) || take_value(cli, "--clang", &flags->clang_name) ||
               take_command(cli, "--glslang", &cli->tools.glslang);
    }
    return true;
}

static const char *find_clang(Cli *cli, const char *name) {
    if (name) return base_name(name) == name ? find_program(cli, NAMES(name)) : name;
    char numbered[CLANG_NAMES][sizeof "clang-NN"];
    const char *names[CLANG_NAMES + 2] = {[CLANG_NAMES] = "clang"};
    for (int i = 0; i < CLANG_NAMES; i++) {
        snprintf(numbered[i], sizeof numbered[i], "clang-%d", NEWEST_CLANG - i);
        names[i] = numbered[i];
    }
    return find_program(cli, names);
}

void settle_source_flags(Cli *cli, SourceFlags *flags, Inputs inputs) {
    bool needs_clang = false, needs_glslang = false;
    for (size_t i = 0; i < inputs.count; i++) {
        needs_clang |= is_for_clang(inputs.list[i].name);
        needs_glslang |= smelt_glsl_stage(inputs.list[i].name) != NULL;
    }
    flags->clang.struct_size = sizeof flags->clang;
    flags->glsl.struct_size = sizeof flags->glsl;
    if (!cli->no_environment) flags->clang.environment = whole_environment();
    if (needs_clang) flags->clang.program = find_clang(cli, flags->clang_name);
    if (needs_glslang) locate_command(cli, &cli->tools.glslang, NAMES("glslang", "glslangValidator"));
}

void release_source_flags(SourceFlags *flags) {
    free((void *)flags->clang.arguments);
    free((void *)flags->glsl.arguments);
}

static int take_module(const Cli *cli, smelt_result *result, smelt_input *input, Names *dependencies) {
    int status = report(cli, result);
    if (status == EXIT_DONE) {
        input->size = smelt_result_size(result);
        input->data = memcpy(checked(cli, malloc(input->size)), smelt_result_data(result), input->size);
    }
    for (size_t i = 0; dependencies && smelt_result_dependency(result, i); i++)
        add_name(cli, dependencies, smelt_result_dependency(result, i));
    smelt_result_destroy(result);
    return status;
}

static int run_clang(const Cli *cli, const SourceFlags *flags, smelt_input *input, Names *dependencies) {
    smelt_clang_options options = flags->clang;
    options.language = source_named(input->name)->language;
    options.flags = dependencies ? SMELT_CLANG_DEPENDENCIES : 0;
    if (options.program)
        return take_module(cli, UNINTERRUPTED(smelt_run_clang(cli->context, input, &options)), input, dependencies);
    return complain(cli, EXIT_SYSTEM,
                    "'%s' needs %s, and %s: install clang 20 or later (Debian's clang-22), or give --clang PATH",
                    input->name, flags->clang_name ? flags->clang_name : "clang", why_not_found(cli));
}

int read_module(const Cli *cli, const SourceFlags *flags, smelt_input *input, Names *dependencies) {
    const char *path = input->name;
    smelt_input named = {.struct_size = sizeof named, .name = path};
    *input = named;
    if (dependencies && !is_standard_stream(path)) add_name(cli, dependencies, path);
    if (is_for_clang(path)) return run_clang(cli, flags, input, dependencies);
    if (!read_input(cli, path, input)) return EXIT_SYSTEM;

    // A file such as x.frag may hold SPIR-V, too.
    if (!smelt_glsl_stage(path) || smelt_identify(input->data, input->size) != SMELT_FORMAT_TEXT) return EXIT_DONE;
    free((void *)input->data);
    *input = named;
    smelt_glsl_options options = flags->glsl;
    options.flags = dependencies ? SMELT_GLSL_DEPENDENCIES : 0;
    return take_module(cli, UNINTERRUPTED(smelt_run_glslang(cli->context, input, &options)), input, dependencies);
}
