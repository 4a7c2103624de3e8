// NumPy's .npy format: a magic string, a version, a length, a Python dict as text, and the array.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "gasmc/data.h"

namespace gasmc {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kLengthOffset = kMagic.size() + 2;
constexpr size_t kDataAlignment = 64;

Diagnostic badFile(const std::string& message,
                   const char* advice = "save the array again with numpy.save") {
  return {.code = "bad-npy", .message = message, .advice = advice};
}

/// The text from a key's value onward; empty if the key is missing.
std::string_view valueOf(std::string_view dict, std::string_view key) {
  const size_t colon = dict.find(':', dict.find(key));
  if (colon == std::string_view::npos) return {};
  return dict.substr(std::min(dict.find_first_not_of(' ', colon + 1), dict.size()));
}

std::vector<uint64_t> numbersIn(std::string_view text) {
  std::vector<uint64_t> numbers;
  const char* end = text.data() + text.size();
  for (const char* cursor = text.data(); cursor < end; ++cursor) {
    uint64_t number = UINT64_MAX;  // What remains if it is out of range.
    const char* next = std::from_chars(cursor, end, number).ptr;
    if (next == cursor) continue;
    numbers.push_back(number);
    cursor = next - 1;
  }
  return numbers;
}

Status checkArray(std::string_view dict, size_t dataBytes) {
  const std::string_view tuple = valueOf(dict, "'shape'");
  std::string_view type = valueOf(dict, "'descr'");  // Such as '<f4'.
  if (!tuple.starts_with('(') || type.size() < 4) return badFile("its header is malformed");
  type = type.substr(0, type.find('\'', 1));
  const std::vector<uint64_t> itemBytes = numbersIn(type);
  if (!type.starts_with('\'') || type.find_first_of("biufc") != 2 || itemBytes.size() != 1) {
    return badFile("its elements are not plain numbers", "convert it with astype or view");
  }
  if (type[1] == '>') return badFile("it is big-endian", "convert it with astype, as in '<f4'");

  ArrayShape shape{.dimensions = numbersIn(tuple.substr(0, tuple.find(')')))};
  if (valueOf(dict, "'fortran_order'").starts_with("True") &&
      std::ranges::count_if(shape.dimensions, [](uint64_t size) { return size > 1; }) > 1) {
    return badFile("it is in Fortran order", "save numpy.ascontiguousarray(array) instead");
  }
  shape.dimensions.push_back(itemBytes.front());
  if (shape.bytes() == dataBytes) return {};
  return badFile(
      fmt::format("its header promises {} bytes, but {} follow", shape.bytes(), dataBytes));
}

}  // namespace

std::vector<uint8_t> npyHeader(const ArrayShape& shape) {
  const size_t bytes = elementBytes(shape.type);
  std::string dict =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  bytes == 1 ? '|' : '<', elementName(shape.type).front(), bytes,
                  fmt::join(shape.dimensions, ", "), shape.dimensions.size() == 1 ? "," : "");
  const size_t used = kLengthOffset + sizeof(uint16_t) + dict.size() + 1;
  dict.append((kDataAlignment - used % kDataAlignment) % kDataAlignment, ' ').push_back('\n');
  const std::string header =
      fmt::format("{}\1{}{}{}{}", kMagic, '\0', static_cast<char>(dict.size()),
                  static_cast<char>(dict.size() >> 8), dict);
  return {header.begin(), header.end()};
}

Outcome<size_t> npyDataOffset(std::span<const uint8_t> file) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (!text.starts_with(kMagic) || text.size() < kLengthOffset + sizeof(uint32_t)) {
    return badFile("it is not a NumPy array", "name a file of raw bytes anything but .npy");
  }
  const size_t lengthBytes = file[kMagic.size()] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
  uint32_t dictBytes = 0;
  std::memcpy(&dictBytes, &file[kLengthOffset], lengthBytes);
  const size_t dataOffset = kLengthOffset + lengthBytes + dictBytes;
  if (dataOffset > file.size()) return badFile("it ends within its header");

  const std::string_view dict = text.substr(kLengthOffset + lengthBytes, dictBytes);
  if (Status status = checkArray(dict, file.size() - dataOffset); !status) return status.error();
  return dataOffset;
}

}  // namespace gasmc
