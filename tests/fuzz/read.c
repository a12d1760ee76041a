// Any text is assembled or refused. Any module is disassembled up to its fault, judged, and if it is valid reflected.
#include "call.h"
#include "smelt/reflect.h"

// Text with raw ids, assembled with those ids, must disassemble to itself.
static void check_round_trip(const smelt_input *module) {
    smelt_disassemble_options raw = {sizeof raw, SMELT_DISASSEMBLE_RAW_IDS | SMELT_DISASSEMBLE_NO_HEADER};
    smelt_assemble_options keeping = {sizeof keeping, SMELT_ASSEMBLE_PRESERVE_NUMERIC_IDS, NULL};
    explain("smelt dis first --raw-id | smelt as --preserve-numeric-ids | smelt dis --raw-id");
    smelt_result *text = smelt_disassemble(NULL, module, &raw);
    expect(expect_order(text), "a valid module is disassembled", text);
    smelt_input input = output_of(text);
    smelt_result *words = smelt_assemble(NULL, &input, &keeping);
    expect(expect_order(words), "the text of a valid module is assembled", words);
    input = output_of(words);
    smelt_result *again = smelt_disassemble(NULL, &input, &raw);
    expect_same(text, again, "assembly loses nothing");
    smelt_result_destroy(again);
    smelt_result_destroy(words);
    smelt_result_destroy(text);
}

static void check_valid_module(Call *call, const smelt_input *module) {
    explain_call(call, "reflect first");
    smelt_result *result = smelt_reflect(NULL, module, &call->validate);
    expect_order(result);
    expect_json(call, result);
    smelt_result_destroy(result);
    if (one_in(call->dice, 2)) check_round_trip(module);
}

static void draw_control_flow(Call *call, const smelt_input *module) {
    add_flags(call, "-O0 --skip-validation");
    explain("smelt cfg first");
    smelt_result *result = smelt_compile(NULL, module, 1, &call->compile);
    expect_order(result);
    smelt_result_destroy(result);
}

void fuzz_read(Trial *trial) {
    Call call;
    open_call(&call, &trial->dice, SMELT_EMIT_DOT);
    choose_rules(&call, NULL);
    choose_relaxations(&call);
    smelt_input module = trial->files[0];
    smelt_result *assembled = NULL;
    if (smelt_identify(module.data, module.size) != SMELT_FORMAT_SPIRV && !one_in(call.dice, 4)) {
        smelt_assemble_options options = {sizeof options, roll(call.dice, 2), call.validate.target_env};
        explain(options.flags ? "smelt as first --preserve-numeric-ids" : "smelt as first");
        assembled = smelt_assemble(NULL, &module, &options);
        if (expect_order(assembled)) module = output_of(assembled);
    }

    smelt_disassemble_options layout = {sizeof layout, roll(call.dice, SMELT_DISASSEMBLE_UNKNOWN_OPCODES << 1)};
    explain("smelt dis first, with any flags");
    smelt_result *result = smelt_disassemble(NULL, &module, &layout);
    expect_order(result);
    smelt_result_destroy(result);

    explain_call(&call, "val first");
    result = smelt_validate(NULL, &module, &call.validate);
    if (expect_order(result)) check_valid_module(&call, &module);
    if (one_in(call.dice, 4)) draw_control_flow(&call, &module);
    smelt_result_destroy(result);
    smelt_result_destroy(assembled);
    close_call(&call);
}
