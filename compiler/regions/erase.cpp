#include "regions/regions.h"

namespace glen::regions {
namespace {

using ir::TypeId;

class Eraser {
public:
  explicit Eraser(ir::Program& program) : program_(program), types_(program.types) {}

  void run(const RegionTable& table) {
    types_.erasedIsolate = program_.isolates.isolated;
    for (ir::Nominal& nominal : types_.nominals)
      for (ir::Variant& variant : nominal.variants)
        for (ir::Field& field : variant.fields) erase(field.type);
    for (ir::Generics& generics : program_.generics) {
      generics.regions.clear();
      for (ir::Bound& bound : generics.bounds) erase(bound.signature);
    }
    for (auto& [type, impls] : program_.impls)
      for (ir::Impl& impl : impls)
        std::tie(impl.type, impl.interface) = std::pair(erased(impl.type), erased(impl.interface));
    for (ir::FunctionId id : program_.functions.ids()) {
      ir::Function& function = program_.functions[id];
      function.wasPure = function.signature.isPure;
      erase(function.signature);
      if (function.forwardsTo) function.forwardsTo = erased(function.forwardsTo);
      if (function.body) erase(*function.body, table[id]);
    }
  }

private:
  TypeId erased(TypeId id) {
    if (!id || types_[id].arguments.empty()) return id;
    if (TypeId known = erased_.grow(id)) return known;
    const ir::Type& type = types_[id];
    auto arguments =
        llvm::map_to_vector(type.arguments, [&](TypeId inner) { return erased(inner); });
    TypeId result = type.kind == ir::TypeKind::Isolate
                        ? types_.isolate(arguments.front())
                        : types_.make(type.kind, arguments, type.payload);
    return erased_.grow(id) = result;
  }

  const ir::Callee* erased(const ir::Callee* callee) {
    auto arguments =
        llvm::map_to_vector(callee->typeArguments, [&](TypeId type) { return erased(type); });
    if (callee->regions.empty() && callee->typeArguments == ArrayRef(arguments)) return callee;
    return program_.arena.make(ir::Callee{callee->function,
                                          callee->bound,
                                          program_.arena.copy(ArrayRef(arguments)),
                                          callee->witnesses,
                                          {}});
  }

  void erase(ir::AnnotatedType& type) { type = {erased(type.id), {}}; }

  void erase(ir::Signature& signature) {
    for (ir::Parameter& parameter : signature.parameters) erase(parameter.type);
    erase(signature.result);
    signature.isPure = false;
  }

  void erase(ir::Body& body, const FunctionRegions& regions) {
    for (ir::Local& local : body.locals) {
      local.type = erased(local.type);
      local.regions = nullptr;
    }
    for (auto [local, depth] : regions.frozen) body.locals[local].frozenAtDepth = depth;
    for (ir::Block& block : body.blocks)
      for (ir::Instruction& instruction : block.instructions) erase(instruction);
  }

  void erase(ir::Instruction& instruction) {
    using Kind = ir::Detail::Kind;
    ir::Detail& detail = instruction.detail;
    switch (detail.kind()) {
      case Kind::Type: detail = erased(detail.type()); return;
      case Kind::Callee: detail = erased(&detail.callee()); return;
      case Kind::Construction:
        if (auto [variant, constructor] = detail.construction(); constructor)
          detail = ir::Construction{variant, erased(constructor)};
        return;
      case Kind::IsolateProof:
      case Kind::Permission:
      case Kind::None:
      case Kind::Constant:
      case Kind::Global:
      case Kind::Operation: return;
    }
  }

  ir::Program& program_;
  ir::Types& types_;
  IdVector<TypeId, TypeId> erased_;
};

} // namespace

void erase(ir::Program& program, const RegionTable& table) { Eraser(program).run(table); }

} // namespace glen::regions
