#pragma once

#include <windows.h>

#include <wrl/client.h>

#include <sstream>
#include <stdexcept>

namespace example {

using Microsoft::WRL::ComPtr;

/// Throws if a COM call failed. `doing` completes "cannot ...".
inline void check(HRESULT result, const std::string& doing) {
    if (SUCCEEDED(result)) return;
    std::ostringstream message;
    message << "cannot " << doing << ": error 0x" << std::hex << result;
    throw std::runtime_error(message.str());
}

}  // namespace example
