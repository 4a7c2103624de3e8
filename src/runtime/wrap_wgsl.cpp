#include <utility>

#include "gasmc/run.h"

namespace gasmc {

Compilation wrapWgsl(std::string code, std::array<uint32_t, 3> workgroupSize,
                     const std::string& entryPoint) {
  return {.ok = true,
          .code = std::move(code),
          .manifest = {.abi = Abi::Single,
                       .isKernel = true,
                       .entryPoint = entryPoint,
                       .steps = {{entryPoint}},
                       .dispatchInfo = {.workItems = workgroupSize, .workgroupSize = workgroupSize},
                       .bindings = {{.role = BindingRole::Memory, .name = "memory"}}}};
}

}  // namespace gasmc
