/* cl_khr_gl_sharing and cl_khr_gl_event with the system's Mesa. The simulator cannot draw, so OpenGL's side of each
 * test is a compute shader. */
#include "shared_context.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <fcntl.h>
#include <intel_bufmgr.h>
#include <sys/param.h>

/* Iris copies an object of up to 1 MiB out of its slab when it is first shared, and does so by drawing. So all objects
 * here are larger, and the tests use a corner of each. */
enum { BUFFER_SIZE = 2 << 20, CORNER_WIDTH = 37, CORNER_HEIGHT = 41 };

/* Mesa 26.2's Iris copies every object that it allocated itself, whatever the size. Mesa 25.0's does not. */
static bool copies_its_own_objects(void)
{
    cl_uint bits;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    return bits == 64 && strverscmp(strstr((const char *)glGetString(GL_VERSION), "Mesa "), "Mesa 25.1") > 0;
}

static void skip_if_mesa_would_draw(void)
{
    if (copies_its_own_objects())
        test_skip("this Mesa draws when it shares such an object");
}

/* GL_EXT_memory_object_fd gives objects memory that Iris never moves. */
enum { GL_TEXTURE_TILING_EXT = 0x9580, GL_LINEAR_TILING_EXT = 0x9585, GL_HANDLE_TYPE_OPAQUE_FD_EXT = 0x9586 };
#define GL_FUNCTION(name, ...) ((void (*)(__VA_ARGS__))eglGetProcAddress(#name))

static GLuint imported_memory(void)
{
    enum { SIZE = 32 << 20 };
    drm_intel_bufmgr *manager = drm_intel_bufmgr_gem_init(open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC), 4096);
    drm_intel_bo *buffer = drm_intel_bo_alloc(manager, "imported", SIZE, 0);
    int dma_buf;
    CHECK(buffer && !drm_intel_bo_gem_export_to_prime(buffer, &dma_buf));
    GLuint memory;
    GL_FUNCTION(glCreateMemoryObjectsEXT, GLsizei, GLuint *)(1, &memory);
    GL_FUNCTION(glImportMemoryFdEXT, GLuint, GLuint64, GLenum, GLint)
    (memory, SIZE, GL_HANDLE_TYPE_OPAQUE_FD_EXT, dma_buf);
    return memory;
}

static void allocate_texture(GLenum target, GLsizei levels, GLenum format, const size_t size[3])
{
    if (!copies_its_own_objects()) {
        if (size[2] > 1)
            glTexStorage3D(target, levels, format, size[0], size[1], size[2]);
        else if (size[1] > 1)
            glTexStorage2D(target, levels, format, size[0], size[1]);
        else
            glTexStorage1D(target, levels, format, size[0]);
    } else if (size[2] > 1) {
        GL_FUNCTION(glTexStorageMem3DEXT, GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLsizei, GLuint, GLuint64)
        (target, levels, format, size[0], size[1], size[2], imported_memory(), 0);
    } else {
        GL_FUNCTION(glTexStorageMem2DEXT, GLenum, GLsizei, GLenum, GLsizei, GLsizei, GLuint, GLuint64)
        (target, levels, format, size[0], size[1], imported_memory(), 0);
    }
}

static struct shared share_egl(void)
{
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    CHECK(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    CHECK(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    struct shared shared = share(CL_EGL_DISPLAY_KHR, display, context);
    if (strstr(eglQueryString(display, EGL_EXTENSIONS), "EGL_MESA_gl_interop"))
        CHECK(shared.context && shared.devices == 1);
    return shared;
}

static struct shared start(void)
{
    struct shared shared = share_egl();
    if (!shared.context)
        test_skip("this Mesa lacks EGL_MESA_gl_interop");
    return shared;
}

TEST(egl_older_mesa_is_refused_with_a_reason)
{
    struct shared shared = share_egl();
    if (shared.context)
        test_skip("this Mesa has EGL_MESA_gl_interop");
    CHECK(shared.status == CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR && !shared.devices);
    CHECK_CONTAINS(complaint, "EGL_MESA_gl_interop");
}

/* Coherent, because Mesa would use clflush on another mapping, and the simulator cannot see that. */
static const cl_uint *new_storage_buffer(GLuint *name)
{
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glGenBuffers(1, name);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, *name);
    glBufferStorage(GL_SHADER_STORAGE_BUFFER, BUFFER_SIZE, NULL, access);
    return glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, BUFFER_SIZE, access);
}

