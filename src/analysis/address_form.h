#pragma once

#include <map>
#include <optional>
#include <vector>

#include "analysis/loops.h"
#include "ir/module.h"

namespace gasmc::analysis {

/// A value inside a loop, as a sum (modulo 2^32) of terms whose extent is known before the loop.
struct AddressForm {
  /// scale * factor * quantity.
  struct Term {
    enum class Kind : uint8_t {
      Fixed,      ///< The quantity is `value`, or 1 if there is none.
      UpToValue,  ///< It varies from 0 to `value`.
      UpToLimit,  ///< It varies from 0 to `limit`.
      Iteration,  ///< It counts the iterations of a loop that `test` ends.
    };

    Kind kind = Kind::Fixed;
    uint32_t scale = 1;
    ir::Value factor;  ///< May be none.
    ir::Value value;
    uint32_t limit = 0;
    const LoopTest* test = nullptr;
    bool excludesLast = false;  ///< The quantity stays one short of its bound.
  };

  std::vector<Term> terms;
};

class AddressForms {
 public:
  AddressForms(const ir::Module& module, const ir::Body& body)
      : module_(module), body_(body), jumps_(body) {}

  /// The form of `value`, as used at `use` inside `loop`.
  std::optional<AddressForm> find(ir::Value value, ir::Value use, ir::Value loop);

  /// Adds the values from before `loop` that must be multiples of `alignment` for `value` to have
  /// known low bits. False if no such values would do.
  bool findAlignmentRoots(ir::Value value, ir::Value loop, uint32_t alignment,
                          std::vector<ir::Value>& roots);

 private:
  using Term = AddressForm::Term;

  /// Each adds `weight` times the value, where `weight` gives only a scale and a factor.
  bool expand(ir::Value v, Term weight);
  bool expandOperation(ir::Value v, Term weight);
  bool expandInduction(ir::Value param, Term weight);
  bool add(Term term);
  ir::Value ownerOf(ir::Value receiver) const;
  const LoopShape& shapeOf(ir::Value loop);

  const ir::Module& module_;
  const ir::Body& body_;
  Jumps jumps_;
  std::map<ir::Value, LoopShape> shapes_;

  ir::Value loop_;
  ir::Value use_;
  AddressForm form_;
  int steps_ = 0;
};

}  // namespace gasmc::analysis
