// The integers that an enum's variants stand for.
#include "sema/constants/evaluate.h"
#include "sema/declare/type_resolver.h"

namespace glen::sema {
namespace {

class ValueDeclarer {
public:
  ValueDeclarer(Context& context, NominalId id)
      : context_(context), source_(context.typeSources[id]), nominal_(context.types.nominals[id]) {}

  void run() {
    Node written = source_.syntax->valueType;
    type_ = written ? TypeResolver(context_, source_.file, *context_.noGenerics).resolve(written).id
                    : ir::IntType;
    if (type_ == ir::ErrorType) return;
    if (!context_.types[type_].isInteger()) {
      fail(written.location(), "an enum's values are of an integer type");
      return;
    }
    nominal_.valueType = type_;
    std::optional<uint64_t> next = 0;
    for (auto [variant, syntax] : llvm::zip(nominal_.variants, source_.syntax->variants)) {
      std::optional<uint64_t> value = valueOf(syntax, next);
      if (!value) return;
      variant.value = *value;
      next = *value == greatest() ? std::nullopt : std::optional(*value + 1);
    }
  }

private:
  Diagnostic& fail(Location location, std::string message) {
    return context_.diagnostics.error(ErrorKind::TypeConstant, location, std::move(message));
  }

  uint64_t greatest() const {
    const ir::Type& type = context_.types[type_];
    return type.isSigned() ? llvm::maxIntN(type.bits()) : llvm::maxUIntN(type.bits());
  }

  /// `next` is one more than the value before, if that fits.
  std::optional<uint64_t> valueOf(const syntax::Variant& syntax, std::optional<uint64_t> next) {
    Location location = syntax.value ? syntax.value.location() : syntax.name.location;
    if (!syntax.fields.empty()) {
      fail(location, "the variants of an enum with values have no fields");
      return std::nullopt;
    }
    std::optional<TypedInteger> value;
    if (syntax.value)
      value = evaluate(context_, syntax.value, source_.file, type_);
    else if (next)
      value = {type_, *next};
    if (value && value->type == ir::ErrorType) return std::nullopt;
    if (value && value->type != type_) {
      const ir::Types& types = context_.types;
      fail(location, format("the value of `{0}` must have the type `{1}`, and this has `{2}`",
                            syntax.name.symbol, types.name(type_), types.name(value->type)))
          .help(format("convert it, with `{0}(..)`", types.name(type_)));
      return std::nullopt;
    }
    if (!value) {
      fail(location, format("the value of `{0}` must be a constant that fits `{1}`",
                            syntax.name.symbol, context_.types.name(type_)));
      return std::nullopt;
    }
    auto [first, isNew] = taken_.try_emplace(value->bits, syntax.name);
    if (isNew) return value->bits;
    fail(location,
         format("`{0}` has the same value as `{1}`", syntax.name.symbol, first->second.symbol))
        .note(first->second.location, "that is declared here");
    return std::nullopt;
  }

  Context& context_;
  const TypeSource& source_;
  ir::Nominal& nominal_;
  TypeId type_;
  std::map<uint64_t, syntax::Name> taken_;
};

} // namespace

void declareEnumValues(Context& context, NominalId id) {
  const syntax::TypeDeclaration& syntax = *context.typeSources[id].syntax;
  auto hasValue = [](const syntax::Variant& variant) { return static_cast<bool>(variant.value); };
  if (syntax.valueType || llvm::any_of(syntax.variants, hasValue)) ValueDeclarer(context, id).run();
}

} // namespace glen::sema