/* The statement has `words`, `at`, its linear `index`, and an `image` of the given type. */
static void dispatch(const char *image_type, const char *statement, const size_t size[3])
{
    char text[1024], log[1024];
    const char *source = text;
    snprintf(text, sizeof text,
             "#version 420\n#extension GL_ARB_compute_shader : require\n"
             "#extension GL_ARB_shader_storage_buffer_object : require\n"
             "layout(local_size_x = 1) in;\n"
             "layout(std430, binding = 0) buffer Words { uint words[]; };\n"
             "layout(r32ui, binding = 0) uniform %s image;\n"
             "void main() { ivec3 at = ivec3(gl_WorkGroupID); uint index = (at.z * %zu + at.y) * %zu + at.x; %s }",
             image_type, size[1], size[0], statement);
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
    GLint is_linked;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        FAIL("%s", log);
    glUseProgram(program);
    glDispatchCompute(size[0], size[1], size[2]);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    CHECK_EQ(glGetError(), GL_NO_ERROR);
}

TEST(egl_buffer_goes_there_and_back)
{
    struct shared shared = start();
    const size_t size[] = {500, 1, 1};
    GLuint name;
    skip_if_mesa_would_draw();
    const cl_uint *words = new_storage_buffer(&name);
    cl_mem buffer = clCreateFromGLBuffer(shared.context, CL_MEM_READ_WRITE, name, NULL);
    CHECK(buffer);
    cl_kernel kernel =
        shared_kernel(&shared, SOURCE(kernel void k(global uint * words) { words[get_global_id(0)] *= 3; }), "");
    dispatch("uimage2D", "words[index] = index;", size);
    run_on(&shared, kernel, 1, &buffer, size);
    dispatch("uimage2D", "words[index] += 1;", size);
    glFinish();
    for (unsigned i = 0; i < size[0]; i++)
        CHECK_EQ(words[i], 3 * i + 1);
}

struct texture {
    GLenum target;
    GLsizei levels; /* 0 for a mutable texture */
    size_t size[3];
    const char *gl_type, *gl_place, *cl_type, *cl_place;
};

