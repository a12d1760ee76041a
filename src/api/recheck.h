// Looking again at a module that has changed since it was loaded: its words, its assembly and its validity.
#pragma once

#include "base/text.h"
#include "binary/stream.h"
#include "ir/ir.h"

Stream stored_stream(Arena *arena, const Module *module);

// Between these two, invalid input fails the job with `status`, and has `excuse` as a note before its errors.
// The first returns the note's index, for the second.
uint32_t assume_failure(Job *job, smelt_status status, const char *excuse);
void withdraw_failure(Job *job, uint32_t note);

void write_assembly(Text *text, const Module *module);

// Validates the module as it would be stored. If it is invalid, `excuse` goes before the reasons, and the job
// fails with `status`.
void validate_again(const Module *module, const smelt_validate_options *rules, smelt_status status, const char *excuse);
