#include "runtime/layout.h"

#include <algorithm>
#include <cstring>

#include "runtime/device.h"

namespace gasmc::runtime {
namespace {

constexpr uint64_t kUniformAlignment = 16;

size_t bytesOf(ValueType type) { return type == ValueType::I32 || type == ValueType::F32 ? 4 : 8; }

}  // namespace

const Binding* findBinding(const Manifest& manifest, BindingRole role) {
  const auto found = std::ranges::find(manifest.bindings, role, &Binding::role);
  return found == manifest.bindings.end() ? nullptr : &*found;
}

DataSegment initialMemory(const Manifest& manifest) {
  uint64_t begin = UINT32_MAX;
  uint64_t end = 0;
  for (const DataSegment& segment : manifest.memory.data) {
    begin = std::min(begin, segment.address / kWordBytes * kWordBytes);
    end = std::max(end, roundUp(segment.address + segment.bytes.size(), kWordBytes));
  }
  if (begin >= end) return {};
  DataSegment image{static_cast<uint32_t>(begin), std::vector<uint8_t>(end - begin)};
  for (const DataSegment& segment : manifest.memory.data) {
    std::ranges::copy(segment.bytes, image.bytes.data() + (segment.address - begin));
  }
  return image;
}

std::vector<uint8_t> initialGlobals(const Manifest& manifest, uint64_t bufferBytes) {
  std::vector<uint8_t> buffer(bufferBytes);
  for (const GlobalSlot& global : manifest.globals) {
    std::ranges::copy(global.initialBytes, buffer.data() + global.slot.offset);
  }
  return buffer;
}

std::vector<uint8_t> packArguments(const Manifest& manifest, const Extent& items,
                                   const Extent& firstWorkgroup, std::span<const uint64_t> values) {
  const Binding* binding = findBinding(manifest, BindingRole::Arguments);
  if (!binding) return {};
  std::vector<uint8_t> buffer(
      roundUp(std::max<uint64_t>(binding->bytes, kLaunchHeaderBytes), kUniformAlignment));
  std::memcpy(&buffer[kLaunchItemsOffset], items.data(), sizeof items);
  std::memcpy(&buffer[kLaunchFirstWorkgroupOffset], firstWorkgroup.data(), sizeof firstWorkgroup);
  for (size_t index = 0; index < manifest.arguments.size(); ++index) {
    const Slot& slot = manifest.arguments[index];
    std::memcpy(&buffer[slot.offset], &values[index], bytesOf(slot.type));
  }
  return buffer;
}

std::vector<uint64_t> unpackResults(const Manifest& manifest, std::span<const uint8_t> buffer) {
  std::vector<uint64_t> results;
  for (const Slot& slot : manifest.results) {
    std::memcpy(&results.emplace_back(), &buffer[slot.offset], bytesOf(slot.type));
  }
  return results;
}

std::optional<Trap> lowestTrap(const Manifest& manifest, const Extent& items,
                               std::span<const uint8_t> buffer) {
  std::optional<Trap> trap;
  uint32_t highestWord = 0;  // Words hold ~invocation, so the highest is the lowest invocation.
  for (size_t site = 0; site < manifest.trapSites.size(); ++site) {
    uint32_t word = 0;
    std::memcpy(&word, &buffer[site * kWordBytes], sizeof word);
    if (word <= highestWord) continue;
    highestWord = word;
    trap = Trap{manifest.trapSites[site], pointAt(~word, items)};
  }
  return trap;
}

}  // namespace gasmc::runtime
