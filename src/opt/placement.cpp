#include "opt/placement.h"

#include <algorithm>

namespace gasmc::opt {
namespace {

using analysis::FlowNode;
using analysis::NodeId;

/// Code after a loop runs once for all lanes, and inside it once for each lane that leaves. But a
/// second way out needs a flag, which costs more than a few instructions do.
constexpr uint32_t kMostInsideLoop = 12;

/// The outermost loop that the edges from a node's dominator to the node leave, if any.
NodeId loopLeft(const IdTable<NodeId, FlowNode>& graph, const FlowNode& node) {
  const FlowNode& dominator = graph[node.dominator];
  NodeId left;
  for (NodeId loop = dominator.isHeader ? node.dominator : dominator.loop; loop != node.loop;
       loop = graph[loop].loop)
    left = loop;
  return left;
}

}  // namespace

IdTable<NodeId, Placement> placeNodes(const IdTable<NodeId, FlowNode>& graph) {
  IdTable<NodeId, Placement> placements(graph.size());
  for (NodeId id{graph.size()}; id.index-- > 0;) {
    const FlowNode& node = graph[id];
    Placement& placement = placements[id];
    std::ranges::reverse(placement.followers);
    std::ranges::reverse(placement.loopFollowers);
    placement.weight += node.size + 1 + (node.isHeader ? kMostInsideLoop : 0);
    if (!node.dominator) continue;
    if (node.kind == FlowNode::Kind::Stop && node.size == 1 && !node.isHeader) {
      placement.kind = Placement::Kind::Copied;
      continue;
    }

    NodeId owner = node.dominator;
    const NodeId loop = loopLeft(graph, node);
    const bool isSmall = node.forwardEdgesIn == 1 && placement.weight <= kMostInsideLoop;
    if (loop && (!isSmall || placements[loop].loopFollowers.empty())) {
      owner = loop;
      placement.kind = Placement::Kind::Follows;
      placements[loop].loopFollowers.push_back(id);
    } else if (node.forwardEdgesIn > 1) {
      placement.kind = Placement::Kind::Follows;
      placements[owner].followers.push_back(id);
    }
    const bool nests = placement.kind == Placement::Kind::AtEdge && graph[owner].edges.size() > 1;
    placements[owner].weight += placement.weight;
    placements[owner].height =
        std::max(placements[owner].height, placement.height + (nests ? 1 : 0));
  }
  return placements;
}

}  // namespace gasmc::opt
