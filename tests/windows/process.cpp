#include "support/process.hpp"

#include "core/windows.hpp"

#include <array>

namespace mural::test {
namespace {

win32::Handle inheritable(const std::filesystem::path& path, DWORD access) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    return win32::Handle(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                                     OPEN_EXISTING, 0, nullptr));
}

/// A program that a failed test leaves running would hold the test runner's pipes open.
void end_with_this_process(HANDLE process) {
    static const win32::Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job.get(), process);
}

}  // namespace

/// No argument may hold a quotation mark or end in a backslash. The manifest makes narrow strings UTF-8.
std::string built(const std::string& name) {
    std::array<char, MAX_PATH> own{};
    GetModuleFileNameA(nullptr, own.data(), own.size());
    return (std::filesystem::path(own.data()).parent_path() / name).generic_string();
}

Process::Process(const std::vector<std::string>& arguments, std::string_view input) {
    std::string line;
    for (const std::string& word : arguments) line += '"' + word + "\" ";

    const std::array streams{inheritable(streams_.write("in", input), GENERIC_READ),
                             inheritable(streams_.write("out", ""), GENERIC_WRITE),
                             inheritable(streams_.write("err", ""), GENERIC_WRITE)};
    STARTUPINFOA start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = streams[0].get();
    start.hStdOutput = streams[1].get();
    start.hStdError = streams[2].get();
    PROCESS_INFORMATION made{};
    if (!CreateProcessA(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &made)) {
        throw std::runtime_error("cannot start " + arguments[0] + ": " + win32::last_error());
    }
    end_with_this_process(made.hProcess);
    CloseHandle(made.hThread);
    id_ = reinterpret_cast<Id>(made.hProcess);
}

Outcome Process::wait() const {
    const win32::Handle process(win32::as<HANDLE>(id_));
    WaitForSingleObject(process.get(), INFINITE);
    DWORD status = 0;
    GetExitCodeProcess(process.get(), &status);
    return {static_cast<int>(status), read_file(streams_ / "out"), read_file(streams_ / "err")};
}

}  // namespace mural::test
