#include "api/inspect.h"

#include "api/recheck.h"
#include "base/clock.h"
#include "ir/report.h"

typedef struct Tally {
    const char *pass;
    uint32_t runs, changes;
    int64_t nanoseconds; // not counting the passes that it runs
} Tally;

typedef struct Census {
    uint32_t functions, blocks, instructions, globals;
} Census;

typedef struct Inspection {
    Observer observer;
    const Module *module;
    Arena *arena;
    smelt_optimize_options options;
    smelt_validate_options rules;
    Text *report;
    Census before;
    VEC(Tally) tallies;
    Words running; // in tallies
    int64_t since;
} Inspection;

static Census take_census(const Module *module) {
    Census census = {0};
    FOR_EACH_INST(inst, module, module->sections[SectionGlobals]) census.globals++;
    FOR_EACH_FUNCTION(function, module) {
        census.functions++;
        FOR_EACH_BLOCK(block, function) {
            census.blocks++;
            FOR_EACH_INST(inst, module, block->insts) census.instructions++;
        }
    }
    return census;
}

static void charge_time(Inspection *inspection) {
    if (inspection->running.count)
        inspection->tallies.data[VEC_LAST(&inspection->running)].nanoseconds += clock_nanoseconds() - inspection->since;
}

static void before_pass(void *user, const char *pass) {
    Inspection *inspection = user;
    charge_time(inspection);
    uint32_t index = 0;
    while (index < inspection->tallies.count && inspection->tallies.data[index].pass != pass) index++;
    if (index == inspection->tallies.count) VEC_PUSH(inspection->arena, &inspection->tallies, (Tally){.pass = pass});
    VEC_PUSH(inspection->arena, &inspection->running, index);
    inspection->since = clock_nanoseconds();
}

static void show_change(Inspection *inspection, const char *pass, const Function *function) {
    const Module *module = inspection->module;
    const char *wanted = inspection->options.print_after,
               *place = function ? ir_describe_id(module, function->id) : "the module";
    if (wanted && (strcmp(wanted, pass) == 0 || strcmp(wanted, "all") == 0)) {
        text_format(inspection->report, "; After %s on %s\n", pass, place);
        write_assembly(inspection->report, module);
    }
    if (inspection->options.flags & SMELT_OPTIMIZE_VALIDATE_AFTER_ALL) {
        validate_again(
            module, &inspection->rules, SMELT_INTERNAL_ERROR,
            arena_format(module->arena, "fault in Smelt: what follows is wrong after %s on %s", pass, place));
    }
}

static void after_pass(void *user, const char *pass, const Function *function, bool changed) {
    Inspection *inspection = user;
    charge_time(inspection);
    Tally *tally = &inspection->tallies.data[VEC_POP(&inspection->running)];
    tally->runs++;
    tally->changes += changed;
    if (changed) show_change(inspection, pass, function);
    inspection->since = clock_nanoseconds();
}

bool asks_to_inspect(const smelt_optimize_options *options) {
    uint32_t asked = SMELT_OPTIMIZE_VALIDATE_AFTER_ALL | SMELT_OPTIMIZE_TIME_REPORT | SMELT_OPTIMIZE_STATS;
    return options->flags & asked || options->print_after;
}

const Observer *inspection_begin(smelt_result *result, const Module *module, const smelt_optimize_options *options,
                                 const smelt_validate_options *rules) {
    if (!asks_to_inspect(options)) return NULL;
    Inspection *inspection = NEW(module->arena, Inspection);
    result->report = (Text){.arena = module->job->kept};
    *inspection = (Inspection){.observer = {before_pass, after_pass, inspection},
                               .module = module,
                               .arena = module->arena,
                               .options = *options,
                               .rules = *rules,
                               .report = &result->report,
                               .before = take_census(module)};
    return &inspection->observer;
}

static void write_times(const Inspection *inspection) {
    text_format(inspection->report, "%-18s %8s %8s %12s\n", "pass", "runs", "changes", "microseconds");
    for (uint32_t i = 0; i < inspection->tallies.count; i++) {
        const Tally *tally = &inspection->tallies.data[i];
        text_format(inspection->report, "%-18s %8u %8u %12lld\n", tally->pass, tally->runs, tally->changes,
                    (long long)tally->nanoseconds / 1000);
    }
}

static void write_statistics(const Inspection *inspection) {
    Census before = inspection->before, after = take_census(inspection->module);
    Text *report = inspection->report;
    text_format(report, "%-18s %8s %8s\n", "", "before", "after");
    text_format(report, "%-18s %8u %8u\n", "functions", before.functions, after.functions);
    text_format(report, "%-18s %8u %8u\n", "blocks", before.blocks, after.blocks);
    text_format(report, "%-18s %8u %8u\n", "instructions", before.instructions, after.instructions);
    text_format(report, "%-18s %8u %8u\n", "globals", before.globals, after.globals);
}

void inspection_end(const Observer *observer) {
    const Inspection *inspection = observer ? observer->user : NULL;
    if (inspection && inspection->options.flags & SMELT_OPTIMIZE_TIME_REPORT) write_times(inspection);
    if (inspection && inspection->options.flags & SMELT_OPTIMIZE_STATS) write_statistics(inspection);
}
