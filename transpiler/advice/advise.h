// The entry to this layer, which turns what the compiler knows into the report's functions and suggestions.
#pragma once

#include "advice/trials.h"
#include "syntax/parser.h"

namespace pyxc::advice {

// Takes a report that has its lines. `parsing` must read the source as the compiler did.
void advise(report::Report& report, const Compiled& compiled, const syntax::ParseOptions& parsing,
            const TrialCompiler& compile);

// Reports an error for each line where a loop of the named function usually works on Python objects, be it in a C
// function that the loop calls. False if the module has no such function.
bool forbid_objects_in_loops(const std::string& name, const checked::Module& checked, const Observations& observations,
                             Diagnostics& diagnostics);

}  // namespace pyxc::advice