static GLuint new_texture(const struct texture *texture, GLenum target)
{
    GLuint name;
    const size_t *size = texture->size;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (!texture->levels)
        skip_if_mesa_would_draw();
    if (!texture->levels && size[2] == 1)
        glTexImage2D(target, 0, GL_R32UI, size[0], size[1], 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    else if (!texture->levels)
        glTexImage3D(target, 0, GL_R32UI, size[0], size[1], size[2], 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    else
        allocate_texture(target, texture->levels, GL_R32UI, size);
    return name;
}

/* OpenGL fills one texture, a kernel makes another from it, and OpenGL reads that. */
static void go_there_and_back(struct texture texture)
{
    struct shared shared = start();
    const size_t box[] = {CORNER_WIDTH, MIN(texture.size[1], CORNER_HEIGHT), texture.size[2]};
    GLuint names[2], buffer;
    cl_mem images[2];
    const cl_uint *words = new_storage_buffer(&buffer);
    bool is_face = texture.target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
    for (unsigned i = 0; i < 2; i++) {
        cl_int status;
        names[i] = new_texture(&texture, is_face ? GL_TEXTURE_CUBE_MAP : texture.target);
        images[i] = clCreateFromGLTexture(shared.context, CL_MEM_READ_WRITE, texture.target, 0, names[i], &status);
        if (status)
            FAIL("error %d: %s", status, complaint);
    }
    char text[256];
    snprintf(text, sizeof text, "-DImage=%s -DPLACE=%s", texture.cl_type, texture.cl_place);
    cl_kernel kernel = shared_kernel(&shared, SOURCE(kernel void k(read_only Image in, write_only Image out) {
        int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
        write_imageui(out, PLACE, 3 * read_imageui(in, PLACE) + at.x);
    }),
                                     text);
    glBindImageTexture(0, names[0], 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    snprintf(text, sizeof text, "imageStore(image, %s, uvec4(index + 1));", texture.gl_place);
    dispatch(texture.gl_type, text, box);
    run_on(&shared, kernel, 2, images, box);
    glBindImageTexture(0, names[1], 0, GL_TRUE, 0, GL_READ_WRITE, GL_R32UI);
    snprintf(text, sizeof text, "words[index] = imageLoad(image, %s).x;", texture.gl_place);
    dispatch(texture.gl_type, text, box);
    glFinish();

    static cl_uint read[CORNER_WIDTH * CORNER_HEIGHT * 5];
    OK(clEnqueueAcquireGLObjects(shared.queue, 1, images, 0, NULL, NULL));
    OK(clEnqueueReadImage(shared.queue, images[0], CL_TRUE, (size_t[3]){0}, box, 0, 0, read, 0, NULL, NULL));
    for (size_t i = 0; i < box[0] * box[1] * box[2]; i++) {
        CHECK_EQ(read[i], i + 1);
        CHECK_EQ(words[i], 3 * (i + 1) + i % box[0]);
    }
}

#define TEXTURE_TEST(name, ...)                           \
    TEST(egl_texture_##name)                              \
    {                                                     \
        go_there_and_back((struct texture){__VA_ARGS__}); \
    }
#define FLAT "uimage2D", "at.xy", "image2d_t", "at.xy"
#define LAYERED "uimage2DArray", "at", "image2d_array_t", "at"
#define SOLID "uimage3D", "at", "image3d_t", "at"
#define ROWS "uimage1DArray", "at.xy", "image1d_array_t", "at.xy"
#define FACE "uimageCube", "ivec3(at.xy, 3)", "image2d_t", "at.xy"

TEXTURE_TEST(2d, GL_TEXTURE_2D, 1, {5001, 70, 1}, FLAT)
TEXTURE_TEST(2d_mutable, GL_TEXTURE_2D, 0, {5001, 70, 1}, FLAT)
TEXTURE_TEST(2d_with_levels, GL_TEXTURE_2D, 4, {5001, 70, 1}, FLAT)
TEXTURE_TEST(rectangle, GL_TEXTURE_RECTANGLE, 1, {5001, 70, 1}, "uimage2DRect", "at.xy", "image2d_t", "at.xy")
TEXTURE_TEST(1d_array, GL_TEXTURE_1D_ARRAY, 1, {16001, 20, 1}, ROWS)
TEXTURE_TEST(1d_array_with_levels, GL_TEXTURE_1D_ARRAY, 3, {16001, 20, 1}, ROWS)
TEXTURE_TEST(2d_array, GL_TEXTURE_2D_ARRAY, 1, {7001, 9, 5}, LAYERED)
TEXTURE_TEST(2d_array_mutable, GL_TEXTURE_2D_ARRAY, 0, {7001, 9, 5}, LAYERED)
TEXTURE_TEST(2d_array_with_levels, GL_TEXTURE_2D_ARRAY, 5, {7001, 9, 5}, LAYERED)
TEXTURE_TEST(3d, GL_TEXTURE_3D, 1, {2001, 37, 5}, SOLID)
TEXTURE_TEST(3d_with_levels, GL_TEXTURE_3D, 3, {2001, 29, 5}, SOLID)
TEXTURE_TEST(cube_face, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 1, {229, 229, 1}, FACE)
TEXTURE_TEST(cube_face_with_levels, GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 5, {229, 229, 1}, FACE)

TEST(egl_texture_1d)
{
    cl_uint bits;
    OK(clGetDeviceInfo(the_device(), CL_DEVICE_ADDRESS_BITS, sizeof bits, &bits, NULL));
    if (bits == 64)
        test_skip("no 1D texture is large enough for Iris to share it without drawing");
    go_there_and_back((struct texture){GL_TEXTURE_1D, 1, {77, 1, 1}, "uimage1D", "at.x", "image1d_t", "at.x"});
}

/* Only a draw could show OpenGL a renderbuffer's contents, so two imports of one check each other. */
TEST(egl_renderbuffer_is_one_memory)
{
    struct shared shared = start();
    skip_if_mesa_would_draw();
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 5000, 60);
    cl_mem images[] = {clCreateFromGLRenderbuffer(shared.context, CL_MEM_WRITE_ONLY, name, NULL),
                       clCreateFromGLRenderbuffer(shared.context, CL_MEM_READ_ONLY, name, NULL)};
    CHECK(images[0] && images[1]);
    cl_kernel kernel = shared_kernel(&shared, SOURCE(kernel void k(write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(out, at, convert_float4((int4)(at, get_image_dim(out) / (int2)(100, 1))) / 255);
    }),
                                     "");
    run_on(&shared, kernel, 1, images, (size_t[]){50, 40, 1});
    cl_uchar texel[4];
    OK(clEnqueueAcquireGLObjects(shared.queue, 1, &images[1], 0, NULL, NULL));
    OK(clEnqueueReadImage(shared.queue, images[1], CL_TRUE, (size_t[]){47, 38, 0}, (size_t[]){1, 1, 1}, 0, 0, texel, 0,
                          NULL, NULL));
    CHECK(!memcmp(texel, (cl_uchar[]){47, 38, 50, 60}, sizeof texel));
}

static cl_mem texture_of_format(const struct shared *shared, GLenum format, cl_int *status)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    /* In imported memory Iris gives some formats a tiling that no modifier names. */
    if (copies_its_own_objects())
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_TILING_EXT, GL_LINEAR_TILING_EXT);
    allocate_texture(GL_TEXTURE_2D, 1, format, (size_t[]){1100, 1000, 1});
    return clCreateFromGLTexture(shared->context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, name, status);
}

static GLint level_fact(GLenum name)
{
    GLint value;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
    return value;
}

static GLenum kind_of_channel(cl_channel_type type)
{
    if (type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32)
        return type <= CL_SIGNED_INT32 ? GL_INT : GL_UNSIGNED_INT;
    if (type == CL_FLOAT || type == CL_HALF_FLOAT)
        return GL_FLOAT;
    return type == CL_SNORM_INT8 || type == CL_SNORM_INT16 ? GL_SIGNED_NORMALIZED : GL_UNSIGNED_NORMALIZED;
}

TEST(egl_listed_formats_are_what_mesa_stores)
{
    struct shared shared = start();
    cl_GLenum formats[64];
    cl_uint count;
    cl_int status;
    OK(EXTENSION(clGetSupportedGLTextureFormatsINTEL)(shared.context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                                      COUNT(formats), formats, &count));
    CHECK(count > 30 && count <= COUNT(formats));
    for (cl_uint i = 0; i < count; i++) {
        if (formats[i] == GL_RGBA || formats[i] == GL_BGRA)
            continue;
        cl_mem image = texture_of_format(&shared, formats[i], &status);
        if (status)
            FAIL("error %d for format %#x: %s", status, formats[i], complaint);
        cl_image_format format;
        size_t bytes;
        OK(clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
        OK(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof bytes, &bytes, NULL));
        CHECK_EQ(8 * bytes, level_fact(GL_TEXTURE_RED_SIZE) + level_fact(GL_TEXTURE_GREEN_SIZE) +
                                level_fact(GL_TEXTURE_BLUE_SIZE) + level_fact(GL_TEXTURE_ALPHA_SIZE));
        CHECK_EQ(format.image_channel_order == CL_R, !level_fact(GL_TEXTURE_GREEN_SIZE));
        CHECK_EQ(format.image_channel_order == CL_R || format.image_channel_order == CL_RG,
                 !level_fact(GL_TEXTURE_BLUE_SIZE));
        CHECK_EQ(kind_of_channel(format.image_channel_data_type), level_fact(GL_TEXTURE_RED_TYPE));
    }
    CHECK(!texture_of_format(&shared, GL_RGB10_A2, &status) && status == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
}

TEST(egl_fence_becomes_an_event)
{
    struct shared shared = start();
    cl_event (*create)(cl_context, cl_GLsync, cl_int *) =
        clGetExtensionFunctionAddressForPlatform(the_platform(), "clCreateEventFromGLsyncKHR");
    GLuint name;
    const cl_uint *words = new_storage_buffer(&name);
    dispatch("uimage2D", "words[index] = 5;", (size_t[]){1000, 1, 1});
    cl_int status;
    cl_event event = create(shared.context, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), &status);
    OK(status);
    OK(clEnqueueAcquireGLObjects(shared.queue, 0, NULL, 1, &event, NULL));
    OK(clFinish(shared.queue));
    CHECK_EQ(words[999], 5);
    cl_command_type type;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    CHECK_EQ(type, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
    CHECK(!create(shared.context, NULL, &status) && status == CL_INVALID_GL_OBJECT);
    CHECK(!create(the_context(), NULL, &status) && status == CL_INVALID_CONTEXT);
}
