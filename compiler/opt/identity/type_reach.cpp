#include "opt/identity/type_reach.h"

#include "support/graph.h"

namespace glen::opt {

using ir::TypeId;
using ir::TypeKind;

TypeReach::TypeReach(mono::Module& module) : module_(module), types_(module.types) {
  for (const auto& [interface, implementers] : module.implementers) {
    if (!types_.isObject(interface)) continue;
    for (TypeId type : implementers) {
      relatives_[type].push_back(interface);
      relatives_[interface].push_back(type);
    }
  }
  findHosts();
  for (TypeId type : module.isHeld.ids())
    if (module.isHeld[type]) addNode(type);
  for (const mono::Instance& function : module.functions)
    if (function.kind == ir::FunctionKind::Builtin)
      for (TypeId type : function.typeArguments) addNode(type);
  // Nodes are added as they are found.
  for (size_t index = 0; index < typeOfNode_.size(); ++index) {
    SmallVector<NodeId, 4> contents;
    for (TypeId inner : contentsOf(typeOfNode_[NodeId(index)])) {
      addNode(inner);
      if (NodeId node = nodes_.lookup(inner)) contents.push_back(node);
    }
    contents_.add(std::move(contents));
  }
  for (NodeId node : typeOfNode_.ids()) describeInPlace(node);
  closeOverMemory();
}

/// A view may show any array of its elements, but a struct's field only if a `ref` is taken of it.
/// `str` stands for all shared values.
void TypeReach::findHosts() {
  addHost(ir::ByteType, ir::StrType);
  for (TypeId type : module_.isHeld.ids()) {
    if (!module_.isHeld[type]) continue;
    if (types_.is(type, TypeKind::SharedArray)) addHost(types_[type].element(), ir::StrType);
    if (!types_.is(type, TypeKind::Array)) continue;
    addHost(types_[type].element(), type);
    addHost(types_[type].element(), lengthOf(types_[type].element()));
  }
  for (const mono::Instance& function : module_.functions) {
    if (!function.body) continue;
    const auto& locals = function.body->locals;
    for (const ir::Block& block : function.body->blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (instruction.op != ir::Op::RefOf || instruction.place.isLocal()) continue;
        TypeId host = types_.unborrowed(locals[instruction.place.base].type);
        if (types_.is(host, ir::NominalKind::Object))
          addHost(types_[locals[instruction.result].type].element(), host);
      }
    }
  }
  for (auto [element, owner] : module_.tiedViews) addHost(element, owner);
  // A view of one cast type may show whatever one of any other does.
  ObjectTypes hostsOfCasts;
  for (TypeId type : module_.castTypes) hostsOfCasts |= hosts_[type];
  for (TypeId type : module_.castTypes)
    for (unsigned host : hostsOfCasts) addHost(type, TypeId(host));
}

void TypeReach::addHost(TypeId part, TypeId host) {
  if (!hosts_[part].test_and_set(host.index) || types_.isHandle(part)) return;
  for (TypeId inner : types_.parts(part)) addHost(inner, host);
}

void TypeReach::addNode(TypeId type) {
  if (types_.traits(type).isImmutable || nodes_.contains(type)) return;
  nodes_[type] = typeOfNode_.add(type);
  reaches_.add({});
  isDescribed_.add(false);
}

/// A generic type may lead to ever larger ones, of which only the first few have values.
bool TypeReach::exists(TypeId type) const {
  if (types_.is(type, ir::NominalKind::Object)) return module_.constructed.contains(type);
  return type.index < module_.isHeld.size() && module_.isHeld[type];
}

bool TypeReach::isPointer(TypeId type) const {
  return types_.canBeStale(type) || types_.is(type, TypeKind::Weak) ||
         types_.is(type, TypeKind::Pointer);
}

/// The types that a value has in place, or that lie in what it owns or points to.
SmallVector<TypeId, 8> TypeReach::contentsOf(TypeId type) {
  if (types_.is(type, ir::NominalKind::Interface)) return SmallVector<TypeId, 8>(relativesOf(type));
  if (isPointer(type)) {
    if (!exists(type) && !types_.isObject(types_[type].element())) return {};
    return {types_[type].element()};
  }
  return types_.isObject(type) && !exists(type) ? SmallVector<TypeId, 8>() : types_.parts(type);
}

/// No type contains itself in place, so this ends.
void TypeReach::describeInPlace(NodeId node) {
  TypeId type = typeOfNode_[node];
  if (isDescribed_[node] || types_.isObject(type)) return;
  isDescribed_[node] = true;
  Reach& reach = reaches_[node];
  if (isPointer(type)) {
    reach.pointerCount = 1;
    TypeId target = types_[type].element();
    if (types_.isView(type))
      reach.pointees = hosts_.lookup(target);
    else if (!types_.is(type, TypeKind::Pointer))
      reach.pointees.set(target.index);
    return;
  }
  unsigned copies = types_.is(types_.unborrowed(type), TypeKind::FixedArray) ? 2 : 1;
  for (NodeId part : contents_[node]) {
    describeInPlace(part);
    reach.pointees |= reaches_[part].pointees;
    reach.pointerCount = std::min(reach.pointerCount + (copies * reaches_[part].pointerCount), 2U);
  }
}

void TypeReach::closeOverMemory() {
  Graph<NodeId> owns;
  Graph<NodeId> leadsTo;
  for ([[maybe_unused]] NodeId node : typeOfNode_.ids()) {
    owns.addNode();
    leadsTo.addNode();
  }
  for (NodeId node : typeOfNode_.ids()) {
    TypeId type = typeOfNode_[node];
    for (NodeId inner : contents_[node]) {
      leadsTo.addEdge(node, inner);
      if (!isPointer(type)) owns.addEdge(node, inner);
      if (isPointer(type) || types_.isObject(type))
        reaches_[node].storedPointees |= reaches_[inner].pointees;
    }
    if (types_.isObject(type)) reaches_[node].owned.set(type.index);
    if (types_.is(type, ir::NominalKind::Object))
      for (TypeId interface : relativesOf(type)) reaches_[node].owned.set(interface.index);
  }
  auto close = [&](const Graph<NodeId>& graph, ObjectTypes Reach::* set) {
    graph.forEachComponent([&](ArrayRef<NodeId> members, bool /*isCycle*/) {
      ObjectTypes all;
      for (NodeId node : members) {
        all |= reaches_[node].*set;
        for (NodeId inner : graph.successorsOf(node)) all |= reaches_[inner].*set;
      }
      for (NodeId node : members) reaches_[node].*set = all;
    });
  };
  close(owns, &Reach::owned);
  close(leadsTo, &Reach::storedPointees);
}

} // namespace glen::opt
