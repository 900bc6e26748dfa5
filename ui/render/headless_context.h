#pragma once

namespace tessera::ui {

/// An OpenGL 3.3 context that needs no display, current for as long as this object lives.
class HeadlessContext {
public:
    /// Takes the first device that works, which is a graphics card if there is one. Throws Error if none does.
    HeadlessContext();
    ~HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;

private:
    bool open(void* display);

    void* m_display = nullptr;
    void* m_context = nullptr;
};

} // namespace tessera::ui
