#pragma once

#include <span>
#include <vector>

#include "ir/function.h"

namespace gasmc::analysis {

using NodeId = Id<struct NodeTag>;

/// A stretch of straight-line code.
struct FlowNode {
  enum class Kind : uint8_t { Stop, Jump, Branch, Switch };
  struct Edge {
    NodeId to;
    std::vector<ir::Value> selectors;
  };

  ir::Value begin;
  ir::Value end;      ///< Of a Branch or Switch, the instruction that decides.
  uint32_t size = 0;  ///< Instructions that do something.
  Kind kind = Kind::Stop;
  std::span<Edge> edges;  ///< A Branch's true edge comes first, and a Switch's default last.
  bool isHeader = false;
  NodeId loop;  ///< The header of the innermost loop around it, not counting its own.

  bool isReachable = false;
  uint32_t forwardEdgesIn = 0;
  NodeId dominator;
};

struct FlowGraph : IdTable<NodeId, FlowNode> {
  std::vector<FlowNode::Edge> edges;
};

/// The control-flow graph of a body whose regions pass no values. Nodes are in program order, so
/// only the edges that continue a loop point backwards. Jumps to empty nodes go straight to where
/// those lead.
FlowGraph buildFlowGraph(const ir::Body& body);

}  // namespace gasmc::analysis
