// smelt libclc
#include "files.h"
#include "smelt/link.h"

static int run(Cli *cli) {
    smelt_link_options options = {.struct_size = sizeof options};
    bool wants_notice = false;
    while (*cli->next) {
        if (take_flag(cli, "--notice")) {
            wants_notice = true;
        } else if (!take_value(cli, "--libclc", &options.libclc_path)) {
            const char *file = take_file(cli);
            if (file) usage_error(cli, "to look at '%s', give it to --libclc", file);
        }
    }
    if (wants_notice) return write_output(cli, "-", smelt_libclc_notice(), strlen(smelt_libclc_notice()));
    int status = EXIT_REFUSED;
    for (uint32_t bits = 32; bits <= 64; bits *= 2) {
        smelt_result *result = smelt_find_libclc(NULL, &options, bits);
        bool is_found = report(cli, result) == EXIT_DONE;
        printf("%u-bit pointers: %s\n", bits, is_found ? smelt_result_text(result) : "none");
        if (is_found) status = EXIT_DONE;
        smelt_result_destroy(result);
    }
    return status;
}

const Command libclc_command = {
    .name = "libclc",
    .summary = "say whether OpenCL's maths library can be found",
    .help = "[options]\n\n"
            "Says where libclc is, for each size of pointer. Exits with 1 if there is none.\n\n"
            "  --libclc PATH   look at this file or folder, and not at the embedded library\n"
            "  --notice        print the licences of the embedded library\n",
    .run = run,
};
