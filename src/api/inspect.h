// Watching the optimizer: what each pass does to the module, and how long it takes.
#pragma once

#include "api/call.h"
#include "opt/optimize.h"
#include "smelt/optimize.h"

bool asks_to_inspect(const smelt_optimize_options *options);

// Does what the options ask for, into the result's report; NULL if they ask for nothing.
const Observer *inspection_begin(smelt_result *result, const Module *module, const smelt_optimize_options *options,
                                 const smelt_validate_options *rules);
void inspection_end(const Observer *observer);
