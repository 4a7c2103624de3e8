#pragma once

#include <span>
#include <string>
#include <vector>

#include "gasmc/manifest.h"
#include "ir/builder.h"

namespace gasmc::driver {

/// A buffer of named values, which generated code sees as a struct of 32-bit words.
class WordRecord {
 public:
  /// Values are aligned to their size, or to `alignment` if that is more.
  Slot add(const std::string& name, ir::Type type, uint32_t alignment = 4);
  /// Declares the buffer, unless it is empty. Nothing can be added afterwards.
  void declare(ir::Module& module, const std::string& name, BindingRole role);

  ir::Value readWord(ir::Builder& b, uint32_t offset) const;
  ir::Value read(ir::Builder& b, const Slot& slot) const;
  void write(ir::Builder& b, const Slot& slot, ir::Value value) const;

 private:
  std::vector<ir::Member> words_;
  ir::GlobalId global_;
};

}  // namespace gasmc::driver
