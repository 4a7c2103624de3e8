// Runs a compilation on any device, as its manifest prescribes.
#include <fmt/format.h>

#include <algorithm>

#include "gasmc/run.h"
#include "runtime/deadline.h"
#include "runtime/device.h"
#include "runtime/grid.h"
#include "runtime/layout.h"

namespace gasmc {

using namespace runtime;

namespace {

/// Enough stacks to keep a large GPU busy. More would only take memory from the module.
constexpr uint64_t kScratchBudgetBytes = uint64_t{1} << 29;
constexpr size_t kDispatchesPerBatch = 1024;

Status checkRunnable(const Compilation& compilation) {
  const Manifest& manifest = compilation.manifest;
  if (!compilation.ok || manifest.steps.empty()) {
    return Diagnostic{
        .code = "no-entry",
        .message = compilation.ok ? "the module has no entry to run" : "the compilation failed",
        .advice = "export a function as \"main\", or name an export with --entry"};
  }
  const auto isVector = [](const Slot& slot) { return slot.type == ValueType::V128; };
  if (std::ranges::any_of(manifest.arguments, isVector) ||
      std::ranges::any_of(manifest.results, isVector)) {
    return Diagnostic{.code = "bad-arguments",
                      .message = "an entry that takes or returns a v128 cannot be called",
                      .advice = "pass vectors through memory"};
  }
  return {};
}

}  // namespace

struct Instance::State {
  std::shared_ptr<Device> device;
  Manifest manifest;
  DataSegment initialData;
  std::unique_ptr<Executable> executable;
  BufferSet buffers;

  std::unique_ptr<Buffer>& buffer(BindingRole role) { return buffers[static_cast<size_t>(role)]; }
  Buffer& memory() { return *buffer(BindingRole::Memory); }

  Status checkDevice() const {
    if (!device->isStuck) return {};
    return Diagnostic{.code = "device-lost",
                      .message = "the device is still busy with a call that timed out",
                      .advice = "end the process to stop it"};
  }

  Status checkAccess(uint64_t address, uint64_t bytes) {
    const uint64_t size = memory().bytes();
    if (address <= size && bytes <= size - address) return checkDevice();
    return Diagnostic{.code = "outside-memory",
                      .message = fmt::format("{} bytes at address {} lie outside the {} of memory",
                                             bytes, address, size),
                      .advice = "ask for more memory"};
  }

  Status allocate(BindingRole role, uint64_t bytes) {
    const uint64_t limit = std::min(device->info().maxBufferBytes, kMaxMemoryBytes);
    if (bytes > limit) {
      return Diagnostic{
          .code = "buffer-too-large",
          .message = fmt::format("{} needs {} bytes, but a buffer on {} holds at most {}",
                                 role == BindingRole::Scratch ? "a workgroup's stack" : "memory",
                                 bytes, device->info().name, limit),
          .advice = "use less memory, or another device"};
    }
    buffer(role).reset();
    auto created = device->createBuffer(roundUp(std::max(bytes, kWordBytes), kWordBytes));
    if (!created) return created.error();
    buffer(role) = std::move(*created);
    return {};
  }

  /// Expects memory to be all zeros.
  Status initialize() {
    if (Status status = memory().write(initialData.address, initialData.bytes); !status) {
      return status;
    }
    Buffer* globals = buffer(BindingRole::Globals).get();
    return globals ? globals->write(0, initialGlobals(manifest, globals->bytes())) : Status{};
  }

  Outcome<std::vector<uint8_t>> readWhole(BindingRole role) {
    if (!buffer(role)) return std::vector<uint8_t>{};
    std::vector<uint8_t> bytes(buffer(role)->bytes());
    if (Status status = buffer(role)->read(0, bytes); !status) return status.error();
    return bytes;
  }

  /// Cuts the grid so that each dispatch's stacks fit in Scratch, and makes room for them.
  Outcome<BoxCover> prepareBoxes(const Grid& grid) {
    const Binding* scratch = findBinding(manifest, BindingRole::Scratch);
    if (!scratch) return BoxCover(grid.workgroups, UINT64_MAX);

    const uint64_t workgroupBytes =
        std::max(scratch->bytes * volume(manifest.dispatchInfo.workgroupSize), kWordBytes);
    const uint64_t budget = std::min(device->info().maxBufferBytes, kScratchBudgetBytes);
    const BoxCover boxes(grid.workgroups, std::max<uint64_t>(budget / workgroupBytes, 1));
    const uint64_t bytes = volume(boxes.at(0).workgroups) * workgroupBytes;
    if (!buffer(BindingRole::Scratch) || buffer(BindingRole::Scratch)->bytes() < bytes) {
      if (Status status = allocate(BindingRole::Scratch, bytes); !status) return status.error();
    }
    return boxes;
  }

  Outcome<double> dispatchAll(const Grid& grid, const CallOptions& options) {
    const Outcome<BoxCover> boxes = prepareBoxes(grid);
    if (!boxes) return boxes.error();

    const uint32_t repetitions = std::max(options.repetitions, 1U);
    const uint64_t count = boxes->count() * manifest.steps.size() * repetitions;
    double seconds = 0;
    std::vector<Dispatch> batch;
    for (uint64_t index = 0; index < count; ++index) {
      const Box box = boxes->at(index % boxes->count());
      batch.push_back({index / boxes->count() % manifest.steps.size(), box.workgroups,
                       packArguments(manifest, grid.items, box.first, options.arguments)});
      if (batch.size() < kDispatchesPerBatch && index + 1 < count) continue;
      const Outcome<double> taken = executable->run(buffers, batch);
      if (!taken) return taken.error();
      seconds += *taken;
      batch.clear();
    }
    return seconds / repetitions;
  }

