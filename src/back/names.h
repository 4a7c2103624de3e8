#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace gasmc::back {

/// Hands out identifiers that are safe in a target and differ from all others in scope.
class NameScope {
 public:
  using IsReserved = bool (*)(std::string_view);

  NameScope(IsReserved isReserved, bool isTerse) : isReserved_(isReserved), isTerse_(isTerse) {}
  /// A scope inside this one, which must hand out no more names.
  NameScope inner() const;

  /// Like `wish`, even in terse code: hosts refer to it.
  std::string publicName(std::string_view wish);
  std::string name(std::string_view wish);
  std::string temporary();
  /// The same in two parts, for code that is not terse.
  static constexpr char kTemporaryPrefix = 'v';
  uint32_t temporaryNumber() { return counter_++; }

 private:
  bool isTaken(const std::string& name) const;
  std::string terseName();

  IsReserved isReserved_;
  bool isTerse_;
  const NameScope* outer_ = nullptr;
  std::unordered_map<std::string, uint32_t> lastSuffix_;
  uint32_t counter_ = 0;
};

}  // namespace gasmc::back
