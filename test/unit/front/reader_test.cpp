#include "front/wasm/reader.h"

#include <gtest/gtest.h>

namespace gasmc::testing {
namespace {

using wasm::Reader;
using Bytes = std::vector<uint8_t>;

/// Empty if the reader refuses the bytes; otherwise it must take them all.
std::optional<int64_t> read(const Bytes& bytes, const auto& readOne) {
  Diagnostics diagnostics;
  Reader reader(bytes, bytes, diagnostics);
  const int64_t value = readOne(reader);
  EXPECT_TRUE(reader.atEnd());
  return reader.ok() ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> u32(const Bytes& bytes) {
  return read(bytes, [](Reader& reader) { return reader.u32(); });
}

std::optional<int64_t> signedLeb(uint32_t bits, const Bytes& bytes) {
  return read(bytes, [bits](Reader& reader) { return reader.signedLeb(bits); });
}

Bytes repeated(size_t count, uint8_t byte, uint8_t last) {
  Bytes bytes(count, byte);
  bytes.push_back(last);
  return bytes;
}

TEST(WasmReader, ReadsUnsignedNumbersWithAnyPadding) {
  EXPECT_EQ(u32({0x7f}), 127);
  EXPECT_EQ(u32({0x80, 0x01}), 128);
  EXPECT_EQ(u32(repeated(4, 0x80, 0x00)), 0);
  EXPECT_EQ(u32(repeated(4, 0xff, 0x0f)), UINT32_MAX);
}

TEST(WasmReader, ExtendsTheSign) {
  EXPECT_EQ(signedLeb(32, {0x3f}), 63);
  EXPECT_EQ(signedLeb(32, {0x40}), -64);
  EXPECT_EQ(signedLeb(32, repeated(4, 0xff, 0x7f)), -1);
  EXPECT_EQ(signedLeb(32, repeated(4, 0xff, 0x07)), INT32_MAX);
  EXPECT_EQ(signedLeb(32, repeated(4, 0x80, 0x78)), INT32_MIN);
  EXPECT_EQ(signedLeb(33, repeated(4, 0xff, 0x0f)), UINT32_MAX);
  EXPECT_EQ(signedLeb(64, repeated(8, 0x80, 0x40)), INT64_MIN / 2);
  EXPECT_EQ(signedLeb(64, repeated(9, 0xff, 0x00)), INT64_MAX);
  EXPECT_EQ(signedLeb(64, repeated(9, 0x80, 0x7f)), INT64_MIN);
}

TEST(WasmReader, RefusesSpareBitsThatAreSet) {
  EXPECT_FALSE(u32(repeated(4, 0x80, 0x10)));
  EXPECT_FALSE(signedLeb(32, repeated(4, 0x80, 0x08)));
  EXPECT_FALSE(signedLeb(32, repeated(4, 0xff, 0x77)));
  EXPECT_FALSE(signedLeb(64, repeated(9, 0x80, 0x01)));
  EXPECT_FALSE(signedLeb(64, repeated(9, 0xff, 0x7e)));
}

TEST(WasmReader, RefusesNumbersThatAreTooLongOrCutShort) {
  EXPECT_FALSE(u32(repeated(5, 0x80, 0x00)));
  EXPECT_FALSE(signedLeb(32, repeated(5, 0xff, 0x7f)));
  EXPECT_FALSE(signedLeb(64, repeated(10, 0x80, 0x00)));
  EXPECT_FALSE(u32({}));
  EXPECT_FALSE(u32({0x80}));
}

TEST(WasmReader, ReportsOnlyTheFirstErrorAtItsOffsetInTheFile) {
  const Bytes file{0, 0, 0x05, 1, 2};
  Diagnostics diagnostics;
  Reader reader(file, std::span(file).subspan(2), diagnostics);
  EXPECT_EQ(reader.count("items"), 0U);
  EXPECT_EQ(reader.byte(), 0);
  const std::vector<Diagnostic> errors = diagnostics.take();
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].code, "malformed-wasm");
  EXPECT_EQ(errors[0].offset, 3U);
}

}  // namespace
}  // namespace gasmc::testing
