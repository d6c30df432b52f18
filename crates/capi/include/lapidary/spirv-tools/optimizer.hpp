// spvtools::Optimizer over liblapidary_capi, for C++17. docs/cpp-optimizer.md is its manual.
//
// All of it is inline and in the namespace spvtools::lapidary, so it shares no symbol with
// SPIRV-Tools. It throws no exception of its own.

#ifndef LAPIDARY_SPIRV_TOOLS_OPTIMIZER_HPP
#define LAPIDARY_SPIRV_TOOLS_OPTIMIZER_HPP

#include "../spvtools/optimizer.hpp"
#include "../spvtools/passes.hpp"

#endif
