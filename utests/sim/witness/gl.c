/* The shaders on OpenGL, through a context without a surface. */
#include "witness.h"

#include "support/test.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

/* Coherent, because the driver would use clflush on another mapping, and the simulator cannot see that. */
static const void *mapped_outputs;

static void create_image(enum binding binding, GLenum format)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    glBindImageTexture(binding, texture, 0, GL_FALSE, 0, GL_READ_WRITE, format);
}

void witness_start(const uint32_t inputs[COUNT])
{
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    CHECK(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    CHECK_CONTAINS((const char *)glGetString(GL_RENDERER), "Intel");

    static const uint32_t zeros[COUNT];
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffers[PICTURE];
    glGenBuffers(PICTURE, buffers);
    for (enum binding binding = INPUTS; binding < PICTURE; binding++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffers[binding]);
        glBufferStorage(GL_SHADER_STORAGE_BUFFER, sizeof zeros, binding == INPUTS ? inputs : zeros, access);
        if (binding == OUTPUTS)
            mapped_outputs = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof zeros, access);
    }
    create_image(NUMBERS, GL_R32UI);
    glActiveTexture(GL_TEXTURE0 + SAMPLED_PICTURE);
    create_image(PICTURE, GL_RGBA8);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

bool witness_has_doubles(void)
{
    return true;
}

void witness_run(const char *shader, uint32_t outputs[COUNT])
{
    size_t size;
    const char *source = read_shader(shader, "comp", &size);
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    GLint linked;
    char log[4096];
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!linked)
        FAIL("%s: %s", shader, log);
    glUseProgram(program);
    glDispatchCompute(COUNT / GROUP_SIZE, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glFinish();
    memcpy(outputs, mapped_outputs, COUNT * sizeof *outputs);
    CHECK_EQ(glGetError(), GL_NO_ERROR);
}
