#pragma once

#include <wabt/feature.h>

namespace gasmc::wat {

/// Everything that libwabt knows, so that the compiler is the one to say what it lacks. The two
/// exceptions are early drafts, under which libwabt refuses valid uses of ref.func.
inline wabt::Features wabtFeatures() {
  wabt::Features features;
  features.EnableAll();
  features.disable_gc();
  features.disable_function_references();
  return features;
}

}  // namespace gasmc::wat
