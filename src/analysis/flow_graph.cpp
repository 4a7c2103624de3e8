#include "analysis/flow_graph.h"

#include <algorithm>
#include <map>

namespace gasmc::analysis {
namespace {

using namespace ir;
using Graph = FlowGraph;
using Kind = FlowNode::Kind;

/// Until all nodes exist, an edge holds the position at which its target begins.
FlowNode::Edge edgeTo(Value position, Values selectors = {}) {
  return {NodeId{static_cast<uint32_t>(position.index)}, {selectors.begin(), selectors.end()}};
}

/// Returns false if the instruction does not end the node.
bool finishNode(const Body& body, Value v, FlowNode& node, std::vector<FlowNode::Edge>& edges) {
  const Inst& inst = body[v];
  node.end = v;
  switch (inst.op) {
    case Op::Loop:
    case Op::Exit:
    case Op::Continue:
      node.kind = Kind::Jump;
      edges.push_back(edgeTo(inst.op == Op::Loop ? v + 1 : body.receiver(inst)));
      return true;
    case Op::If:
      node.kind = Kind::Branch;
      edges.push_back(edgeTo(v + 1));
      edges.push_back(edgeTo(inst.target() + 1));
      return true;
    case Op::Switch:
      node.kind = Kind::Switch;
      for (Value marker = inst.target(); marker != inst.end(); marker = body[marker].target()) {
        edges.push_back(edgeTo(marker + 1, body.operands(marker)));
      }
      return true;
    default:
      node.end = v + 1;
      node.size += inst.op == Op::Nop || inst.op == Op::Block ? 0 : 1;
      return has(inst.op, kTerminates);
  }
}

Graph splitIntoNodes(const Body& body) {
  Graph graph;
  // Each marker and jump makes one edge at most, so the edges never move.
  const size_t marks = std::ranges::count_if(
      body.insts, [](const Inst& inst) { return has(inst.op, kOpens | kEndsArm | kTerminates); });
  graph.edges.reserve(marks);
  graph.reserve(marks);
  std::vector<NodeId> nodeAt(body.size());
  std::vector<NodeId> loops{NodeId{}};
  bool isOpen = false;
  NodeId current;
  for (Value v = Body::begin(); v < body.end(); ++v) {
    const Inst& inst = body[v];
    if (inst.op == Op::End && body.is(inst.target(), Op::Loop)) loops.pop_back();
    if (has(inst.op, kEndsArm)) continue;
    if (!isOpen) {
      const bool isHeader = v > Body::begin() && body.is(v - 1, Op::Loop);
      nodeAt[v.index] = current =
          graph.add({.begin = v, .isHeader = isHeader, .loop = loops.back()});
      if (isHeader) loops.push_back(current);
    }
    const size_t firstEdge = graph.edges.size();
    isOpen = !finishNode(body, v, graph[current], graph.edges);
    if (!isOpen) graph[current].edges = std::span(graph.edges).subspan(firstEdge);
  }
  for (FlowNode::Edge& edge : graph.edges) edge.to = nodeAt[edge.to.index];
  return graph;
}

void mergeEqualEdges(FlowNode& node) {
  if (node.kind == Kind::Switch) {
    const NodeId fallback = node.edges.back().to;
    std::map<NodeId, std::vector<Value>> selectorsByTarget;
    for (const FlowNode::Edge& edge : node.edges) {
      if (edge.to != fallback)
        std::ranges::copy(edge.selectors, std::back_inserter(selectorsByTarget[edge.to]));
    }
    size_t count = 0;
    for (auto& [to, selectors] : selectorsByTarget)
      node.edges[count++] = {to, std::move(selectors)};
    node.edges[count++] = {fallback};
    node.edges = node.edges.first(count);
  }
  if (node.kind == Kind::Branch && node.edges[0].to == node.edges[1].to)
    node.edges = node.edges.first(1);
  if (node.edges.size() == 1) node.kind = Kind::Jump;
}

void skipEmptyNodes(Graph& graph) {
  for (NodeId id{graph.size()}; id.index-- > 0;) {
    for (FlowNode::Edge& edge : graph[id].edges) {
      const FlowNode& next = graph[edge.to];
      if (next.kind == Kind::Jump && next.size == 0 && !next.isHeader) edge.to = next.edges[0].to;
    }
    mergeEqualEdges(graph[id]);
  }
}

/// A tree with skew-binary jump pointers, which find a common ancestor in logarithmic time.
class DominatorTree {
 public:
  explicit DominatorTree(size_t size) : links_(size) {}

  void attach(NodeId node, NodeId parent) {
    const Link& above = links_[parent];
    const Link& jumped = links_[above.jump];
    const bool isEven = above.depth - jumped.depth == jumped.depth - links_[jumped.jump].depth;
    links_[node] = {parent, isEven ? jumped.jump : parent, above.depth + 1};
  }

  NodeId commonAncestor(NodeId a, NodeId b) const {
    if (links_[a].depth < links_[b].depth) std::swap(a, b);
    while (links_[a].depth > links_[b].depth)
      a = links_[links_[a].jump].depth >= links_[b].depth ? links_[a].jump : links_[a].parent;
    while (a != b) {
      const bool jumpsMeet = links_[a].jump == links_[b].jump;
      a = jumpsMeet ? links_[a].parent : links_[a].jump;
      b = jumpsMeet ? links_[b].parent : links_[b].jump;
    }
    return a;
  }

 private:
  struct Link {
    NodeId parent{0};
    NodeId jump{0};
    uint32_t depth = 0;
  };
  IdTable<NodeId, Link> links_;
};

void findDominators(Graph& graph) {
  DominatorTree tree(graph.size());
  graph[NodeId{0}].isReachable = true;
  for (NodeId id{0}; id.index < graph.size(); ++id.index) {
    if (!graph[id].isReachable) continue;
    if (graph[id].dominator) tree.attach(id, graph[id].dominator);
    for (const FlowNode::Edge& edge : graph[id].edges) {
      if (edge.to <= id) continue;
      FlowNode& next = graph[edge.to];
      next.dominator = next.isReachable ? tree.commonAncestor(next.dominator, id) : id;
      next.isReachable = true;
      ++next.forwardEdgesIn;
    }
  }
}

}  // namespace

Graph buildFlowGraph(const Body& body) {
  Graph graph = splitIntoNodes(body);
  skipEmptyNodes(graph);
  findDominators(graph);
  return graph;
}

}  // namespace gasmc::analysis