  Outcome<CallResult> call(const Grid& grid, const CallOptions& options) {
    for (const BindingRole role : {BindingRole::Traps, BindingRole::Results}) {
      if (!buffer(role)) continue;
      if (Status status = buffer(role)->clear(); !status) return status.error();
    }
    const Outcome<double> seconds = volume(grid.items) == 0 ? 0.0 : dispatchAll(grid, options);
    if (!seconds) return seconds.error();
    const auto traps = readWhole(BindingRole::Traps);
    if (!traps) return traps.error();
    const auto results = readWhole(BindingRole::Results);
    if (!results) return results.error();

    CallResult result{.seconds = *seconds};
    if (!traps->empty()) result.trap = lowestTrap(manifest, grid.items, *traps);
    if (!results->empty()) result.results = unpackResults(manifest, *results);
    return result;
  }
};

Instance::Instance(std::shared_ptr<State> state) : state_(std::move(state)) {}
Instance::Instance(Instance&&) noexcept = default;
Instance& Instance::operator=(Instance&&) noexcept = default;
Instance::~Instance() = default;

Outcome<Instance> Instance::create(std::shared_ptr<Device> device, const Compilation& compilation,
                                   uint64_t memoryBytes) {
  if (Status status = checkRunnable(compilation); !status) return status.error();
  const Manifest& manifest = compilation.manifest;
  auto state = std::make_shared<State>(State{std::move(device), manifest, initialMemory(manifest)});
  if (Status status = state->checkDevice(); !status) return status.error();

  // Memory exists even where the code never touches it, so that the host can still read it.
  const Binding* memory = findBinding(manifest, BindingRole::Memory);
  memoryBytes = std::max({memoryBytes, manifest.memory.size, memory ? memory->bytes : 0,
                          uint64_t{state->initialData.address} + state->initialData.bytes.size()});
  if (Status status = state->allocate(BindingRole::Memory, memoryBytes); !status) {
    return status.error();
  }
  for (const BindingRole role : {BindingRole::Results, BindingRole::Globals, BindingRole::Traps}) {
    const Binding* binding = findBinding(manifest, role);
    if (!binding) continue;
    if (Status status = state->allocate(role, binding->bytes); !status) return status.error();
  }
  if (Status status = state->initialize(); !status) return status.error();

  auto executable = state->device->load(compilation);
  if (!executable) return executable.error();
  state->executable = std::move(*executable);
  return Instance(std::move(state));
}

uint64_t Instance::memoryBytes() const { return state_->memory().bytes(); }

Status Instance::write(uint64_t address, std::span<const uint8_t> bytes) {
  if (Status status = state_->checkAccess(address, bytes.size()); !status) return status;
  while (!bytes.empty()) {
    const uint64_t skipped = address % kWordBytes;
    const bool isPartOfWord = skipped != 0 || bytes.size() < kWordBytes;
    const uint64_t count = isPartOfWord ? std::min<uint64_t>(kWordBytes - skipped, bytes.size())
                                        : bytes.size() / kWordBytes * kWordBytes;
    std::span<const uint8_t> words = bytes.first(count);
    std::array<uint8_t, kWordBytes> merged{};
    if (isPartOfWord) {
      if (Status status = state_->memory().read(address - skipped, merged); !status) return status;
      std::ranges::copy(words, merged.data() + skipped);
      words = merged;
    }
    if (Status status = state_->memory().write(address - skipped, words); !status) return status;
    address += count;
    bytes = bytes.subspan(count);
  }
  return {};
}

Outcome<std::vector<uint8_t>> Instance::read(uint64_t address, uint64_t bytes) {
  if (Status status = state_->checkAccess(address, bytes); !status) return status.error();
  const uint64_t skipped = address % kWordBytes;
  std::vector<uint8_t> words(roundUp(skipped + bytes, kWordBytes));
  if (Status status = state_->memory().read(address - skipped, words); !status) {
    return status.error();
  }
  words.erase(words.begin(), words.begin() + static_cast<ptrdiff_t>(skipped));
  words.resize(bytes);
  return words;
}

Status Instance::reset() {
  if (Status status = state_->checkDevice(); !status) return status;
  if (Status status = state_->memory().clear(); !status) return status;
  return state_->initialize();
}

Outcome<CallResult> Instance::call(const CallOptions& options) {
  if (Status status = state_->checkDevice(); !status) return status.error();
  const Manifest& manifest = state_->manifest;
  if (options.arguments.size() != manifest.arguments.size()) {
    return Diagnostic{.code = "bad-arguments",
                      .message = fmt::format("the entry takes {} arguments, but was given {}",
                                             manifest.arguments.size(), options.arguments.size()),
                      .advice = "give one value for each parameter"};
  }
  const Outcome<Grid> grid = gridOfCall(manifest, options);
  if (!grid) return grid.error();

  Outcome<CallResult> result =
      withDeadline(options.timeoutSeconds, "the call",
                   [state = state_, grid = *grid, options] { return state->call(grid, options); });
  if (!result && result.error().code == kTimeoutCode) state_->device->isStuck = true;
  return result;
}

}  // namespace gasmc
