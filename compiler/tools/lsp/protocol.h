// The protocol's vocabulary, which is LLVM's, and how a request is read or refused.
#pragma once

#include "support/common.h"

#include "llvm/Support/LSP/Protocol.h"

#include <stdexcept>

namespace glen::tools::lsp {

namespace json = llvm::json;
namespace protocol = llvm::lsp;

/// Thrown to answer a request with an error.
struct RequestFailure : std::runtime_error {
  explicit RequestFailure(const std::string& message,
                          protocol::ErrorCode code = protocol::ErrorCode::RequestFailed)
      : std::runtime_error(message), code(code) {}

  protocol::ErrorCode code;
};

/// The result of a request, as JSON text.
struct Answer {
  Answer() = default;
  template <std::convertible_to<json::Value> Result>
  Answer(Result&& result) : text(format("{0}", json::Value(std::forward<Result>(result)))) {}

  std::string text;
};

inline RequestFailure malformed(StringRef member) {
  return RequestFailure(format("`{0}` is missing or malformed", member),
                        protocol::ErrorCode::InvalidParams);
}

inline RequestFailure cancellation() {
  return RequestFailure("cancelled", protocol::ErrorCode::RequestCancelled);
}

/// The value that `path` leads to through nested objects, or null.
inline const json::Value* findMember(const json::Value& root, ArrayRef<StringRef> path) {
  const json::Value* value = &root;
  for (StringRef key : path) {
    const json::Object* object = value ? value->getAsObject() : nullptr;
    value = object ? object->get(key) : nullptr;
  }
  return value;
}

/// As `findMember`, for a value that is of no use unless it is a `T`.
template <typename T>
std::optional<T> optionalMember(const json::Value& root, ArrayRef<StringRef> path) {
  const json::Value* value = findMember(root, path);
  json::Path::Root ignored;
  T result{};
  if (!value || !fromJSON(*value, result, ignored)) return std::nullopt;
  return result;
}

/// As `optionalMember`, for a value without which the request fails.
template <typename T>
T member(const json::Value& root, ArrayRef<StringRef> path) {
  if (std::optional<T> result = optionalMember<T>(root, path)) return std::move(*result);
  throw malformed(llvm::join(path, "."));
}

/// JSON holds only UTF-8, which a path or a message that quotes one need not be.
inline std::string asUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

} // namespace glen::tools::lsp
