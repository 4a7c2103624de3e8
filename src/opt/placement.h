#pragma once

// Where each node of a flow graph goes in structured code, after Ramsey, "Beyond Relooper" (2022):
// a node with one edge in stands at that edge, and a node with several follows its dominator.

#include "analysis/flow_graph.h"

namespace gasmc::opt {

struct Placement {
  enum class Kind : uint8_t {
    AtEdge,
    Follows,  ///< After a region that the jumps to it exit.
    Copied,   ///< A bare return or trap, which stands at every edge.
  };

  Kind kind = Kind::AtEdge;
  std::vector<analysis::NodeId> followers;      ///< After the node's own branch, in order.
  std::vector<analysis::NodeId> loopFollowers;  ///< After the loop that the node heads.
  uint32_t weight = 0;                          ///< Instructions, with all that is placed under it.
  uint32_t height = 0;                          ///< Roughly how deep those would nest.
};

IdTable<analysis::NodeId, Placement> placeNodes(
    const IdTable<analysis::NodeId, analysis::FlowNode>& graph);

}  // namespace gasmc::opt
