#pragma once

#include "gl/functions.hpp"
#include "platform/native_context.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <typeindex>

namespace mural {

/// Checks the options, and fills in the lowest version of `api`.
NativeRequest request_for(const ContextOptions& options, Api api);

enum class ObjectKind { texture, renderbuffer, buffer, program, fence, framebuffer, vertex_array };

/// What a `Context` stands for. Objects keep it alive, so that they can tell when the context has gone.
class ContextState : public std::enable_shared_from_this<ContextState> {
public:
    enum class Role { headless, adopted, view, pbuffer_target };

    /// Makes `native` current for a moment to learn about it. `neighbour` is a context that it shares with.
    ContextState(std::unique_ptr<NativeContext> native, Role role, std::string platform, Features allowed,
                 const ContextState* neighbour);

    [[nodiscard]] const Gl& gl() const { return gl_; }
    [[nodiscard]] const ContextInfo& info() const { return info_; }
    [[nodiscard]] Role role() const { return role_; }
    void set_gpu_problem(std::string problem) { info_.gpu_problem = std::move(problem); }
    /// Throws `stale_object` after `close()`.
    [[nodiscard]] NativeContext& native() const;

    [[nodiscard]] bool is_current() const { return native_ && native_->is_current(); }
    void make_current();
    void release();
    /// Destroys the context, or lets go of the host's.
    void close();

    /// Throws unless this very context is current. `what` names the object, as in "this render target".
    void require_current(std::string_view what);
    /// The current context, which must be this one or share with it.
    ContextState& require_sharing(std::string_view what);
    [[nodiscard]] bool shares_with(const ContextState& other) const { return group_ == other.group_; }

    /// Deletes an object now if it can, and otherwise in the next call with a context that sees it.
    void discard(ObjectKind kind, std::uintptr_t name) noexcept;

    /// This context's one `T`, made from it on first need.
    template <typename T>
    T& cached() {
        std::shared_ptr<void>& slot = cache_[typeid(T)];
        if (!slot) slot = std::make_shared<T>(*this);
        return *static_cast<T*>(slot.get());
    }

private:
    friend class ContextSwitch;

    struct Garbage {
        ObjectKind kind;
        std::uintptr_t name;
        const ContextState* only_in;  ///< Null for the kinds that contexts share.
    };
    /// The open contexts that share objects.
    struct Group {
        std::mutex mutex;
        std::vector<ContextState*> members;
        std::vector<Garbage> garbage;
    };

    /// The member that is current on this thread, after it has deleted what it can. Null if none is.
    ContextState* collect_garbage();
    [[noreturn]] void fail_not_current(std::string_view what) const;
    void finish_if_shared();
    [[nodiscard]] bool is_on_another_thread() const;
    void claim_thread();
    void leave_thread();

    std::unique_ptr<NativeContext> native_;
    Role role_;
    ContextInfo info_;
    Gl gl_;
    std::shared_ptr<Group> group_;
    /// Where mural last made it current. The host may since have made another current there.
    std::atomic<std::thread::id> thread_;
    std::map<std::type_index, std::shared_ptr<void>> cache_;
};

/// Makes a context current for a scope. It costs nothing if it is current already.
class ContextSwitch {
public:
    explicit ContextSwitch(ContextState& context);
    ~ContextSwitch();
    ContextSwitch(const ContextSwitch&) = delete;
    ContextSwitch& operator=(const ContextSwitch&) = delete;

private:
    std::shared_ptr<ContextState> context_;  ///< Null if nothing was switched.
    std::unique_ptr<NativeContext> previous_;
    std::weak_ptr<ContextState> displaced_;
};

/// Owns the name of a GL object.
class GlObject {
public:
    GlObject() = default;
    /// A new object in `context`, which is current. A fence is also placed.
    GlObject(ContextState& context, ObjectKind kind);
    GlObject(GlObject&& other) noexcept = default;
    GlObject& operator=(GlObject&& other) noexcept;
    ~GlObject();

    explicit operator bool() const { return context_ != nullptr; }
    [[nodiscard]] GLuint name() const { return context_ ? static_cast<GLuint>(name_) : 0; }
    [[nodiscard]] GLsync fence() const;

private:
    std::shared_ptr<ContextState> context_;
    ObjectKind kind_ = ObjectKind::texture;
    std::uintptr_t name_ = 0;
};

}  // namespace mural
