// The language server gets through any session with no crash, and writes nothing but messages.
//
// An input is a document's text, and then the client's messages, each after a form feed. A message
// that starts with `{` is given its header, and any other is sent as it is.
#include "target.h"

#include "tools/lsp/server.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <future>
#include <unistd.h>

namespace glen::fuzz {
namespace {

namespace json = llvm::json;

constexpr StringRef Header = "Content-Length: ";
constexpr StringRef EndOfHeader = "\r\n\r\n";
/// The server outlives a crash in the compiler, and then says this.
constexpr StringRef CrashReport = "the compiler has crashed";

std::string framed(StringRef body) {
  return format("{0}{1}{2}{3}", Header, body.size(), EndOfHeader, body);
}

std::string opening(StringRef text) {
  json::Object document{{"uri", "untitled:a"},
                        {"version", 1},
                        {"text", json::isUTF8(text) ? text.str() : json::fixUTF8(text)}};
  json::Value open = json::Object{{"method", "textDocument/didOpen"},
                                  {"params", json::Object{{"textDocument", std::move(document)}}}};
  return framed(R"({"id":0,"method":"initialize"})") + framed(format("{0}", open));
}

/// Puts a pipe in place of standard input or output, and gives the pipe's other end.
int pipeInPlaceOf(int stream) {
  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0, "there is a pipe to be had");
  auto [servers, clients] = ends;
  if (stream == STDOUT_FILENO) std::swap(servers, clients);
  dup2(servers, stream);
  close(servers);
  return clients;
}

bool readMore(int file, std::string& text) {
  std::array<char, 1 << 12> chunk;
  ssize_t count = llvm::sys::RetryAfterSignal(-1, read, file, chunk.data(), chunk.size());
  if (count > 0) text.append(chunk.data(), count);
  return count > 0;
}

/// Plays the client, and gives all that the server wrote. The server looks for errors only while
/// no message is waiting, so the client holds its messages back until the errors have come.
std::string converse(StringRef input, int toServer, int fromServer) {
  auto [text, messages] = input.split('\f');
  std::string heard;
  llvm::raw_fd_ostream out(toServer, /*shouldClose=*/true);
  (out << opening(text)).flush();
  while (StringRef(heard).count(Header) < 2 && readMore(fromServer, heard)) {
  }
  for (StringRef message : llvm::split(messages, '\f'))
    out << (message.starts_with("{") ? framed(message) : message.str());
  out.close();
  while (readMore(fromServer, heard)) {
  }
  close(fromServer);
  return heard;
}

void requireMessages(StringRef output) {
  while (!output.empty()) {
    size_t length = 0;
    require(output.consume_front(Header) && !output.consumeInteger(10, length) &&
                output.consume_front(EndOfHeader) && length <= output.size(),
            "each message has its header");
    require(llvm::expectedToOptional(json::parse(output.take_front(length))).has_value(),
            "each message is JSON");
    output = output.drop_front(length);
  }
}

} // namespace

void tryInput(StringRef input) {
  int toServer = pipeInPlaceOf(STDIN_FILENO);
  int fromServer = pipeInPlaceOf(STDOUT_FILENO);
  auto client = std::async(std::launch::async, converse, input, toServer, fromServer);
  tools::lsp::serve({.libraryFolder = GLEN_LIBRARY_DIR});
  // This closes the server's end of its output.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::string output = client.get();
  requireMessages(output);
  require(input.contains(CrashReport) || !StringRef(output).contains(CrashReport),
          "the compiler does not crash");
}

} // namespace glen::fuzz
