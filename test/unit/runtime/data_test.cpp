#include "gasmc/data.h"

#include <bit>

#include "support.h"

namespace gasmc::testing {
namespace {

std::vector<uint8_t> npyFile(std::string_view from = "", std::string_view to = "") {
  const std::vector<uint8_t> header = npyHeader({ElementType::F32, {2, 3}});
  std::string text(header.begin(), header.end());
  text.replace(text.find(from), from.size(), to).append(24, '\0');
  return {text.begin(), text.end()};
}

TEST(Data, FormatsNumbers) {
  EXPECT_EQ(formatElement(ElementType::I8, 0x80), "-128");
  EXPECT_EQ(formatElement(ElementType::U16, 0xffff), "65535");
  EXPECT_EQ(formatElement(ElementType::I32, 0xffffffff), "-1");
  EXPECT_EQ(formatElement(ElementType::U64, UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(formatElement(ElementType::F32, std::bit_cast<uint32_t>(0.1F)), "0.1");
  EXPECT_EQ(formatElement(ElementType::F64, std::bit_cast<uint64_t>(0.1 + 0.2)),
            "0.30000000000000004");
}

TEST(Data, ReadsItsOwnNpy) { EXPECT_EQ(must(npyDataOffset(npyFile())), 128U); }

TEST(Data, RefusesNpyWhoseBytesWouldMislead) {
  EXPECT_EQ(codeOf(npyDataOffset(npyFile("<f4", ">f4"))), "bad-npy");
  EXPECT_EQ(codeOf(npyDataOffset(npyFile("<f4", "<U1"))), "bad-npy");
  EXPECT_EQ(codeOf(npyDataOffset(npyFile("False", "True "))), "bad-npy");
  const std::vector<uint8_t> whole = npyFile();
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_EQ(codeOf(npyDataOffset(std::span(whole).first(size))), "bad-npy") << size;
  }
}

TEST(Data, ClampsFloatPixels) {
  EXPECT_EQ(must(encodePng({ElementType::F32, {2, 2, 1}},
                           bytesOf<float>({-1, 0.5F, 7, std::bit_cast<float>(0x7fc00000)}))),
            must(encodePng({ElementType::U8, {2, 2, 1}}, bytesOf<uint8_t>({0, 128, 255, 0}))));
  EXPECT_EQ(codeOf(encodePng({ElementType::U8, {2, 2, 4}}, {})), "bad-image");
}

TEST(Data, WritesAnyNameAsJson) {
  const std::string json =
      toJson({.entryExport = "a\"\n\xff", .memory = {.data = {{8, {'a', 'b', 'c', 0xff}}}}});
  EXPECT_NE(json.find("\"a\\\"\\n\xEF\xBF\xBD\""), std::string::npos);
  EXPECT_NE(json.find("\"YWJj/w==\""), std::string::npos);
}

}  // namespace
}  // namespace gasmc::testing
