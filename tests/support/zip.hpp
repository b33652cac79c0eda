#pragma once

#include "support/files.hpp"

#include <minizip/zip.h>

#include <map>

namespace mural::test {

/// The bytes of a ZIP file with these names and contents.
inline std::string zipped(const std::map<std::string, std::string>& parts) {
    const TempFolder folder;
    zipFile zip = zipOpen((folder / "zip").c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, bytes] : parts) {
        zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1);
        zipWriteInFileInZip(zip, bytes.data(), bytes.size());
        zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return read_file(folder / "zip");
}

}  // namespace mural::test
