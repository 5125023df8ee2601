// Makes one instance of a function for each list of type arguments and bound functions.
#pragma once

#include "mono/module.h"

#include "llvm/ADT/StringMap.h"

namespace glen::mono {

class Instantiator {
public:
  Instantiator(Module& module, Diagnostics& diagnostics)
      : module_(module), program_(module.program), types_(module.types), diagnostics_(diagnostics) {
  }

  void run();

private:
  struct Environment;

  /// A bound as it is met. Witnesses with one `identity` call the same function, so any of their
  /// adapters serves, and instances that differ only in those are one instance.
  struct Witness {
    uint32_t identity = 0;
    ir::FunctionId adapter;
    const Environment* environment = nullptr;
  };

  /// The arguments of some generics.
  struct Environment {
    ir::Substitution substitution() const { return {generics->parameters, types}; }

    uint32_t identity = 0;
    const ir::Generics* generics = nullptr;
    SmallVector<ir::TypeId, 2> types;
    SmallVector<Witness, 1> witnesses;
  };

  struct Target {
    ir::FunctionId function;
    const Environment* environment = nullptr;
  };

  /// How an instance came to be needed.
  struct Request {
    Target target;
    ir::FunctionId caller;
    Location location;
    /// The number of callers above it.
    unsigned depth = 0;
  };

  using Key = SmallVector<uint32_t, 8>;

  // instantiate.cpp
  uint32_t identityOf(ArrayRef<uint32_t> key);
  const Environment* intern(Environment environment);
  Witness witnessOf(ir::FunctionId id, const Environment& environment);
  Target targetOf(const ir::Callee& callee, const Environment& environment);
  Target skipAdapters(Target target);
  ir::Signature concrete(ir::Signature signature, const Environment& environment);
  ir::FunctionId require(Target target, Location location);
  void noteBuiltin(ir::FunctionId id, const Environment& environment, Location location);
  bool checkGrowth(const Request& request);
  void requireGlobal(ir::GlobalId id);
  void noteConstruction(ir::TypeId type, const ir::Callee& constructor,
                        const Environment& environment, Location location);
  Target declaredTargetOf(const Witness& witness);
  bool callTheSame(const Witness& one, const Witness& other);
  void checkSameWitnesses(ir::TypeId type, const Environment& environment, Location location);
  void notePlainInstance(ir::TypeId type, Location location);
  void checkPlainInstances();
  bool addOverrides();
  void addOverride(ir::FunctionId id, ir::TypeId type, ir::TypeId interface);

  // instantiate_body.cpp
  void instantiateBody(ir::FunctionId id);
  void settleTypeTests(ir::Body& body, const Environment& environment);
  void instantiate(ir::Instruction& instruction, const ir::Body& generic, ir::Body& body,
                   const Environment& environment, std::vector<ir::Instruction>& out);
  void instantiateCall(ir::Instruction call, const ir::Body& generic, const ir::Body& body,
                       const Environment& environment, std::vector<ir::Instruction>& out);
  void count(ir::Op op, ir::LocalId value, const ir::Instruction& at, const ir::Body& body,
             std::vector<ir::Instruction>& out);
  Location blameUser(Location location) const;
  void checkType(ir::TypeId type, Location location);

  // isolates.cpp
  void spellOutIsolateOp(const ir::Instruction& instruction, ir::Body& body,
                         std::vector<ir::Instruction>& out);

  Module& module_;
  ir::Program& program_;
  ir::Types& types_;
  Diagnostics& diagnostics_;
  Arena arena_;

  DenseMap<ArrayRef<uint32_t>, uint32_t> identities_;
  DenseMap<const ir::Generics*, uint32_t> genericsNumbers_;
  DenseMap<uint32_t, std::unique_ptr<Environment>> environments_;
  const Environment* empty_ = nullptr;
  DenseMap<std::pair<ir::FunctionId, const Environment*>, ir::FunctionId> instances_;
  DenseMap<std::pair<ir::FunctionId, const Environment*>, Witness> witnesses_;
  DenseMap<std::pair<ir::FunctionId, const Environment*>, Target> pastAdapters_;
  IdVector<ir::FunctionId, Request> requests_;
  /// Taken from the back, so that an endless chain meets its limit before it can branch.
  std::vector<ir::FunctionId> pending_;
  ir::FunctionId current_;
  bool hasFailed_ = false;
  DenseMap<ir::FunctionId, unsigned> instanceCounts_;
  size_t genericInstanceCount_ = 0;

  std::vector<ir::FunctionId> virtuals_;
  /// What meets the bounds of each struct that is made.
  DenseMap<ir::TypeId, const Environment*> structEnvironments_;
  /// The plain structs with bounds that are converted to an interface, each with where.
  llvm::MapVector<ir::TypeId, Location> plainInstances_;
  DenseSet<ir::GlobalId> globals_;
  /// For each `Open` of the current body, by its result: the local that refers to the isolate's
  /// state.
  DenseMap<ir::LocalId, ir::LocalId> openStates_;
  /// The current block so far. It is kept for its room.
  std::vector<ir::Instruction> newBlock_;

  DenseSet<std::pair<ir::FunctionId, ir::TypeId>> overridden_;
};

} // namespace glen::mono
