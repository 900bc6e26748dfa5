#include "render/headless_context.h"

#include "render/renderer.h"

#include <tessera/error.h>

#if __has_include(<epoxy/egl.h>)

#include <epoxy/egl.h>

#include <array>

namespace tessera::ui {

HeadlessContext::HeadlessContext()
{
    const auto offers = [](const char* extension) {
        return epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, extension);
    };
    if (offers("EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(EGLint(devices.size()), devices.data(), &count);
        for (EGLint device = 0; device < count; ++device) {
            if (open(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[device], nullptr)))
                return;
        }
    }
    if (!offers("EGL_MESA_platform_surfaceless") ||
        !open(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)))
        throw Error(noOpenGlMessage);
}

HeadlessContext::~HeadlessContext()
{
    eglMakeCurrent(m_display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(m_display, m_context);
    eglTerminate(m_display);
}

bool HeadlessContext::open(void* display)
{
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr))
        return false;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint configs = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, wanted, &config, 1, &configs) && configs > 0) {
        m_context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
        if (m_context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, m_context)) {
            m_display = display;
            return true;
        }
    }
    eglTerminate(display);
    return false;
}

} // namespace tessera::ui

#else

tessera::ui::HeadlessContext::HeadlessContext()
{
    throw Error(noOpenGlMessage);
}

tessera::ui::HeadlessContext::~HeadlessContext() = default;

#endif
