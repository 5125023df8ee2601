// The file is in LLVM's text format. Comments carry what that lacks: a version, and a checksum.
#include "backend/profile/profile.h"

#include "support/memory_file.h"
#include "support/refusal.h"

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

namespace glen::backend {
namespace {

constexpr StringRef Heading = "# Glen profile, format ";
constexpr unsigned FormatVersion = 1;

/// It leaves out the ends of lines, which version control may change.
std::string checksumLineOf(StringRef lines) {
  std::string kept = lines.str();
  llvm::erase(kept, '\r');
  return format("# checksum {0:x-16}", llvm::xxh3_64bits(kept));
}

[[noreturn]] void refuseDamaged(const std::string& path) {
  throw Refusal(format(
      "the profile `{0}` is damaged; delete it, and make it again with `glen profile`", path));
}

/// Gives all but the last line.
StringRef checkFraming(const std::string& path, StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  StringRef rest = text;
  unsigned version = 0;
  if (!rest.consume_front(Heading) || rest.consumeInteger(10, version))
    throw Refusal(format("`{0}` is not a profile that `glen profile` wrote, or is damaged", path));
  if (version > FormatVersion)
    throw Refusal(
        format("the profile `{0}` has format {1}, which needs a newer glen", path, version));
  StringRef lastLine = text.rtrim().rsplit('\n').second;
  StringRef lines = text.rtrim().drop_back(lastLine.size());
  if (lastLine != checksumLineOf(lines)) refuseDamaged(path);
  return lines;
}

/// The writer adds up the counts of records that have one symbol and hash.
void addRecords(llvm::InstrProfWriter& writer, ArrayRef<FunctionCounts> functions) {
  llvm::cantFail(writer.mergeProfileKind(llvm::InstrProfKind::IRInstrumentation));
  for (const FunctionCounts& function : functions)
    writer.addRecord({function.symbol, function.hash, function.counts}, llvm::consumeError);
}

} // namespace

Profile Profile::read(const std::string& path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    throw Refusal(format("cannot read the profile `{0}`: {1}", path, file.getError().message()));
  llvm::TextInstrProfReader reader(
      llvm::MemoryBuffer::getMemBufferCopy(checkFraming(path, (*file)->getBuffer())));
  if (llvm::errorToBool(reader.readHeader())) refuseDamaged(path);
  Profile profile;
  for (const llvm::NamedInstrProfRecord& record : reader)
    profile.functions_.push_back({record.Name.str(), record.Hash, record.Counts});
  if (llvm::errorToBool(reader.getError())) refuseDamaged(path);
  return profile;
}

void Profile::add(std::vector<PartCounts> parts, StringRef counters) {
  uint64_t offset = 0;
  for (PartCounts& part : parts) {
    for (FunctionCounts& function : part) {
      for (uint64_t& count : function.counts) {
        // The file is short if the program ended before it had started.
        if (offset < counters.size())
          count = llvm::support::endian::read64le(&counters.data()[offset]);
        offset += sizeof count;
      }
      functions_.push_back(std::move(function));
    }
    offset = llvm::alignTo(offset, CounterPageBytes);
  }
}

std::string Profile::text() const {
  llvm::InstrProfWriter writer;
  addRecords(writer, functions_);
  MemoryFile records;
  std::error_code error;
  llvm::raw_fd_ostream out(records.path(), error);
  if (error) throw Refusal(format("cannot use a temporary file: {0}", error.message()));
  llvm::cantFail(writer.writeText(out));
  out.flush();
  std::string lines = format("{0}{1}\n{2}", Heading, FormatVersion, records.read());
  return lines + checksumLineOf(lines) + "\n";
}

std::string Profile::indexed() const {
  llvm::InstrProfWriter writer;
  addRecords(writer, functions_);
  return writer.writeBuffer()->getBuffer().str();
}

} // namespace glen::backend
