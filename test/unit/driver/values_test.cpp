#include <gtest/gtest.h>

#include "gasmc/compile.h"

namespace gasmc::testing {
namespace {

using enum ValueType;

TEST(ParseValue, ReadsIntegersOfEitherSign) {
  EXPECT_EQ(parseValue("+7", I32), 7U);
  EXPECT_EQ(parseValue("010", I32), 10U);
  EXPECT_EQ(parseValue("4294967295", I32), UINT32_MAX);
  EXPECT_EQ(parseValue("-2147483648", I32), 0x8000'0000U);
  EXPECT_EQ(parseValue("-0X10", I32), 0xffff'fff0U);
  EXPECT_EQ(parseValue("0xffffffffffffffff", I64), UINT64_MAX);
  EXPECT_EQ(parseValue("-9223372036854775808", I64), uint64_t{1} << 63);
}

TEST(ParseValue, ReadsFloats) {
  EXPECT_EQ(parseValue("1.5", F32), 0x3fc0'0000U);
  EXPECT_EQ(parseValue("-0", F32), 0x8000'0000U);
  EXPECT_EQ(parseValue("1e-45", F32), 1U);
  EXPECT_EQ(parseValue("-inf", F32), 0xff80'0000U);
  EXPECT_EQ(parseValue("nan", F32), 0x7fc0'0000U);
  EXPECT_EQ(parseValue("0.1", F64), 0x3fb9'9999'9999'999aU);
}

TEST(ParseValue, RefusesWhatDoesNotFit) {
  EXPECT_FALSE(parseValue("4294967296", I32));
  EXPECT_FALSE(parseValue("-2147483649", I32));
  EXPECT_FALSE(parseValue("18446744073709551616", I64));
  EXPECT_FALSE(parseValue("-9223372036854775809", I64));
  EXPECT_FALSE(parseValue("1e39", F32));
  EXPECT_FALSE(parseValue("1.5", I32));
  EXPECT_FALSE(parseValue("0", V128));
}

TEST(ParseValue, RefusesWhatIsNoNumber) {
  for (const ValueType type : {I32, I64, F32, F64}) {
    for (const char* text : {"", "-", "+", "0x", "+-1", "--1", "0x-1", " 1", "1 ", "1x"})
      EXPECT_FALSE(parseValue(text, type)) << '"' << text << '"';
  }
}

}  // namespace
}  // namespace gasmc::testing
